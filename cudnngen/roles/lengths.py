"""Numbers that a wrapper works out before the call, from what its caller passed.

Parameters are named as in C. They are always ones that the caller supplies, so these
can be evaluated in any order.
"""

from dataclasses import dataclass, field
from typing import TypeAlias

from cudnngen.ir import Enumerator, Function, Named, Type
from cudnngen.roles.names import Name

# The fewest elements in any array that the library is given. It may use the first few
# even when it is told that the array is shorter.
ROOM = 8


@dataclass(frozen=True)
class Query:
    """A question to a descriptor, which a target writes as one private helper.

    `plans.queries` says what to pass to the raw `function`. Its status must
    be checked. The answer is element `position` of `output`.
    """

    name: Name  # Distinct among queries.
    function: Function = field(compare=False)
    output: str
    type: Type  # Of the answer: an integer, an enum or a stream.
    position: int = 0
    key: Enumerator | None = None  # The attribute to ask a getter of attributes for.

    @property
    def capacity(self) -> int:
        return self.position + 1  # Some getters refuse 0.

    @property
    def handle(self) -> str | None:
        """The type of descriptor that is asked. None if the library itself is."""
        asked = self.function.parameters[0].type
        return asked.name if isinstance(asked, Named) else None


@dataclass(frozen=True)
class Asked:
    query: Query
    descriptor: str  # The `Object` to ask. Only that of a `Memory` may be nullable.


@dataclass(frozen=True)
class AskedOfLibrary:
    query: Query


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


@dataclass(frozen=True)
class BytesIn:
    parameter: str


@dataclass(frozen=True)
class Span:
    """The bytes from the first element of a matrix to the end of its last.

    Its columns are `stride` elements apart, either way. What is None counts as 1.
    """

    rows: str | None
    columns: str | None
    stride: str | None
    transposed: str | None  # An enum. Unless it is 0, rows and columns change places.
    element: int | BytesIn | ValueOf  # Its bits, its bytes or its data type.


Length: TypeAlias = Asked | AskedOfLibrary | ValueOf | LengthOf | SumOf | Fixed
DataTypeOf: TypeAlias = Asked | ValueOf
