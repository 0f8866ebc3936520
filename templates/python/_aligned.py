"""Structs that are aligned to more bytes than ctypes can align to."""

from __future__ import annotations

import ctypes

from ._runtime import GAP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ARRAYS: dict[tuple[type, int], type] = {}


def allocate(cls: Any, *_: object, **__: object) -> Any:
    room = (ctypes.c_ubyte * (ctypes.sizeof(cls) + cls._aligned_to_))()
    return cls.from_buffer(room, -ctypes.addressof(room) % cls._aligned_to_)


class Aligned:
    """Part of a metaclass, for allocating as a copy and in an array."""

    def __mul__(cls: Any, length: int) -> Any:
        if (cls, length) not in ARRAYS:
            members = {"__new__": allocate, "_aligned_to_": cls._aligned_to_}
            members |= {"_type_": cls, "_length_": length}
            name = f"{cls.__name__}_Array_{length}"
            ARRAYS[cls, length] = ArrayType(name, (ctypes.Array,), members)
        return ARRAYS[cls, length]

    __rmul__ = __mul__

    def from_buffer_copy(cls: Any, source: Any, offset: int = 0) -> Any:
        size, made = ctypes.sizeof(cls), cls()
        data = (ctypes.c_ubyte * size).from_buffer_copy(source, offset)
        ctypes.memmove(ctypes.addressof(made), data, size)
        return made


class Record:
    __new__ = allocate

    def __init__(self: Any, *values: object, **named: object) -> None:
        names = [name for name, _ in self._fields_ if not name.startswith(GAP)]
        if len(values) > len(names):
            raise TypeError("too many initializers")
        for name, value in (*zip(names, values, strict=False), *named.items()):
            setattr(self, name, value)


if TYPE_CHECKING:
    Structure = ctypes.Structure
    Union = ctypes.Union
    ArrayType = type
else:
    # ctypes' own methods come last, so that ours replace them.
    class ArrayType(Aligned, type(ctypes.Array)): ...

    class StructureType(Aligned, type(ctypes.Structure)): ...

    class UnionType(Aligned, type(ctypes.Union)): ...

    class Structure(Record, ctypes.Structure, metaclass=StructureType): ...

    class Union(Record, ctypes.Union, metaclass=UnionType): ...


def set_fields(record: Any, fields: list[tuple[str, Any]]) -> None:
    """Set `_fields_`, with the gaps that C leaves and ctypes would not."""
    is_union = issubclass(record, ctypes.Union)
    padded, end = [], 0
    for name, ctype in fields:
        step = getattr(ctype, "_aligned_to_", 0) or ctypes.alignment(ctype)
        if not is_union and end % step:
            padded.append((f"{GAP}{end}", ctypes.c_ubyte * (-end % step)))
            end += -end % step
        padded.append((name, ctype))
        end = max(end, ctypes.sizeof(ctype) + (0 if is_union else end))
    tail = -end % record._aligned_to_ + (end if is_union else 0)
    record._fields_ = [*padded, (GAP, ctypes.c_ubyte * tail)]
