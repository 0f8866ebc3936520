"""What the attributes of backend descriptors mean to the tracer."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cudnngen.errors import InputError
from cudnngen.ir import Api, Enum, Enumerator, Named, Primitive, Type
from cudnngen.profiles import Profile, matches
from cudnngen.roles import Roles


class Backend(NamedTuple):
    handle: str
    executors: tuple[str, ...]  # Each takes a plan and then a variant pack.
    meanings: tuple[tuple[Enumerator, str], ...]  # In ascending order.
    settings: Mapping[Enumerator, str]  # The key of each in a trace.
    operations: tuple[tuple[int, str], ...]  # Types of descriptor, in ascending order.
    getter: str
    workspace_size: str  # The attribute that holds a plan's workspace size.
    size_tag: str


def find_backend(profile: Profile, api: Api, roles: Roles) -> Backend | None:
    keys = profile.trace.backend
    attributes, workspace_size = roles.attributes, keys.workspace_size
    if attributes is None or workspace_size is None or workspace_size not in api.names:
        return None
    create = roles.handles[attributes.handle].create
    assert create is not None
    kinds = create.parameters[0].type
    names = enumerators(api, Named(attributes.name_type))
    size_tags = [tag for tag in attributes.tags if tag.type == Primitive("int64_t")]
    if not size_tags:
        message = f"trace.backend: {workspace_size} needs a type tag for int64_t"
        raise InputError(message, "see roles.conventions.basic_tags")
    settings = {
        each: key
        for key, globs in keys.settings.items()
        for each in names
        if matches(each.name, globs)
    }
    return Backend(
        handle=attributes.handle,
        executors=keys.executors,
        meanings=tuple(meanings(names, profile, settings)),
        settings=settings,
        operations=tuple(
            (each.value, keys.name_of(each.name))
            for each in enumerators(api, kinds)
            if matches(each.name, [keys.operations])
        ),
        getter=attributes.getter.name,
        workspace_size=workspace_size,
        size_tag=size_tags[0].enumerator.name,
    )


def enumerators(api: Api, type_: Type) -> list[Enumerator]:
    enum = api.definition(type_)
    members = enum.enumerators if isinstance(enum, Enum) else ()
    return sorted(members, key=lambda each: each.value)


def meanings(
    names: list[Enumerator], profile: Profile, settings: Mapping[Enumerator, str]
) -> Iterator[tuple[Enumerator, str]]:
    """What the `trace` table does not say of an attribute, the graph schema may."""
    listed = profile.trace.backend.attributes.items()
    # The tensors of a descriptor inside an operation, such as a subgraph, are taken
    # over by reading it.
    in_schema = {
        c_name: f"operation_{rule.use or 'reads'}"
        for kind in profile.graph_schema
        for rule in kind.attributes
        for c_name in rule.c_names
        if kind.is_operation and rule.holds
    }
    for each in names:
        stated = (key for key, globs in listed if matches(each.name, globs))
        if each in settings:
            yield each, "operation_setting"
        elif meaning := next(stated, None) or in_schema.get(each.name):
            yield each, meaning
