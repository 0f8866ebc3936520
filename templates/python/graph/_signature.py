"""What a plan is run with, and how that is stored beside the library's own JSON."""

from __future__ import annotations

import json
from itertools import accumulate
from typing import Any, NamedTuple

from ..checked import _values
from ..checked._library import _ENCODINGS
from ._tensor import Tensor
from ._terms import DataType

KEY, FORMAT = "cudnngen", "1"
SCRATCH_ALIGNMENT = 256


class Scalar(NamedTuple):
    tensor: Tensor
    value: float

    def encoded(self) -> Any:
        """Host memory that holds it."""
        encoding = _ENCODINGS.get(self.tensor.dtype)
        if encoding is None or encoding[0] not in "iu":
            return _values.element(self.value, encoding, "a scalar")
        if not self.value.is_integer():
            raise ValueError(f"a scalar is {self.value}, and must be a whole number")
        return _values.element(int(self.value), encoding, "a scalar")


class Signature(NamedTuple):
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]
    scalars: tuple[Scalar, ...]
    scratches: tuple[Tensor, ...]

    def workspace_offsets(self) -> list[int]:
        """Where each scratch tensor starts, and then the engine's own workspace."""
        sizes = (e.nbytes + -e.nbytes % SCRATCH_ALIGNMENT for e in self.scratches)
        return list(accumulate(sizes, initial=0))


def joined(signature: Signature, plan: str) -> str:
    """The library's JSON object, with the signature as its first key."""
    entries = [
        FORMAT,
        *(entry("in", each) for each in signature.inputs),
        *(entry("out", each) for each in signature.outputs),
        *(f"{entry('value', e.tensor)}:{e.value!r}" for e in signature.scalars),
        *(entry("scratch", each) for each in signature.scratches),
    ]
    return f'{{"{KEY}":"{";".join(entries)}",{plan.lstrip().removeprefix("{")}'


def entry(role: str, tensor: Tensor) -> str:
    shape, strides = (",".join(map(str, e)) for e in (tensor.shape, tensor.strides))
    return f"{role}:{tensor.uid}:{tensor.dtype}:{tensor.alignment}:{shape}:{strides}"


def split(text: str | bytes) -> tuple[Signature, str]:
    """The reverse of `joined`."""
    plan = json_object(text, "a plan")
    stored = plan.pop(KEY, None)
    if not isinstance(stored, str):
        raise ValueError(f'this is not a saved plan: it has no "{KEY}" entry')
    version, *entries = stored.split(";")
    if version != FORMAT:
        raise ValueError(f"this plan has format {version}, and needs newer bindings")
    owner = object()
    roles: dict[str, list[Any]] = {"in": [], "out": [], "value": [], "scratch": []}
    uids: set[int] = set()
    for each in entries:
        role, *fields = each.split(":")
        try:
            value = float(fields.pop()) if role == "value" else None
            tensor = tensor_of(fields, owner)
            if tensor.uid in uids:
                raise ValueError
            uids.add(tensor.uid)
            roles[role].append(tensor if value is None else Scalar(tensor, value))
        except (LookupError, ValueError):
            raise ValueError(f"this plan has a damaged entry: {each!r}") from None
    if not roles["out"]:
        raise ValueError("this plan is damaged: it has no outputs")
    inputs, outputs, scalars, scratches = map(tuple, roles.values())
    return Signature(inputs, outputs, scalars, scratches), json.dumps(plan)


def tensor_of(fields: list[str], owner: object) -> Tensor:
    (uid,), (dtype,), (alignment,), shape, strides = (
        tuple(map(int, each.split(","))) for each in fields
    )
    if len(shape) != len(strides) or min(alignment, *shape, *strides) < 1:
        raise ValueError
    return Tensor(uid, shape, strides, DataType(dtype), alignment, owner)


def json_object(text: str | bytes, what: str) -> dict[str, Any]:
    try:
        found = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
    except ValueError as error:
        raise ValueError(f"this is not the JSON of {what}: {error}") from None
    if not isinstance(found, dict):
        raise ValueError(f"this is not the JSON of {what}: it is not an object")
    return found
