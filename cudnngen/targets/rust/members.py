"""Stored fields and initialiser macros in Rust.

A record that is storage dereferences to a view, which has its ordinary fields. A
bit-field or a misaligned field, to which Rust can have no reference, gets two methods.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cudnngen import ir
from cudnngen.targets.api_queries import Store, stores
from cudnngen.targets.naming import escape_names
from cudnngen.targets.rust.const_expressions import NO_FUNCTION, constant, place_within
from cudnngen.targets.rust.names import Names
from cudnngen.targets.rust.type_spelling import rust_type

TRAIT_METHODS = ("clone", "default", "fmt", "deref", "deref_mut")


class Accessor(NamedTuple):
    field: ir.Field
    getter: str
    setter: str
    read: str  # An expression of `self`.
    write: str  # A statement of `self` and `__value`.


def alignment(api: ir.Api, type_: ir.Type) -> int:
    """At least what Rust aligns the type to."""
    match api.definition(type_) or api.resolve(type_):
        case ir.Record(align=align):
            return align
        case ir.Array(of=element):
            return alignment(api, element)
    return api.size_of(type_)


def has_methods(api: ir.Api, record: ir.Record, field: ir.Field) -> bool:
    needed = alignment(api, field.type)
    is_misaligned = field.offset % needed or needed > record.align
    return not record.fields and bool(field.bits or is_misaligned)


def view(api: ir.Api, record: ir.Record) -> list[ir.Field | range]:
    """The fields of a record's view, and the bytes between them. It may have none."""
    parts: list[ir.Field | range] = []
    end = 0
    for field in record.stored_fields:
        if not has_methods(api, record, field):
            parts += [range(end, field.offset), field]
            end = 0 if record.union else field.offset + api.size_of(field.type)
    return [each for each in (*parts, range(end, record.size)) if each and parts]


def accessors(names: Names, record: ir.Record) -> list[Accessor]:
    fields = [e for e in record.stored_fields if has_methods(names.api, record, e)]
    getters = names.fields(record)
    getters = escape_names([getters[each.name] for each in fields], TRAIT_METHODS)
    taken = set(getters.values())
    setters = escape_names((f"set_{each.name}" for each in fields), taken)
    return [
        Accessor(field, getter, setter, *access(names, field))
        for field, getter, setter in zip(
            fields, getters.values(), setters.values(), strict=True
        )
    ]


def access(names: Names, field: ir.Field) -> tuple[str, str]:
    if not (bits := field.bits):
        place = f"self.bytes, {field.offset}"
        return f"__read(&{place})", f"__write(&mut {place}, __value)"
    place = f"self.bytes, {8 * field.offset + bits.start}, {bits.width}"
    enum = names.api.definition(field.type)
    number = (
        enum.underlying if isinstance(enum, ir.Enum) else names.api.resolve(field.type)
    )
    is_flag = isinstance(number, ir.Primitive) and number.name == "bool"
    read = (
        f"__bits(&{place}, {str(bits.signed).lower()}) {'!= 0' if is_flag else 'as _'}"
    )
    if enum:
        return (
            f"{names.item(enum.name)}({read})",
            f"__set_bits(&mut {place}, __value.0 as _)",
        )
    return read, f"__set_bits(&mut {place}, __value as _)"


def storage_around(api: ir.Api, record: ir.Record, path: ir.MemberPath) -> int | None:
    """How many steps of a path lead to the outermost storage on it, if there is any."""
    for depth in range(len(path)):
        holder = api.definition(api.place_of(record, path[:depth])[0])
        if isinstance(holder, ir.Record) and not holder.fields:
            return depth
    return None


def assignments(names: Names, initializer: ir.Initializer) -> Iterator[str]:
    """The statements that turn `__value`, all zeros, into the macro's value."""
    api, record = names.api, names.api.record_of(initializer)
    for each, store in zip(initializer.values, stores(api, initializer), strict=True):
        depth = storage_around(api, record, each.path)
        place = f"__value{place_within(names, record, each.path[:depth])}"
        if depth is not None:  # A constant can use neither a view nor a method.
            _, offset = api.place_of(record, each.path[:depth])
            for index, byte in bytes_of(store):
                target = f"{place}.bytes[{index - offset}]"
                yield f"{target} |= {byte:#04x}; // {store.member}"
        else:
            type_, _ = api.place_of(record, each.path)
            _, value = constant(names, type_, each.value)
            if isinstance(each.value, bytes):
                value += f".as_ptr() as {rust_type(names, type_)}"
            yield f"{place} = {value};"


def bytes_of(store: Store) -> Iterator[tuple[int, int]]:
    """The index and the value of each byte in which a number sets any bit."""
    assert isinstance(store.value, int)
    bits = store.value % (1 << store.width) << store.start % 8
    placed = enumerate(bits.to_bytes(9, "little"), store.start // 8)
    return ((index, byte) for index, byte in placed if byte)


def inexpressible(api: ir.Api) -> Iterator[tuple[str, str]]:
    """The initialisers that cannot be Rust constants, each with the reason."""
    for initializer in api.initializers:
        name, record = initializer.name, api.record_of(initializer)
        for each in initializer.values:
            is_stored = storage_around(api, record, each.path) is not None
            match api.resolve(api.place_of(record, each.path)[0]):
                case _ if is_stored and isinstance(each.value, bytes):
                    yield name, "a constant in Rust cannot keep a string in storage"
                case ir.Pointer(to=ir.FunctionType()):
                    yield name, NO_FUNCTION


def platform_condition(api: ir.Api) -> str:
    """The `cfg` of the platforms whose compilers place stored fields as the IR does."""
    width = api.platform.pointer_size
    conditions = ['target_endian = "little"', f'target_pointer_width = "{8 * width}"']
    if width == 8:
        conditions.append("not(windows)" if api.platform.long_size == 8 else "windows")
    return f"all({', '.join(conditions)})"
