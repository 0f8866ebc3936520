"""What a profile or a type says that no wrapper can honour, and none may ignore."""

from collections.abc import Iterator
from typing import get_args

from cudnngen import ir
from cudnngen.profiles.roles_section import Facts, Threads
from cudnngen.roles import parameters as role
from cudnngen.roles.lengths import Asked
from cudnngen.roles.model import Call
from cudnngen.roles.signature import Signature, target

FREEST_FIRST = get_args(Threads)
KEEPABLE = role.Object | role.Foreign | role.Memory | role.Callback
ONE_OUTPUT = (
    role.Out | role.OutForeign | role.OutAddress | role.OutText
    | role.Created | role.Borrowed
)  # fmt: skip
COPIED = role.InRecord | role.InArray | role.Out | role.OutArray
UNCOUNTED = (
    ONE_OUTPUT
    | role.InRecord
    | role.InNumber
    | role.InString
    | role.Element
    | role.OutElement
)


def unkept_facts(signature: Signature, call: Call) -> Iterator[str]:
    """The reasons to leave a function raw-only, although each parameter has a role."""
    for parameter, _, found in call.arguments:
        name, facts = parameter.name, signature.facts[parameter.name]
        yield from ignored(name, facts, found)
        pointed = target(parameter)
        if isinstance(found, COPIED):
            held = pointed or parameter.type
            yield from hidden(name, held, found, signature.library.api)
        is_writable = pointed and not pointed.const and facts.direction != "in"
        if isinstance(found, role.InRecord) and is_writable:
            yield f"{name} may be written as well as read"
        if isinstance(found, role.Objects) and signature.keeper_of(parameter):
            yield f"the handles in {name} cannot be kept"
        if isinstance(found, role.Object) and found.kept_by:
            yield from crosses_threads(signature, call, name, found.kept_by)
        if isinstance(found, role.Borrowed):
            yield from crosses_threads(signature, call, name, found.owner)
        if isinstance(found, role.Scale | role.Element | role.OutElement):
            source = found.data_type
            if isinstance(source, Asked):
                type_ = source.query.type
            else:
                type_ = signature.by_name[source.parameter].type
            if not signature.library.names_data_types(type_):
                yield f"the type of {name} is given by an enum that data_types lacks"


def ignored(name: str, facts: Facts, found: role.Role) -> Iterator[str]:
    if facts.kept_by and not isinstance(found, KEEPABLE):
        yield f"{name} cannot be kept after the call"
    if (facts.length or facts.size) and isinstance(found, UNCOUNTED):
        yield f"{name} has a length, but is not an array"
    if facts.direction in ("in", "in,out") and isinstance(found, ONE_OUTPUT):
        yield f"{name} is read, but is not const"
    less = facts.length and facts.length.less
    if less and isinstance(found, role.InArray | role.Objects) and not found.length:
        yield f"no array before {name} gives {found.counter}"
    if facts.on_host and not (facts.size or facts.span):
        yield f"{name} may be a host array, and its size is unknown"
    if facts.changed and isinstance(found, role.Objects):
        yield f"the handles in {name} cannot be changed"


def hidden(name: str, pointed: ir.Type, found: role.Role, api: ir.Api) -> Iterator[str]:
    """A struct may reach memory that its fields do not show."""
    for each in api.held_by_value(pointed):
        if isinstance(each, ir.Array) and not each.length:
            yield f"{name} ends in an array of unknown length"
        record = api.definition(each)
        is_storage = isinstance(record, ir.Record) and not record.fields
        if is_storage and isinstance(found, role.InRecord | role.InArray):
            yield f"{name} is opaque storage, which may hold an address"


def crosses_threads(
    signature: Signature, call: Call, kept: str, owner: str
) -> Iterator[str]:
    """An owner takes what it keeps along to each thread that it may go to."""

    def strictness(name: str) -> int:
        found = call.argument(name).role
        assert isinstance(found, role.Object | role.Created | role.Borrowed)
        return FREEST_FIRST.index(signature.library.handles[found.handle].threads)

    if strictness(owner) < strictness(kept):
        yield f"{owner} keeps {kept}, which has a stricter rule for threads"
