"""C types in Rust, and the attributes of a struct or union."""

from typing import assert_never

from cudnngen import ir
from cudnngen.targets.layout import Brackets
from cudnngen.targets.rust.names import Names

PRIMITIVES: dict[ir.PrimitiveName, str] = {
    "void": "c_void",
    "bool": "bool",
    "char": "c_char",
    "signed char": "c_schar",
    "unsigned char": "c_uchar",
    "short": "c_short",
    "unsigned short": "c_ushort",
    "int": "c_int",
    "unsigned int": "c_uint",
    "long": "c_long",
    "unsigned long": "c_ulong",
    "long long": "c_longlong",
    "unsigned long long": "c_ulonglong",
    "float": "f32",
    "double": "f64",
    "size_t": "usize",
    "ssize_t": "isize",
    "ptrdiff_t": "isize",
    "intptr_t": "isize",
    "uintptr_t": "usize",
    "int8_t": "i8",
    "uint8_t": "u8",
    "int16_t": "i16",
    "uint16_t": "u16",
    "int32_t": "i32",
    "uint32_t": "u32",
    "int64_t": "i64",
    "uint64_t": "u64",
}


def rust_type(names: Names, type_: ir.Type) -> str:
    """The type, for a module that imports `core::ffi::*`."""
    match type_:
        case ir.Primitive(name=name):
            return names.core(PRIMITIVES[name])
        case ir.Named(name=name):
            return names.item(name)
        case ir.Pointer(to=ir.FunctionType() as signature):  # C callbacks may be null.
            return f"{names.core('Option')}<{rust_type(names, signature)}>"
        case ir.Pointer(to=target):
            const = names.api.resolve(target).const
            return f"*{'const' if const else 'mut'} {rust_type(names, target)}"
        case ir.Array(of=element, length=length):
            return f"[{rust_type(names, element)}; {length}]"
        case ir.FunctionType():
            return str(function_pointer(names, type_))
    assert_never(type_)


def function_pointer(names: Names, signature: ir.FunctionType) -> Brackets:
    closing = f"){arrow(names, signature.returns)}"
    return Brackets('unsafe extern "C" fn(', parameter_list(names, signature), closing)


def parameter_list(names: Names, signature: ir.FunctionType) -> list[str]:
    """`name: type` for each parameter."""
    spelled = names.parameters(signature.parameters)
    return [
        f"{spelled[each.name]}: {rust_type(names, each.type)}"
        for each in signature.parameters
    ]


def arrow(names: Names, returns: ir.Type) -> str:
    """What follows a parameter list: ` -> type`, or nothing for `void`."""
    match names.api.resolve(returns):
        case ir.Primitive(name="void"):
            return ""
    return f" -> {rust_type(names, returns)}"


def representation(record: ir.Record) -> str:
    if record.pack:
        return "C, packed" if record.pack == 1 else f"C, packed({record.pack})"
    if record.aligned or not record.fields:
        return f"C, align({record.align})"
    return "C"


def is_union(record: ir.Record) -> bool:
    return record.union and bool(record.fields)


def derives(api: ir.Api, record: ir.Record) -> str:
    if is_union(record):
        return "Clone, Copy"
    return f"Clone, Copy, Debug{', PartialEq' if is_comparable(api, record) else ''}"


def is_comparable(api: ir.Api, record: ir.Record) -> bool:
    """Unions, callbacks and raw storage have no meaningful `==`."""
    for type_ in api.held_by_value(ir.Named(record.name)):
        match api.definition(type_) or type_:
            case ir.Record(union=True) | ir.Record(fields=()):
                return False
            case ir.Pointer(to=ir.FunctionType()):
                return False
    return True


def layout_condition(api: ir.Api, record: ir.Record) -> str | None:
    """The `cfg` under which the layout holds: 64-bit Windows has a smaller `long`."""
    holds_long = any(
        isinstance(type_, ir.Primitive) and type_.name in ("long", "unsigned long")
        for type_ in api.held_by_value(ir.Named(record.name))
    )
    if not holds_long or api.platform.pointer_size != 8:
        return None
    return "not(windows)" if api.platform.long_size == 8 else "windows"
