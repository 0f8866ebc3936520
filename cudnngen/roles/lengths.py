"""Numbers that a wrapper works out before the call, from what its caller passed.

Parameters are named as in C. They are always ones that the caller supplies, so these
can be evaluated in any order.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from cudnngen.ir import Function, Named, Pointer, Type
from cudnngen.roles.names import Name

# The fewest elements in any array that the library is given. It may use the first few
# even when it is told that the array is shorter.
ROOM = 8


@dataclass(frozen=True)
class Query:
    """A question to a descriptor, which a target writes as one private helper.

    Call the raw `function` and check its status. Pass the descriptor first, then
    `capacity` for each integer, and `ROOM` zeroed elements for each pointer, where a
    `void *` points to `uint64_t`. The answer is element `position` of `output`.
    """

    name: Name  # Distinct among queries.
    function: Function = field(compare=False)
    output: str
    type: Type  # Of the answer: an integer, an enum or a stream.
    position: int = 0

    @property
    def handle(self) -> str:
        """The type of descriptor that is asked."""
        asked = self.function.parameters[0].type
        assert isinstance(asked, Named)
        return asked.name

    @property
    def capacity(self) -> int:
        return self.position + 1  # Some getters refuse 0.

    def arguments(self, answer: str, room: Callable[[Pointer], str]) -> Iterator[str]:
        """What follows the descriptor. `room` spells an output that is not wanted."""
        for each in self.function.parameters[1:]:
            if each.name == self.output:
                yield answer
            elif isinstance(each.type, Pointer):
                yield room(each.type)
            else:
                yield str(self.capacity)


@dataclass(frozen=True)
class Asked:
    query: Query
    descriptor: str  # The `Object` to ask. Only that of a `Memory` may be nullable.


@dataclass(frozen=True)
class ValueOf:
    parameter: str
    less: int = 0  # Subtract this, but stop at 0.


@dataclass(frozen=True)
class LengthOf:
    array: str
    less: int = 0  # Subtract this, but stop at 0.


@dataclass(frozen=True)
class SumOf:
    array: str


@dataclass(frozen=True)
class Fixed:
    count: int


Length: TypeAlias = Asked | ValueOf | LengthOf | SumOf | Fixed
DataTypeOf: TypeAlias = Asked | ValueOf
