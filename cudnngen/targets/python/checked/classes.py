"""A class for each handle type, ready for the template."""

from types import SimpleNamespace as View

from cudnngen import ir, roles
from cudnngen.roles import Attributes, HandleType, Query, Tag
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
    attributes = scope.roles.attributes
    if attributes and attributes.handle != handle.typedef:
        attributes = None
    return View(
        name=scope.classes[handle.typedef],
        base="_attributes.Attributed" if attributes else "_objects.Object",
        typedef=handle.typedef,
        raw=scope.raw[handle.typedef],
        deprecation=deprecation(scope.api.by_name[handle.typedef]),
        create=constructor(handle, scope),
        destroy=handle.destroy.name,
        destroy_is_checked=handle.destroy.returns
        == ir.Named(scope.roles.statuses.type),
        bytes=size,
        data_type=data_type,
        attributes=attributes and attributes_view(attributes, scope),
    )


def constructor(handle: HandleType, scope: Scope) -> View | None:
    call = scope.roles.calls.get(handle.create.name)
    if call is None or len(call.outputs) > 1:
        return None
    wrapper = Wrapper(call, scope)
    return View(
        name=scope.functions[handle.create.name],
        parameters=[str(each) for each in wrapper.parameters],
        arguments=[wrapper.names[each.parameter.name] for each in call.inputs],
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
            accepted = "DeviceMemory | _t.Sequence[DeviceMemory | None] | None"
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
        accessors=[
            ("setter", attributes.setter.name),
            ("getter", attributes.getter.name),
        ],
        methods=[
            View(method=call.name.words[-1], name=scope.functions[name], c_name=name)
            for name, call in scope.roles.calls.items()
            if only_changes(call, attributes.handle)
        ],
        tagged=[(selector(each), arguments(each)) for each in selected],
        typed=[typed(each) for each in attributes.tags if each not in selected],
    )


def only_changes(call: roles.Call, typedef: str) -> bool:
    """Such a call reads well as a method: `descriptor.finalize()`."""
    match [each.role for each in call.arguments]:
        case [roles.Object(handle=handle, mutated=True)]:
            return handle == typedef
    return False
