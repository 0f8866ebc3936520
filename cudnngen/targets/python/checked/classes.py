"""A class for each handle type, ready for the template."""

from collections.abc import Iterable
from types import SimpleNamespace as View

from cudnngen import ir, roles
from cudnngen.roles import Attributes, HandleType, Kinds, Query, Tag
from cudnngen.targets.python.checked.code import Brackets, Code, call, laid_out
from cudnngen.targets.python.checked.scope import Scope, query_name
from cudnngen.targets.python.checked.wrapper import Wrapper
from cudnngen.targets.python.module import deprecation


def class_views(scope: Scope) -> list[View]:
    memories = [
        each.role
        for call in scope.roles.calls.values()
        for each in call.arguments
        if isinstance(each.role, roles.Memory)
    ]
    sizes = by_handle({each.extent.query for each in memories if each.extent})
    types = by_handle({each.data_type.query for each in memories if each.data_type})
    return [
        class_view(handle, scope, sizes.get(typedef), types.get(typedef))
        for typedef, handle in scope.roles.handles.items()
    ]


def by_handle(queries: set[Query]) -> dict[str, str]:
    return {
        type_.name: query_name(query)
        for query in queries
        if isinstance(type_ := query.function.parameters[0].type, ir.Named)
    }


def class_view(
    handle: HandleType, scope: Scope, size: str | None, data_type: str | None
) -> View:
    attributes = scope.roles.attributes_of(handle.typedef)
    return View(
        name=scope.classes[handle.typedef],
        base="_attributes.Attributed" if attributes else "_objects.Object",
        typedef=handle.typedef,
        raw=scope.raw[handle.typedef],
        deprecation=deprecation(scope.api.by_name[handle.typedef]),
        create=constructor(handle, scope),
        destroy=handle.destroy.name,
        destroy_is_checked=scope.roles.returns_status(handle.destroy),
        bytes=size,
        data_type=data_type,
        attributes=attributes and attributes_view(attributes, scope),
    )


def constructor(handle: HandleType, scope: Scope) -> View | None:
    call = scope.roles.constructor(handle)
    if call is None:
        return None
    wrapper = Wrapper(call, scope)
    return View(
        name=scope.functions[handle.create.name],
        parameters=[str(each) for each in wrapper.parameters],
        arguments=[wrapper.names[each.parameter.name] for each in call.inputs],
    )


def kinds_view(kinds: Kinds, scope: Scope) -> View:
    def spelled(enumerators: Iterable[ir.Enumerator]) -> list[str]:
        return [scope.raw[each.name] for each in enumerators]

    def holding(names: Iterable[str], held: Iterable[str]) -> Code:
        sets = (Brackets("[", tuple(each), "]") for each in (names, held))
        return call("_attributes.Holding", *sets)

    holdings = (holding(spelled(e.names), spelled(e.kinds)) for e in kinds.holdings)
    required = (": ".join(spelled(pair)) for pair in kinds.required)
    return View(
        holdings=laid_out(Brackets("_holdings = [", tuple(holdings), "]"), 4),
        required=laid_out(Brackets("_required = {", tuple(required), "}"), 4),
    )


def attributes_view(attributes: Attributes, scope: Scope) -> View:
    def arguments(tag: Tag) -> list[str]:
        return [scope.raw[tag.enumerator.name], scope.types.element(tag.type)]

    def selector(tag: Tag) -> str:
        assert isinstance(tag.type, ir.Named)
        return (scope.classes if tag.kind == "object" else scope.raw)[tag.type.name]

    def typed(tag: Tag) -> View:
        received = scope.annotation(tag.type)
        accepted = f"{received} | _t.Iterable[{received}]"
        if tag.kind == "pointer":
            accepted = "DeviceMemory | _attributes.Several[DeviceMemory | None] | None"
        return View(
            name=tag.name.snake,
            c_name=tag.enumerator.name,
            kind=tag.kind,
            tag=arguments(tag),
            received=received,
            accepted=accepted,
        )

    selected = [e for e in attributes.tags if e.kind in ("enum", "record", "object")]
    return View(
        names=scope.raw[attributes.name_type],
        widest=attributes.widest,
        accessors=[
            ("setter", attributes.setter.name),
            ("getter", attributes.getter.name),
        ],
        methods=[
            View(
                method=call.name.words[-1],
                name=scope.functions[call.function.name],
                c_name=call.function.name,
            )
            for call in scope.roles.methods(attributes.handle)
        ],
        kinds=attributes.kinds and kinds_view(attributes.kinds, scope),
        tagged=[(selector(each), arguments(each)) for each in selected],
        typed=[typed(each) for each in attributes.tags if each not in selected],
    )
