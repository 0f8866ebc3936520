"""Numbers that a wrapper works out before the call, from what its caller passed.

Parameters are named as in C. They are always ones that the caller supplies, so these
can be evaluated in any order.
"""

from typing import NamedTuple, TypeAlias

from cudnngen.ir import Function, Type
from cudnngen.roles.names import Name

# The fewest elements to allocate for an array that the library fills. It writes the
# first few of some arrays even when it is told that they are shorter.
ROOM = 8


class Query(NamedTuple):
    """A question to a descriptor, which a target writes as one private helper.

    Call the raw `function` and check its status. Pass the descriptor first, then
    `capacity` for each integer, and `ROOM` zeroed elements for each pointer, where a
    `void *` points to `uint64_t`. The answer is element `position` of `output`.
    """

    name: Name  # Distinct among queries.
    function: Function
    output: str
    type: Type  # Of the answer: an integer or an enum.
    position: int = 0

    @property
    def capacity(self) -> int:
        return self.position + 1  # Some getters refuse 0.


class Asked(NamedTuple):
    query: Query
    descriptor: str  # The `Object` to ask, which is never nullable.


class ValueOf(NamedTuple):
    parameter: str
    less: int = 0  # Subtract this, but stop at 0.


class LengthOf(NamedTuple):
    array: str
    less: int = 0  # Subtract this, but stop at 0.


class SumOf(NamedTuple):
    """Refuse an array with a negative element, and add without overflow."""

    array: str


Length: TypeAlias = Asked | ValueOf | LengthOf | SumOf  # Refuse a negative one.
DataTypeOf: TypeAlias = Asked | ValueOf
