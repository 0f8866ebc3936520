"""Whole methods, ready for the template: the wrappers, and the queries they ask."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import SimpleNamespace as View

from cudnngen import ir, roles
from cudnngen.roles import Call, Query
from cudnngen.targets.java.checked.scope import Scope, query_name
from cudnngen.targets.java.checked.value_classes import field_view
from cudnngen.targets.java.checked.wrapper import Wrapper, numbers
from cudnngen.targets.java.javadoc import escape
from cudnngen.targets.naming import escape_names

WIDTH = 112  # Of a statement, without the margin of its method.
ACCESS = {"in": "read", "out": "written", "in,out": "read and written"}
ALWAYS_NULLABLE = (roles.Foreign, roles.Callback)


def listed(opening: str, items: Sequence[str], closing: str) -> list[str]:
    """On one line if it fits, and else with one item a line."""
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) <= WIDTH or not items:
        return [line]
    *others, last = items
    return [opening, *(f"        {e}," for e in others), f"        {last}{closing}"]


def method_view(call: Call, scope: Scope) -> View:
    wrapper, function = Wrapper(call, scope), call.function
    body = [f"var {name} = {value};" for name, value in wrapper.locals.items()]
    body += wrapper.kept
    returns, result, before, after = "void", None, "", ""
    match call.returns:
        case "status":
            before, after = "call.check(", ")"
        case "text":
            returns, before, after = "String", "Values.text(", ")"
        case "value":
            plain = scope.plain(function.returns)
            returns = plain.java
            if plain.is_enum:
                before, after = f"{plain.java}.of(", ")"
    entry = wrapper.callback and entry_view(call, wrapper.callback[1], scope)
    if wrapper.callback:
        slot = f"{call.name.pascal}Entry.SLOT"
        before = f"{slot}.install({wrapper.callback[0]}, () -> {before}"
        after += ")"
    if returns != "void":
        before = f"return {before}"
    native = f"{before}{scope.function(function.name)}("
    body += listed(native, wrapper.arguments, f"){after};")
    if wrapper.kept and call.returns == "nothing":
        body.append("call.check(0);")
    body += wrapper.afterwards
    if len(wrapper.results) == 1:
        returns = wrapper.results[0].type
        body.append(f"return {wrapper.results[0].value};")
    elif wrapper.results:
        result = result_view(wrapper)
        returns = result.name
        values = [each.value for each in wrapper.results]
        body += listed(f"return new {returns}(", values, ");")
    head = f"public static {returns} {scope.methods[function.name]}("
    return View(
        c_name=function.name,
        doc=described(wrapper, returns),
        deprecated=function.deprecated is not None,
        signature=listed(head, wrapper.parameters, ") {"),
        parameters=wrapper.parameters,
        returns=returns,
        has_call=any("call." in line for line in body),
        body=body,
        result=result,
        entry=entry,
    )


def result_view(wrapper: Wrapper) -> View:
    call, scope = wrapper.call, wrapper.scope
    name = f"{call.name.pascal}Result"
    about = call.function.doc.parameters if call.function.doc else ()
    texts = {wrapper.names[each.name]: escape(each.text) for each in about}
    return View(
        name=escape_names([name], scope.classes.values())[name],
        doc=f"/** What <code>{call.function.name}</code> returns. */\n",
        fields=[
            field_view(type_, name, f"/** {texts[name]} */\n" if name in texts else "")
            for type_, name, _ in wrapper.results
        ],
    )


def described(wrapper: Wrapper, returns: str) -> str:
    """The header's comment, with what the roles add, and outputs for statuses."""
    call, scope = wrapper.call, wrapper.scope
    doc = call.function.doc or ir.Doc()
    texts = {each.name: each.text for each in doc.parameters}
    parameters = []
    for parameter, _, role in call.inputs:
        text = texts.get(parameter.name, "")
        if note := "; ".join(notes(role, wrapper.names)):
            text = f"{text} ({note})" if text else note
        if text:
            parameters.append(ir.ParameterDoc(parameter.name, text))
    returned = doc.returns if call.returns != "status" else ()
    if len(outputs := call.outputs) == 1:
        text = texts.get(outputs[0].parameter.name, wrapper.results[0].name)
        returned = (ir.ReturnDoc(text),)
    doc = replace(doc, parameters=tuple(parameters), returns=returned)
    remark = f"Calls <code>{call.function.name}</code>."
    if call.hazard:
        remark += f" The library may crash unless this holds. {escape(call.hazard)}"
    return scope.javadoc.of(
        replace(call.function, doc=doc),
        wrapper.names,
        returns=returns != "void",
        remark=remark,
    )


def notes(role: roles.Role, names: dict[str, str]) -> Iterator[str]:
    if isinstance(role, roles.Memory):
        yield ACCESS[role.direction] if role.touched else "not accessed"
        if role.descriptor:
            yield f"laid out by {names[role.descriptor]}"
    if keeper := getattr(role, "kept_by", None):
        yield f"kept alive by {names[keeper]}"
    if getattr(role, "nullable", False) or isinstance(role, ALWAYS_NULLABLE):
        yield "may be null"


def entry_view(call: Call, callback: roles.Callback, scope: Scope) -> View:
    """The interface for the user's function, and the class that C calls."""
    assert isinstance(callback.type, ir.Named)
    names = scope.parameters(callback.arguments)
    given, accepted, values = [], [], []
    for parameter, _, role in callback.arguments:
        name = names[parameter.name]
        match role:
            case roles.Value(type=type_):
                plain = scope.plain(type_)
                raw, java, value = plain.primitive, plain.java, plain.from_raw(name)
            case roles.InRecord(type=type_):
                java, raw = scope.record(type_)
                value = f"Values.address({name}) == 0 ? null : {java}.fromRaw({name})"
            case roles.InString(lines=lines):
                raw, java = "BytePointer", "String"
                value = f"Values.{'lines' if lines else 'text'}({name})"
            case _:
                given.append(f"Pointer {name}")
                continue
        given.append(f"{raw} {name}")
        accepted.append(f"{java} {name}")
        values.append(value)
    zeros = (
        (
            f"({scope.plain(role.type).primitive}) 0".removeprefix("(int) ")
            if isinstance(role, roles.Value)
            else "null"
        )
        for _, _, role in call.arguments
    )
    return View(
        name=f"{call.name.pascal}Entry",
        raw=scope.raw_class(callback.type),
        typedef=callback.type.name,
        interface=scope.classes[callback.type.name],
        given=given,
        accepted=accepted,
        values=values,
        uninstall=f"{scope.function(call.function.name)}({', '.join(zeros)})",
    )


def query_view(query: Query, scope: Scope) -> View:
    descriptor, *others = query.function.parameters
    assert isinstance(descriptor.type, ir.Named)
    arguments = ["call.use(descriptor, name)"]
    for each in others:
        if each.name == query.output:
            arguments.append("answer")
        elif isinstance(each.type, ir.Pointer):
            arguments.append(f"new {scope.raw_class(each.type)}(call.room(1))")
        else:
            arguments.append(str(query.capacity))
    answer = scope.plain(query.type)
    return View(
        name=query_name(query),
        c_name=query.function.name,
        descriptor=scope.classes[descriptor.type.name],
        returns=answer.primitive,
        answer=numbers(answer, "1"),
        position=query.position,
        call=listed(
            f"call.check({scope.function(query.function.name)}(", arguments, "));"
        ),
    )
