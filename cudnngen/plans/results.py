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


class ElementResult(Reading, frozen=True):
    data_type: Name


class OwnedResult(Reading, frozen=True):
    handle: str


class BorrowedResult(Reading, frozen=True):
    """Nothing for null, else another reference to the handle that `owner` keeps."""

    handle: str
    owner: Name


class ReturnedResult(Reading, frozen=True):
    """What the C function itself returned."""

    type: Type | None  # None for a static string.


Result: TypeAlias = (
    ValueResult | AddressResult | ArrayResult | TextResult
    | ElementResult | OwnedResult | BorrowedResult | ReturnedResult
)  # fmt: skip
