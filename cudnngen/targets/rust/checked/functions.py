"""Whole functions, ready for the template: the wrappers, and the queries they ask."""

from types import SimpleNamespace as View

from cudnngen import ir, roles
from cudnngen.roles import ROOM, Call, Query
from cudnngen.targets.rust.checked import docs
from cudnngen.targets.rust.checked.callbacks import forwarder
from cudnngen.targets.rust.checked.safety import obligations
from cudnngen.targets.rust.checked.scope import Scope, query_name
from cudnngen.targets.rust.checked.wrapper import Wrapper
from cudnngen.targets.rust.formatting import INDENT, listing


def function_view(call: Call, scope: Scope) -> View:
    wrapper = Wrapper(call, scope)
    name, duties = scope.functions[call.function.name], obligations(wrapper)
    output = output_view(wrapper) if wrapper.results[1:] else None
    body = [
        line
        for each in call.arguments
        if isinstance(each.role, roles.Callback)
        for line in forwarder(each.role, scope)
    ]
    body += [INDENT + each for each in wrapper.before]
    returns, ending = result_of(wrapper, output)
    body += [*native_call(wrapper, is_last=not ending), *ending]
    is_needed = call.returns == "status" or wrapper.before
    begin = f"{'let call = ' if is_needed else ''}begin!({call.function.name})?;"
    return View(
        name=name,
        output=output,
        attributes=docs.function_attributes(wrapper, duties),
        head=f"pub {'unsafe ' * bool(duties)}fn {name}(",
        parameters=wrapper.parameters,
        tail=f") -> Result<{returns}> {{",
        body=[INDENT + begin, *body],
    )


def native_call(wrapper: Wrapper, is_last: bool) -> list[str]:
    """Leaves `outcome`: a status that is checked, or what the function returned."""
    call, opening, closing = wrapper.call, "unsafe {", "}"
    if wrapper.turns:
        first, *others = wrapper.turns
        chained = "".join(f".chain({each})" for each in others)
        objects = f"{first}.into_iter(){chained}" if others else first
        opening, closing = f"object::in_turn({objects}, || unsafe {{", "})"
    if call.returns == "status":
        opening, closing = f"call.check({opening}", f"{closing})"
    binding = "" if is_last or call.returns == "nothing" else "let outcome = "
    function = wrapper.scope.names.item(call.function.name)
    succeeded = "outcome.is_ok()" if call.returns == "status" else "true"
    return [
        f"{INDENT}{binding}{opening}",
        listing(f"{function}(", wrapper.arguments, ")", 2 * INDENT),
        f"{INDENT}{closing}{'' if is_last else ';'}",
        *(f"{INDENT}{each}{succeeded});" for each in wrapper.after),
    ]


def result_of(wrapper: Wrapper, output: View | None) -> tuple[str, list[str]]:
    """The type inside `Result`, and the last lines of the body."""
    call, check = wrapper.call, []
    match call.returns:
        case "text":
            return "String", ["    Ok(unsafe { values::text_at(outcome) })"]
        case "value":
            return wrapper.scope.type(call.function.returns), ["    Ok(outcome)"]
        case "status" if not wrapper.results:
            return "()", ["    outcome"] if wrapper.after else []
        case "status":
            check = ["    outcome?;"]
    if output:
        fields = [
            field.name if field.name == value else f"{field.name}: {value}"
            for field, (_, _, value) in zip(output.fields, wrapper.results, strict=True)
        ]
        made = listing(f"Ok({output.name} {{", fields, "})", INDENT)
        return output.name, [*check, made]
    _, type_, value = wrapper.results[0] if wrapper.results else ("", "()", "()")
    last = value.removesuffix("?") if value.endswith("?") else f"Ok({value})"
    return type_, [*check, INDENT + last]


def output_view(wrapper: Wrapper) -> View:
    call, scope = wrapper.call, wrapper.scope
    has_objects = any(
        isinstance(each.role, roles.Created | roles.Borrowed) for each in call.outputs
    )
    return View(
        name=scope.output_name(call.name),
        derives="Debug" if has_objects else "Clone, Debug, PartialEq",
        fields=[
            View(
                name=wrapper.names[c_name],
                type=type_,
                attributes=docs.field_attributes(call.function, c_name, scope),
            )
            for c_name, type_, _ in wrapper.results
        ],
    )


def query_view(query: Query, scope: Scope) -> View:
    descriptor, *others = query.function.parameters
    assert isinstance(descriptor.type, ir.Named)

    def argument(parameter: ir.Parameter) -> str:
        match parameter.type:
            case _ if parameter.name == query.output:
                return "answer.as_mut_ptr()"
            case ir.Pointer(to=ir.Primitive(name="void")):
                return "ignored::<u64>().as_mut_ptr().cast()"
            case ir.Pointer(to=target) if is_address(target, scope.api):
                return "[std::ptr::null_mut(); ROOM].as_mut_ptr()"
            case ir.Pointer():
                return "ignored().as_mut_ptr()"
        return str(query.capacity)

    return View(
        name=query_name(query),
        function=query.function,
        handle=scope.classes[descriptor.type.name],
        type=scope.type(query.type),
        position=query.position,
        room=max(ROOM, query.capacity),
        arguments=["descriptor.as_raw()", *map(argument, others)],
    )


def is_address(type_: ir.Type, api: ir.Api) -> bool:
    return isinstance(api.resolve(type_), ir.Pointer)
