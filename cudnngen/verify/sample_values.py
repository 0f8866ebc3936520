"""Values to pass through the bindings, and how to compare what arrives."""

import struct
import sys
from collections.abc import Iterator
from random import Random

from cudnngen.verify.type_shapes import Shape


def scalars(shape: Shape, offset: int = 0) -> Iterator[tuple[int, Shape]]:
    """Each number and pointer that a value holds. The rest is padding."""
    if shape.kind == "record":
        for member in shape.members:
            yield from scalars(member.shape, offset + member.offset)
    elif shape.kind == "array":
        element = shape.parts[0]
        for index in range(shape.length or 0):
            yield from scalars(element, offset + index * element.size)
    else:
        yield offset, shape


class Samples:
    """Values that differ from each other and need every bit of their type."""

    def __init__(self, seed: str, round_: int = 0) -> None:
        random = self.random = Random(seed)
        self.lowest_bytes = random.sample(range(128), 128)
        self.round = round_
        self.count = self.flags = 0

    def of(self, shape: Shape) -> bytes:
        data = bytearray(shape.size)
        for offset, each in scalars(shape):
            data[offset : offset + each.size] = self.scalar(each)
        return bytes(data)

    def scalar(self, shape: Shape) -> bytes:
        if shape.kind == "bool":
            # A bool has too few values to be unique, so each flag sends one bit of its
            # own number in each round.
            self.flags += 1
            return bytes([self.flags >> self.round & 1])
        if not shape.size:
            return b""
        self.count += 1
        # No byte is 0x7f or 0xff, so that no float is a NaN, even in a union.
        data = [self.random.randrange(0x81, 0xF0) for _ in range(shape.size)]
        data[0] = self.lowest_bytes[self.count % 128] | 0x80
        if shape.kind == "pointer" or (shape.enumerators and shape.signed is None):
            data[-1] &= 0x7F
        return bytes(data if sys.byteorder == "little" else reversed(data))


def rounds(parameters: list[Shape]) -> int:
    flags = sum(each.kind == "bool" for p in parameters for _, each in scalars(p))
    return max(flags.bit_length(), 1)


def meaning(data: bytes, shape: Shape, signed: bool | None = None) -> str:
    """A value as text. Two texts are equal exactly when their values are."""
    match shape.kind:
        case "float" if len(data) in (4, 8):
            return repr(struct.unpack("f" if len(data) == 4 else "d", data)[0])
        case "pointer":
            return hex(int.from_bytes(data, sys.byteorder))
        case "record" if len(data) == shape.size:
            held = (data[at : at + each.size].hex() for at, each in scalars(shape))
            return f"{{{' '.join(held)}}}"
    signed = shape.signed if signed is None else signed
    return str(int.from_bytes(data, sys.byteorder, signed=bool(signed)))
