"""What a struct or union needs besides its fields."""

from cudnngen.ir import Api, FunctionType, Named, Pointer, Primitive, Record


def representation(record: Record) -> str:
    if record.pack:
        return "C, packed" if record.pack == 1 else f"C, packed({record.pack})"
    if record.aligned or not record.fields:
        return f"C, align({record.align})"
    return "C"


def is_union(record: Record) -> bool:
    return record.union and bool(record.fields)


def derives(api: Api, record: Record) -> str:
    if is_union(record):
        return "Clone, Copy"
    return f"Clone, Copy, Debug{', PartialEq' if is_comparable(api, record) else ''}"


def is_comparable(api: Api, record: Record) -> bool:
    """Unions, callbacks and raw storage have no meaningful `==`."""
    for type_ in api.held_by_value(Named(record.name)):
        match api.definition(type_) or type_:
            case Record(union=True) | Record(fields=()) | Pointer(to=FunctionType()):
                return False
    return True


def layout_condition(api: Api, record: Record) -> str | None:
    """The `cfg` under which the layout holds: 64-bit Windows has a smaller `long`."""
    holds_long = any(
        isinstance(type_, Primitive) and type_.name in ("long", "unsigned long")
        for type_ in api.held_by_value(Named(record.name))
    )
    if not holds_long or api.platform.pointer_size != 8:
        return None
    return "not(windows)" if api.platform.long_size == 8 else "windows"
