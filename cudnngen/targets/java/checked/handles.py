"""A class for each handle type, ready for the template."""

from collections.abc import Mapping
from types import SimpleNamespace as View

from cudnngen import ir
from cudnngen.roles import Attributes, HandleType, Tag
from cudnngen.targets.java.checked.scope import Scope, Unsupported
from cudnngen.targets.java.checked.value_classes import constants_of, heading
from cudnngen.targets.naming import escape_names

THREADS = {
    "shared": "Threads may share it while none of them changes it.",
    "exclusive": "Only one thread at a time may use it.",
    "confined": "Only the thread that is using the handle it keeps may use it.",
}
INHERITED = {"close", "pointer", "raw", "retain", "set", "take", "wrap"}


def handle_view(handle: HandleType, methods: Mapping[str, View], scope: Scope) -> View:
    """`methods` are the checked ones, by their C names."""
    name = scope.classes[handle.typedef]
    attributes = scope.roles.attributes_of(handle.typedef)
    remark = f"Owns a <code>{handle.typedef}</code>. {THREADS[handle.threads]}"
    create = methods.get(handle.create.name)
    return View(
        name=name,
        heading=heading(scope.api.by_name[handle.typedef], remark, scope),
        raw=scope.raw_class(ir.Named(handle.typedef)),
        create=(
            constructor(create, scope) if create and create.returns == name else None
        ),
        destroy=handle.destroy.name,
        destroy_call=scope.function(handle.destroy.name),
        destroy_is_checked=scope.roles.returns_status(handle.destroy),
        attributes=attributes and attributes_view(attributes, methods, scope),
    )


def constructor(create: View, scope: Scope) -> View:
    return View(
        c_name=create.c_name,
        method=scope.methods[create.c_name],
        deprecated=create.deprecated,
        parameters=create.parameters,
        arguments=[each.rpartition(" ")[2] for each in create.parameters],
    )


def attributes_view(
    attributes: Attributes, methods: Mapping[str, View], scope: Scope
) -> View:
    steps = []
    for call in scope.roles.methods(attributes.handle):
        if (c_name := call.function.name) in methods:
            # A verb alone, unless Java has it already, as with `finalize`.
            taken, verb = scope.reserved | INHERITED, call.name.words[-1]
            method = scope.methods[c_name]
            name = escape_names([method], taken)[method] if verb in taken else verb
            steps.append(View(name=name, method=method, c_name=c_name))
    tags = {each.type: tag_view(each, attributes, scope) for each in attributes.tags}
    accessors = (attributes.setter.name, attributes.getter.name)
    return View(
        names=scope.classes[attributes.name_type],
        widest=attributes.widest,
        accessors=[
            f'"{each}", {scope.raw}::{scope.names.members[each]}' for each in accessors
        ],
        kinds=kinds_view(attributes, scope),
        steps=steps,
        tags=[each for each in tags.values() if each],
    )


def kinds_view(attributes: Attributes, scope: Scope) -> View | None:
    kinds = scope.kinds_of(attributes.handle)
    if kinds is None:
        return None
    names, types = (
        constant_names(scope.api.by_name[each], scope)
        for each in (attributes.name_type, kinds.type)
    )
    return View(
        holdings=[
            ([types[e.name] for e in held], [names[e.name] for e in holders])
            for holders, held in kinds.holdings
        ],
        required=[
            (types[kind.name], names[name.name]) for kind, name in kinds.required
        ],
    )


def constant_names(enum: ir.Item, scope: Scope) -> dict[str, str]:
    assert isinstance(enum, ir.Enum)
    class_ = scope.classes[enum.name]
    return {c_name: f"{class_}.{name}" for c_name, name in constants_of(enum).items()}


def tag_view(tag: Tag, attributes: Attributes, scope: Scope) -> View | None:
    """None for a struct that Java cannot copy."""
    view = View(
        kind=tag.kind,
        c_name=tag.enumerator.name,
        tag=f"{scope.raw}.{scope.names.members[tag.enumerator.name]}",
        name=tag.name.pascal,
    )
    match tag.kind, tag.type:
        case "number" | "enum", _:
            view.plain = scope.plain(tag.type)
            view.type = view.plain.java
            view.kind = "enum" if view.plain.is_enum else "number"
        case "record", _:
            try:
                view.type, view.raw = scope.record(tag.type)
            except Unsupported:
                return None
        case "object", ir.Named(name=typedef):
            view.type = scope.classes[typedef]
            view.kind = "descriptor" if typedef == attributes.handle else "object"
    return view
