"""A class for each handle type, ready for the template."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cudnngen import ir
from cudnngen.plans.notes import THREADS
from cudnngen.roles import Attributes, HandleType, Name, Tag
from cudnngen.targets.java.checked.java_speller import Method
from cudnngen.targets.java.checked.scope import Scope
from cudnngen.targets.java.checked.value_classes import constants_of, heading
from cudnngen.targets.naming import escape_names

INHERITED = {"close", "pointer", "raw", "retain", "set", "take", "wrap"}


class Accessor(NamedTuple):
    """The methods that set and get attributes of one type."""

    tag: Tag
    kind: str  # The tag's, but "descriptor" for the class's own type.
    type: str = ""
    pointer: str = ""  # The raw layer's class for an array of them.


class HandleClass(NamedTuple):
    name: str
    type: HandleType
    heading: str
    raw: str
    create: Method | None
    methods: dict[str, Method]
    attributes: Attributes | None
    accessors: list[Accessor]
    constants: dict[str, str]  # Of attribute names and kinds, by their C names.


def handle_class(
    handle: HandleType, methods: Mapping[Name, Method], scope: Scope
) -> HandleClass:
    typedef, roles = handle.typedef, scope.roles
    create, attributes = roles.constructor(handle), roles.attributes_of(typedef)
    verb = "Owns" if handle.destroy else "Holds"
    remark = f"{verb} a <code>{typedef}</code>. {THREADS[handle.threads]}"
    own = (methods[e.name] for e in roles.methods(typedef) if e.name in methods)
    kinds = scope.kinds_of(typedef)
    enums = (attributes and attributes.name_type, kinds and kinds.type)
    return HandleClass(
        scope.classes[typedef],
        handle,
        heading(scope.api.by_name[typedef], remark, scope),
        scope.raw_class(ir.Named(typedef)),
        methods.get(create.name) if create else None,
        {method_name(each, scope): each for each in own},
        attributes,
        list(accessors(attributes, scope)) if attributes else [],
        {
            c_name: f"{scope.classes[enum.name]}.{name}"
            for enum in scope.enums
            if enum.name in enums
            for c_name, name in constants_of(enum).items()
        },
    )


def method_name(method: Method, scope: Scope) -> str:
    """The verb alone, unless Java has that already, as with `finalize`."""
    taken, verb = scope.reserved | INHERITED, method.call.name.words[-1]
    return escape_names([method.name], taken)[method.name] if verb in taken else verb


def accessors(attributes: Attributes, scope: Scope) -> Iterator[Accessor]:
    """A struct that Java cannot copy has none."""
    for tag in {each.type: each for each in attributes.tags}.values():
        match tag.kind, tag.type:
            case "number" | "enum", _:
                plain = scope.plain(tag.type)
                kind = "enum" if plain.is_enum else "number"
                yield Accessor(tag, kind, plain.java, plain.pointer)
            case "record", ir.Named(name=name):
                if name in scope.classes:
                    yield Accessor(tag, "record", *scope.record(tag.type))
            case "object", ir.Named(name=name):
                kind = "descriptor" if name == attributes.handle else "object"
                yield Accessor(tag, kind, scope.classes[name])
            case _:
                yield Accessor(tag, tag.kind, "long", "SizeTPointer")
