"""Whole functions, ready for the template: the wrappers, and the queries they ask."""

from dataclasses import replace
from types import SimpleNamespace as View

from cudnngen import ir, roles
from cudnngen.roles import Call, Query
from cudnngen.targets.python.checked.code import (
    Brackets,
    Code,
    call,
    laid_out,
    prefixed,
)
from cudnngen.targets.python.checked.scope import Scope, query_name
from cudnngen.targets.python.checked.wrapper import Wrapper
from cudnngen.targets.python.docstrings import docstring
from cudnngen.targets.python.module import deprecation


def function_view(function: Call, scope: Scope) -> View:
    wrapper, c_name = Wrapper(function, scope), function.function.name
    native: Code = call(scope.native(c_name), *wrapper.arguments)
    result, returns, value = result_of(wrapper)
    body = [laid_out(prefixed(f"{k} = ", v), 4) for k, v in wrapper.locals.items()]
    indent, globals_ = 4, []
    if wrapper.callback:
        name, callback = wrapper.callback
        globals_ = callback_globals(function, callback, scope)
        slot = f"_{function.name.snake}_slot"
        body.append(f'    with {slot}.installing({name}, "{name}") as {name}_:')
        indent = 8
    match function.returns:
        case "status":
            body += checked(native, c_name, indent, wrapper.afterwards)
        case "nothing":
            body += [laid_out(each, indent) for each in (native, *wrapper.afterwards)]
        case "text" | "value":
            statements = (prefixed("_result = ", native), *wrapper.afterwards)
            body += [laid_out(each, indent) for each in statements]
            is_text = function.returns == "text"
            returns = "str" if is_text else scope.annotation(function.function.returns)
            value = call("_values.text" if is_text else returns, "_result")
    if value:
        body.append(laid_out(prefixed("return ", value), indent))
    head = f"def {scope.functions[c_name]}("
    return View(
        result=result,
        globals=globals_,
        deprecation=deprecation(function.function),
        signature=laid_out(
            Brackets(head, (*wrapper.parameters,), f") -> {returns}:"), 0
        ),
        docstring=described(function, wrapper.names),
        body=body,
    )


def checked(native: Code, c_name: str, indent: int, then: list[Code]) -> list[str]:
    return [
        *(laid_out(each, indent) for each in (prefixed("_status = ", native), *then)),
        laid_out("if _status:", indent),
        laid_out(call("raise _failure", "_status", f'"{c_name}"'), indent + 4),
    ]


def result_of(wrapper: Wrapper) -> tuple[View | None, str, Code | None]:
    """The named tuple to define, if any, then the annotation and the value."""
    match wrapper.results:
        case []:
            return None, "None", None
        case [(_, annotation, value)]:
            return None, annotation, value
    name = f"{wrapper.call.name.pascal}Result"
    fields = [(field, annotation) for field, annotation, _ in wrapper.results]
    values = (value for _, _, value in wrapper.results)
    return View(name=name, fields=fields), name, call(name, *values)


def described(function: Call, names: dict[str, str]) -> str:
    """The header's comment, with outputs in the place of statuses."""
    item, summary = function.function, f"Call `{function.function.name}`."
    warning = (
        function.hazard
        and f"The library may crash unless this holds. {function.hazard}"
    )
    if doc := item.doc or (ir.Doc() if warning else None):
        added = (ir.Paragraph(each) for each in (summary, warning) if each)
        inputs = {each.parameter.name for each in function.inputs}
        outputs = {each.parameter.name for each in function.outputs}
        returned = tuple(
            ir.ReturnDoc(each.text, names[each.name])
            for each in doc.parameters
            if each.name in outputs
        )
        doc = replace(
            doc,
            paragraphs=(*doc.paragraphs, *added),
            parameters=tuple(each for each in doc.parameters if each.name in inputs),
            returns=returned if function.returns == "status" else doc.returns,
        )
        item = replace(item, doc=doc)
    return docstring(item, 4, summary, names)


def callback_globals(
    function: Call, callback: roles.Callback, scope: Scope
) -> list[str]:
    """The type of the user's function, and the slot that holds it."""
    annotations: list[Code] = []
    values: list[Code] = []
    for position, (_, _, role) in enumerate(callback.arguments):
        given = f"given[{position}]"
        match role:
            case roles.Value(type=type_):
                annotations.append(scope.annotation(type_))
                values.append(call(scope.annotation(type_), given))
            case roles.InRecord(type=type_):
                annotations.append(f"{scope.annotation(type_)} | None")
                values.append(call("_callbacks.copied", given))
            case roles.InString(lines=lines):
                annotations.append("str")
                values.append(call("_callbacks.text", given, lines=lines))
    signature = (Brackets("[", tuple(annotations), "]"), "object")
    alias = Brackets(f"_{function.name.pascal}Function = _t.Callable[", signature, "]")
    zeros = (
        "0" if isinstance(a.role, roles.Value) else "None" for a in function.arguments
    )
    slot = call(
        f"_{function.name.snake}_slot = _callbacks.Slot",
        scope.ctype(callback.type),
        Brackets("lambda *given: [", tuple(values), "]"),
        call(f"lambda: {scope.native(function.function.name)}", *zeros),
    )
    return [f"{laid_out(alias, 0)}\n{laid_out(slot, 0)}"]


def query_view(query: Query, scope: Scope) -> View:
    descriptor, *others = query.function.parameters
    assert isinstance(descriptor.type, ir.Named)
    kind = scope.classes[descriptor.type.name]
    arguments: list[Code] = [call("_pointer", "descriptor", kind, "name")]
    for each in others:
        if each.name == query.output:
            arguments.append("answer")
        elif isinstance(each.type, ir.Pointer):
            is_untyped = scope.ctype(each.type) == "_c.c_void_p"
            element = "_c.c_uint64" if is_untyped else scope.ctype(each.type.to)
            arguments.append(call("_values.room", element))
        else:
            arguments.append(str(query.capacity))
    c_name = query.function.name
    head = f"def {query_name(query)}("
    return View(
        result=None,
        globals=[],
        deprecation=None,
        signature=laid_out(
            Brackets(head, ("descriptor: object", "name: str"), ") -> int:"), 0
        ),
        docstring="",
        body=[
            f"    answer = _values.room({scope.ctype(query.type)})",
            *checked(call(scope.native(c_name), *arguments), c_name, 4, []),
            f"    return int(answer[{query.position}])",
        ],
    )
