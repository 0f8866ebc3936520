"""What the private helper for a `Query` passes to the C function."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from cudnngen.ir import Api, Enumerator, Pointer
from cudnngen.roles import Query


class Descriptor(NamedTuple):
    """The handle that is asked."""

    handle: str


class Answer(NamedTuple):
    """`ROOM` zeroed elements of the query's type."""

    type: Pointer  # Of the C parameter, which may be a `void *`.


class Ignored(NamedTuple):
    """`ROOM` zeroed elements that nobody reads. A `void *` points to `uint64_t`."""

    type: Pointer


QueryArgument: TypeAlias = Descriptor | Answer | Ignored | Enumerator | int


def query_arguments(query: Query, api: Api) -> Iterator[QueryArgument]:
    for position, each in enumerate(query.function.parameters):
        if isinstance(each.type, Pointer):
            yield Answer(each.type) if each.name == query.output else Ignored(each.type)
        elif position == 0 and query.handle:
            yield Descriptor(query.handle)
        elif query.key:
            yield query.key if position == 1 else api.size_of(query.type)
        else:
            yield query.capacity
