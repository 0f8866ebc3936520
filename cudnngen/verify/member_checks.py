"""What C says of bit-fields and initialisers. A record is one little-endian number."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from cudnngen.verify.driver_protocol import Answer
from cudnngen.verify.sample_values import Samples
from cudnngen.verify.type_shapes import Member, Shape


class Write(NamedTuple):
    """A record's bytes before and after C gives one of its members a value."""

    before: bytes
    value: bytes
    after: bytes


def number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def ones(start: int, width: int) -> int:
    return (1 << width) - 1 << start


def writes(record: Shape, member: Member) -> Iterator[Write]:
    """Two, with opposite bits around the member, and within it if a bit-field."""
    (start, width), shape = member.span, member.shape
    around = Random(member.name).getrandbits(8 * record.size)
    sample = number(Samples(str(member.name)).of(shape))
    for flip in (0, -1):
        bits = (sample ^ flip if member.bits else sample) & ones(0, width)
        is_negative = member.bits and shape.signed and bits >> width - 1
        value = (bits - (1 << width) if is_negative else bits) & ones(0, 8 * shape.size)
        others = (around ^ flip) & ones(0, 8 * record.size) & ~ones(start, width)
        before, after = (
            others | ~bits << start & ones(start, width),
            others | bits << start,
        )
        yield Write(
            before.to_bytes(record.size, "little"),
            value.to_bytes(shape.size, "little"),
            after.to_bytes(record.size, "little"),
        )


def used_bits(shape: Shape) -> int:
    """The bits of a value that are not padding."""
    used = 0
    if shape.kind == "record":
        for each in shape.members:
            start, width = each.span
            used |= ones(start, width) if each.bits else used_bits(each.shape) << start
    elif shape.kind == "array":
        element = shape.parts[0]
        one = used_bits(element)
        for index in range(shape.length or 0):
            used |= one << 8 * index * element.size
    else:
        used = ones(0, 8 * shape.size)
    return used


def differences(
    record: Shape, expected: bytes, found: bytes, ignored: int = 0
) -> Iterator[str]:
    """The names of the members that differ."""
    if len(found) != len(expected):
        yield "size"
        return
    differing = (number(expected) ^ number(found)) & used_bits(record) & ~ignored
    yield from (str(e.name) for e in record.reachable() if differing & ones(*e.span))


def same_write(record: Shape, write: Write, answer: Answer) -> Iterator[str]:
    found = bytes.fromhex(answer.value[1:])
    if wrong := list(differences(record, write.after, found)):
        yield f"after a write to it, these are not as in C: {', '.join(wrong)}"


def same_initial(
    record: Shape, data: bytes, strings: Mapping[int, bytes], answer: Answer
) -> Iterator[str]:
    """`strings` are by the offset of their pointers, whose addresses may differ."""
    found, *texts = (bytes.fromhex(each[1:]) for each in answer.value.split())
    pointers = sum(ones(8 * offset, 64) for offset in strings)
    for name in differences(record, data, found, pointers):
        yield f"its {name} is not as in C"
    for expected, text in zip(strings.values(), texts, strict=True):
        if text != expected:
            yield f"it holds {text!r}, and in C {expected!r}"
