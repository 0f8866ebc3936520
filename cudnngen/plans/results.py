"""What a checked call returns. Each result reads the variable of its own name."""

from typing import TypeAlias

from msgspec import Struct

from cudnngen.ir import Type
from cudnngen.plans.steps import Amount
from cudnngen.roles import Name


class Reading(Struct, frozen=True):
    name: Name


class ValueResult(Reading, frozen=True):
    """What `Allocate` made room for: a number, enum, struct or foreign handle."""

    type: Type


class AddressResult(Reading, frozen=True):
    within: Name | None


class ArrayResult(Reading, frozen=True):
    """`capacity` elements, or as many as `returned` says if that is fewer."""

    element: Type
    capacity: Amount
    returned: Name | None


class TextResult(Reading, frozen=True):
    """What `AllocateText` made room for, up to its first NUL."""


class BytesResult(Reading, frozen=True):
    """As `ArrayResult`, for what `AllocateBytes` made room for."""

    capacity: Amount
    returned: Name | None


class PointedTextResult(Reading, frozen=True):
    """A copy of the C string whose address was written. It is empty for null."""


class BufferResult(Reading, frozen=True):
    """What `OwnBuffer` made."""


class ElementResult(Reading, frozen=True):
    data_type: Name


class OwnedResult(Reading, frozen=True):
    handle: str


class BorrowedResult(Reading, frozen=True):
    """Another reference to a handle that `owner` keeps, or else one that keeps it."""

    handle: str
    owner: Name
    nullable: bool  # If so, null gives nothing. Otherwise it is an error.


class ReturnedResult(Reading, frozen=True):
    """What the C function itself returned."""

    type: Type | None  # None for a static string.


Result: TypeAlias = (
    ValueResult | AddressResult | ArrayResult | TextResult
    | ElementResult | OwnedResult | BorrowedResult | ReturnedResult
    | BytesResult | PointedTextResult | BufferResult
)  # fmt: skip
