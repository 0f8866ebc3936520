"""What a checked call returns. Each result reads the variable of its own name."""

from typing import TypeAlias

from msgspec import Struct

from cudnngen.ir import Type
from cudnngen.plans.steps import Amount
from cudnngen.roles import Name


class ValueResult(Struct, frozen=True):
    """What `Allocate` made room for: a number, enum, struct or foreign handle."""

    name: Name
    type: Type


class AddressResult(Struct, frozen=True):
    name: Name
    within: Name | None


class ArrayResult(Struct, frozen=True):
    """`capacity` elements, or as many as `returned` says if that is fewer."""

    name: Name
    element: Type
    capacity: Amount
    returned: Name | None


class TextResult(Struct, frozen=True):
    """What `AllocateText` made room for, up to its first NUL."""

    name: Name


class ElementResult(Struct, frozen=True):
    name: Name
    data_type: Name


class OwnedResult(Struct, frozen=True):
    name: Name
    handle: str


class BorrowedResult(Struct, frozen=True):
    """Nothing for null, else another reference to the handle that `owner` keeps."""

    name: Name
    handle: str
    owner: Name


class ReturnedResult(Struct, frozen=True):
    """What the C function itself returned."""

    name: Name
    type: Type | None  # None for a static string.


Result: TypeAlias = (
    ValueResult | AddressResult | ArrayResult | TextResult
    | ElementResult | OwnedResult | BorrowedResult | ReturnedResult
)  # fmt: skip
