"""What the attributes of backend descriptors mean to the tracer."""

from collections.abc import Iterator
from dataclasses import dataclass

from cudnngen.ir import Api, Enum, Enumerator, Named, Primitive, Type
from cudnngen.profiles import matches
from cudnngen.profiles.trace_section import TracedBackend
from cudnngen.roles import Roles


@dataclass(frozen=True)
class Backend:
    handle: str
    executors: tuple[str, ...]  # Their first two such handles are a plan and a pack.
    meanings: tuple[tuple[Enumerator, str], ...]  # In ascending order.
    operations: tuple[tuple[int, str], ...]  # Types of descriptor, in ascending order.
    getter: str
    workspace_size: str  # The attribute of a plan.
    size_tag: str


def find_backend(keys: TracedBackend, api: Api, roles: Roles) -> Backend | None:
    attributes, workspace_size = roles.attributes, keys.workspace_size
    if attributes is None or workspace_size is None or workspace_size not in api.names:
        return None
    kinds = roles.handles[attributes.handle].create.parameters[0].type
    names = enumerators(api, Named(attributes.name_type))
    return Backend(
        handle=attributes.handle,
        executors=keys.executors,
        meanings=tuple(meanings(keys, names)),
        operations=tuple(operations(keys.operations, enumerators(api, kinds))),
        getter=attributes.getter.name,
        workspace_size=workspace_size,
        size_tag=next(
            tag.enumerator.name
            for tag in attributes.tags
            if tag.type == Primitive("int64_t")
        ),
    )


def enumerators(api: Api, type_: Type) -> list[Enumerator]:
    enum = api.definition(type_)
    members = enum.enumerators if isinstance(enum, Enum) else ()
    return sorted(members, key=lambda each: each.value)


def meanings(
    keys: TracedBackend, names: list[Enumerator]
) -> Iterator[tuple[Enumerator, str]]:
    globs = keys.attributes
    for each in names:
        fitting = (meaning for meaning in globs if matches(each.name, globs[meaning]))
        if meaning := next(fitting, None):
            yield each, meaning


def operations(pattern: str, kinds: list[Enumerator]) -> Iterator[tuple[int, str]]:
    """An operation is named by what the pattern's `*` stands for."""
    prefix, _, suffix = pattern.partition("*")
    for each in kinds:
        if matches(each.name, [pattern]):
            name = each.name.removeprefix(prefix).removesuffix(suffix)
            yield each.value, name.lower()
