"""C types as ctypes types, and as annotations."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Literal

from cudnngen import ir
from cudnngen.targets.python.ctypes_limits import passes_as_words

CTYPES: Mapping[ir.PrimitiveName, str] = {
    "void": "None",
    "bool": "_c.c_bool",
    "char": "_rt.c_plain_char",
    "signed char": "_c.c_byte",
    "unsigned char": "_c.c_ubyte",
    "short": "_c.c_short",
    "unsigned short": "_c.c_ushort",
    "int": "_c.c_int",
    "unsigned int": "_c.c_uint",
    "long": "_c.c_long",
    "unsigned long": "_c.c_ulong",
    "long long": "_c.c_longlong",
    "unsigned long long": "_c.c_ulonglong",
    "float": "_c.c_float",
    "double": "_c.c_double",
    "size_t": "_c.c_size_t",
    "ssize_t": "_c.c_ssize_t",
    "ptrdiff_t": "_c.c_ssize_t",
    "intptr_t": "_c.c_ssize_t",
    "uintptr_t": "_c.c_size_t",
    "int8_t": "_c.c_int8",
    "uint8_t": "_c.c_uint8",
    "int16_t": "_c.c_int16",
    "uint16_t": "_c.c_uint16",
    "int32_t": "_c.c_int32",
    "uint32_t": "_c.c_uint32",
    "int64_t": "_c.c_int64",
    "uint64_t": "_c.c_uint64",
}
ADDRESS, STRING, CHARACTER = "_c.c_void_p", "_c.c_char_p", "_c.c_char"
BYTES = ("signed char", "unsigned char", "int8_t", "uint8_t")


class Types:
    """`names` gives the Python name of each C name."""

    def __init__(self, api: ir.Api, names: Mapping[str, str]) -> None:
        self.api = api
        self.names = names
        # C lets two typedefs of one pointer type mix, so they share the first's class.
        self.handle_of: dict[str, str] = {}  # By the name of the opaque struct.
        # The typedefs that become classes: callbacks and handles.
        self.classes = {each.name for each in api.typedefs if each.signature}
        for typedef in filter(api.is_handle, api.typedefs):
            assert isinstance(typedef.type, ir.Pointer)
            opaque = api.definition(typedef.type.to)
            if opaque is None or opaque.name not in self.handle_of:
                self.handle_of[(opaque or typedef).name] = typedef.name
                self.classes.add(typedef.name)
        self.reduced: dict[str, ir.Type] = {}  # What each other typedef stands for.
        for typedef in api.typedefs:  # Each comes after those that it uses.
            if typedef.name not in self.classes:
                self.reduced[typedef.name] = self.reduce(typedef.type)
        self.ctype = cache(self.uncached_ctype)

    def reduce(self, type_: ir.Type) -> ir.Type:
        """Follow typedefs as far as the first that has a class of its own."""
        if isinstance(type_, ir.Named) and (meant := self.reduced.get(type_.name)):
            return ir.with_const(meant, True) if type_.const else meant
        if isinstance(type_, ir.Pointer):
            opaque = self.api.definition(type_.to)
            if isinstance(opaque, ir.Opaque) and opaque.name in self.handle_of:
                return ir.Named(self.handle_of[opaque.name])
        return type_

    def enum(self, type_: ir.Type) -> ir.Enum | None:
        definition = self.api.definition(type_)
        return definition if isinstance(definition, ir.Enum) else None

    def plain_pointer(self, type_: ir.Type) -> Literal["address", "string"] | None:
        """Which of ctypes' two ready-made pointer types this is, if either."""
        if isinstance(pointer := self.reduce(type_), ir.Pointer):
            match self.reduce(pointer.to):
                case ir.Primitive(name="void"):
                    return "address"
                case ir.Primitive(name="char", const=True):
                    return "string"
        return None

    def const_bytes(self, type_: ir.Type) -> ir.Primitive | None:
        """What it points to, if that is bytes that C only reads, and no string."""
        if isinstance(pointer := self.reduce(type_), ir.Pointer):
            match self.reduce(pointer.to):
                case ir.Primitive(name=name, const=True) as byte if name in BYTES:
                    return byte
        return None

    def flexible_element(self, type_: ir.Type) -> ir.Type | None:
        array = self.api.resolve(type_)
        return array.of if isinstance(array, ir.Array) and not array.length else None

    def is_char(self, type_: ir.Type) -> bool:
        number = enum.underlying if (enum := self.enum(type_)) else self.reduce(type_)
        return isinstance(number, ir.Primitive) and number.name == "char"

    def uncached_ctype(self, type_: ir.Type) -> str:
        """An expression for the ctypes type."""
        if enum := self.enum(type_):
            return CTYPES[enum.underlying.name]
        match self.reduce(type_):
            case ir.Primitive(name=name):
                return CTYPES[name]
            case ir.Named(name=name):
                return self.names[name]
            case ir.Array(of=element, length=length):
                return f"{self.element(element)} * {length}"
            case ir.Pointer(to=target):
                if plain := self.plain_pointer(type_):
                    return ADDRESS if plain == "address" else STRING
                return f"_c.POINTER({self.element(target)})"
        raise AssertionError(f"a function type outside a typedef: {type_}")

    def passed(self, type_: ir.Type) -> str:
        """The ctypes type of a function's parameter or result."""
        ctype = self.ctype(type_)
        return f"_rt.as_words({ctype})" if passes_as_words(self.api, type_) else ctype

    def element(self, type_: ir.Type) -> str:
        """In an array or behind a pointer, `char` is text and not a number."""
        return CHARACTER if self.is_char(type_) else self.ctype(type_)

    def ctype_annotation(self, type_: ir.Type) -> str:
        """The ctypes type, as a type checker writes it."""
        match self.reduce(type_):
            case ir.Array(of=element):
                return f"_t.Array[{self.ctype_annotation(element)}]"
            case ir.Pointer(to=target) if not self.plain_pointer(type_):
                return f"_t.Pointer[{self.ctype_annotation(target)}]"
        return self.element(type_)

    def received(self, type_: ir.Type) -> str:
        """The annotation of a result or of a field."""
        match self.reduce(type_):
            case ir.Primitive(name="void"):
                return "None"
            case ir.Primitive(name="bool"):
                return "bool"
            case ir.Primitive() as number:
                return "float" if number.is_float else "int"
            case ir.Named(name=name):
                return self.names[name]
            case ir.Array(of=element, length=length) if length and self.is_char(
                element
            ):
                return "_t.Bytes"
            case ir.Pointer() if plain := self.plain_pointer(type_):
                return "int | None" if plain == "address" else "_t.MaybeBytes"
        return self.ctype_annotation(type_)

    def accepted(self, type_: ir.Type) -> str:
        """The annotation of a parameter."""
        match self.reduce(type_):
            case ir.Named(name=name) if name in self.classes:
                return " | ".join(
                    [*map(self.names.__getitem__, self.alike(name)), "None"]
                )
            case ir.Pointer(to=target):
                match self.plain_pointer(type_):
                    case "address":
                        return "_t.ConstAddress" if target.const else "_t.Address"
                    case "string":
                        return "_t.String"
                reference = f"_t.Ref[{self.ctype_annotation(target)}]"
                return (
                    f"{reference} | _t.Bytes" if self.const_bytes(type_) else reference
                )
        return self.received(type_)

    def alike(self, name: str) -> list[str]:
        """A class, and the header's other callback types that have its signature."""
        others = self.callbacks.get(self.callback_key(name), [])
        return list(dict.fromkeys([name, *others]))

    def callback_key(self, name: str) -> tuple[str, ...]:
        typedef = self.api.by_name[name]
        signature = isinstance(typedef, ir.Typedef) and typedef.signature
        if not signature:
            return ()
        types = signature.returns, *(each.type for each in signature.parameters)
        return tuple(map(self.ctype, types))

    @cached_property
    def callbacks(self) -> dict[tuple[str, ...], list[str]]:
        """By signature, the callback types that the header itself names."""
        found: dict[tuple[str, ...], list[str]] = {}
        for each in self.api.typedefs:
            if each.signature and each.spelling != "":
                found.setdefault(self.callback_key(each.name), []).append(each.name)
        return found
