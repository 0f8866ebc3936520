"""Whether a record's layout is one that every target can state exactly."""

from typing import NamedTuple

PACKINGS = (None, 1, 2, 4, 8)


class Slot(NamedTuple):
    """A field's offset, and the size and natural alignment of its type."""

    offset: int
    size: int
    align: int


class Rule(NamedTuple):
    pack: int | None
    aligned: bool


def find_rule(slots: list[Slot], size: int, align: int, union: bool) -> Rule | None:
    """The packing and alignment that reproduce what the compiler did, if any do."""
    for pack in PACKINGS:
        end, widest = 0, 1
        for slot in slots:
            step = min(slot.align, pack or slot.align)
            offset = 0 if union else round_up(end, step)
            if offset != slot.offset:
                break
            end, widest = max(end, offset + slot.size), max(widest, step)
        else:
            fits = align == widest or (align > widest and pack is None)
            if fits and size == round_up(end, align):
                return Rule(pack, aligned=align > widest)
    return None


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step
