"""What the attributes of backend descriptors mean to the tracer."""

from collections.abc import Iterator
from dataclasses import dataclass

from cudnngen.ir import Api, Enum, Enumerator, Named, Primitive, Type
from cudnngen.profiles import matches
from cudnngen.roles import Roles
from cudnngen.tomlfile import Table

# As in `struct trace_attribute`.
MEANINGS = (
    *("tensor_id", "tensor_data_type", "tensor_shape", "tensor_strides"),
    *("tensor_vector_length", "tensor_virtual", "tensor_on_host", "tensor_offsets"),
    *("operation_reads", "operation_writes", "operation_updates"),
    *("operation_learns", "operation_trains", "operation_blends"),
    *("graph_operations", "graph_carriers"),
    *("pack_ids", "pack_addresses", "pack_workspace", "pack_reshaped_ids"),
)


@dataclass(frozen=True)
class Backend:
    handle: str
    executors: tuple[str, ...]  # Their first two such handles are a plan and a pack.
    meanings: tuple[tuple[Enumerator, str], ...]  # In ascending order.
    operations: tuple[tuple[int, str], ...]  # Types of descriptor, in ascending order.
    getter: str
    workspace_size: str  # The attribute of a plan.
    size_tag: str


def find_backend(table: Table, api: Api, roles: Roles) -> Backend | None:
    table.allow_only(("executors", "operations", "workspace_size", "attributes"))
    attributes, workspace_size = roles.attributes, table.text("workspace_size")
    if attributes is None or workspace_size is None or workspace_size not in api.names:
        return None
    kinds = roles.handles[attributes.handle].create.parameters[0].type
    names = enumerators(api, Named(attributes.name_type))
    pattern = table.text("operations") or ""
    return Backend(
        handle=attributes.handle,
        executors=table.texts("executors"),
        meanings=tuple(meanings(table.table("attributes"), names)),
        operations=tuple(operations(pattern, enumerators(api, kinds))),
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


def meanings(table: Table, names: list[Enumerator]) -> Iterator[tuple[Enumerator, str]]:
    table.allow_only(MEANINGS)
    globs = {meaning: table.texts(meaning) for meaning in table.values}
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
