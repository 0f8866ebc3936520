"""What the templates of the raw module need to know, beyond what the IR says."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal, NamedTuple

from cudnngen import ir
from cudnngen.targets import api_queries
from cudnngen.targets.bindings import Bindings
from cudnngen.targets.layout import Code, call
from cudnngen.targets.python import names as naming
from cudnngen.targets.python.ctypes_limits import MAX_ALIGNMENT
from cudnngen.targets.python.ctypes_spelling import ADDRESS, CTYPES, Types
from cudnngen.targets.python.macro_bodies import python_expression
from cudnngen.targets.python.members import Members, is_over_aligned
from cudnngen.targets.python.syntax import literal, string_literal

SUPPORT = {
    "load": "_library.load",
    "is_available": "_library.is_available",
    "LibraryError": "_loader.LibraryError",
    "MissingFunctionError": "_loader.MissingFunctionError",
}
PLATFORMS = ir.Platform(long_size=4, char_signed=False), ir.Platform()


class Spelled(NamedTuple):
    """One C type, for ctypes and for a type checker."""

    ctype: str
    annotation: str


ANY_ADDRESS = Spelled(ADDRESS, "int | None")


class Signature(NamedTuple):
    names: dict[str, str]  # The Python name of each parameter, by its C name.
    parameters: dict[str, Spelled]  # By Python name.
    result: Spelled
    returns: Literal["nothing", "enum", "value"]

    @property
    def ctypes(self) -> list[str]:
        return [each.ctype for each in (self.result, *self.parameters.values())]


class Module:
    def __init__(self, bindings: Bindings) -> None:
        api = self.api = bindings.api
        self.profile = bindings.profile
        self.names = naming.module_names(api)
        self.types = Types(api, self.names)
        # A few types recur throughout an API.
        self.plain_parameter = cache(self.uncached_parameter)
        self.support = {k: v for k, v in SUPPORT.items() if k not in api.names}
        self.imports: dict[str, list[str]] = {}  # Names, by the package that has them.
        self.enums: list[ir.Enum] = []
        self.opaques: list[ir.Opaque] = []
        self.handles: list[ir.Typedef] = []
        self.definitions: list[ir.Record | ir.Typedef] = []  # In the header's order.
        for each in api.types:
            if used := bindings.provider(each):
                members = each.enumerators if isinstance(each, ir.Enum) else ()
                names = self.imports.setdefault(naming.package_name(used.name), [])
                names += [self.names[item.name] for item in (each, *members)]
            elif isinstance(each, ir.Enum):
                self.enums.append(each)
            elif isinstance(each, ir.Opaque):
                self.opaques.append(each)
            elif isinstance(each, ir.Typedef) and self.is_handle_class(each):
                self.handles.append(each)
            else:
                self.definitions.append(each)
        self.records = [e for e in self.definitions if isinstance(e, ir.Record)]
        self.rare = Members(self.types, self.records)

    def uncached_parameter(self, type_: ir.Type) -> Spelled:
        types = self.types
        if byte := types.const_bytes(type_):
            ctype = f"_rt.const_bytes({types.ctype(byte)})"
            return Spelled(ctype, types.accepted(type_))
        return Spelled(types.passed(type_), types.accepted(type_))

    def is_handle_class(self, typedef: ir.Typedef) -> bool:
        return typedef.name in self.types.classes and not typedef.signature

    def members(self, enum: ir.Enum) -> list[tuple[ir.Enumerator, str]]:
        """Each enumerator, with its name inside the class."""
        attributes = naming.member_attributes(enum)
        return [(each, attributes[each.name]) for each in enum.enumerators]

    def settings(self, record: ir.Record) -> Iterator[tuple[str, str]]:
        """The class attributes that tell ctypes how to lay a record out."""
        if record.pack:
            yield from [("_layout_", '"ms"'), ("_pack_", str(record.pack))]
        if is_over_aligned(record):
            yield "_aligned_to_", str(record.align)
        elif record.aligned or not record.fields:
            yield "_align_", str(record.align)
        names = naming.field_names(record)
        if anonymous := [names[each.name] for each in record.fields if each.anonymous]:
            yield "_anonymous_", f"[{', '.join(map(string_literal, anonymous))}]"

    def attributes(self, record: ir.Record) -> list[naming.Attribute]:
        return list(naming.attributes(self.api, record))

    def fields(self, record: ir.Record) -> Iterator[tuple[str, str]]:
        """The name and the ctypes type of each entry of `_fields_`."""
        names = naming.field_names(record)
        yield from ((names[f.name], self.types.ctype(f.type)) for f in record.fields)
        if not record.fields:
            yield "storage", f"_c.c_ubyte * {record.size}"
        if 1 < record.align <= MAX_ALIGNMENT and (record.aligned or not record.fields):
            yield "_alignment_", f"_rt.aligned_to({record.align})"

    def defaults(self, record: ir.Record) -> Iterator[tuple[str, list[Code]]]:
        """Each member that has a default, with its offset, type and value."""
        for each in api_queries.default_values(self.api, record):
            is_pointer = isinstance(self.api.resolve(each.type), ir.Pointer)
            is_address = is_pointer and isinstance(each.value, int)
            ctype = ADDRESS if is_address else self.types.ctype(each.type)
            name = each.enumerator and self.names[each.enumerator]
            yield each.member, [str(each.offset), ctype, name or literal(each.value)]

    def alias(self, typedef: ir.Typedef) -> Code:
        types, type_ = self.types, typedef.type
        match types.enum(type_) or types.reduce(type_):
            case ir.Enum(name=name):
                return self.names[name]
            case ir.Pointer(to=target) if not types.plain_pointer(type_):
                return call("_c.POINTER", types.element(target))
        return types.ctype(type_)

    @cached_property
    def types_within_class(self) -> Types:
        names = {c: naming.within_class(name) for c, name in self.names.items()}
        return Types(self.api, names)

    def callback(self, signature: ir.FunctionType) -> tuple[Spelled, list[Spelled]]:
        """Its result and its parameters. ctypes gives it enums as plain integers."""

        def spelled(type_: ir.Type) -> Spelled:
            annotation = "int" if self.types.enum(type_) else self.types.received(type_)
            return Spelled(self.types_within_class.ctype(type_), annotation)

        parameters = [spelled(each.type) for each in signature.parameters]
        if isinstance(self.api.resolve(signature.returns), ir.Pointer):
            # An address is the only pointer that ctypes can return.
            return Spelled(ADDRESS, "_t.PointerResult"), parameters
        return spelled(signature.returns), parameters

    def constant(self, constant: ir.Constant) -> Code:
        type_, value = constant.type, constant.value
        if enumerator := api_queries.enumerator_name(self.api, type_, value):
            return self.names[enumerator]
        match self.types.reduce(type_):
            case _ if isinstance(value, bytes):
                pass
            case ir.Named(name=name):
                return call(self.names[name], literal(value))
            case ir.Primitive(name="bool"):
                return str(bool(value))
            case ir.Primitive() as number if varies_by_platform(number, value):
                return call("_rt.wrap", CTYPES[number.name], literal(value))
            case ir.Pointer() if self.types.plain_pointer(type_) != "address":
                return call("_c.cast", literal(value), self.types.ctype(type_))
        return literal(value)

    def signature(self, item: ir.Function | ir.Macro) -> Signature:
        types = self.types
        result = Spelled(types.passed(item.returns), types.received(item.returns))
        names = naming.parameter_names(item.parameters, result.annotation)
        parameters = {names[p.name]: self.parameter(item, p) for p in item.parameters}
        match self.api.definition(item.returns) or self.api.resolve(item.returns):
            case ir.Primitive(name="void"):
                return Signature(names, parameters, result, "nothing")
            case ir.Enum():
                return Signature(names, parameters, result, "enum")
        return Signature(names, parameters, result, "value")

    def parameter(self, of: ir.Function | ir.Macro, parameter: ir.Parameter) -> Spelled:
        types, type_ = self.types, parameter.type
        if isinstance(of, ir.Macro):
            return Spelled(types.ctype(type_), "int")
        if isinstance(type_, ir.Pointer):
            if self.profile.is_device_memory(of, parameter):
                return ANY_ADDRESS  # A ctypes array is never on the device.
            if parameter.array and self.api.language == "c++":  # A functor's operand.
                maker = "_cpp.values_in" if type_.to.const else "_cpp.values_out"
                ctype = f"{maker}({types.ctype(type_.to)})"
                return Spelled(ctype, f"{types.accepted(type_)} | _cpp.Memory")
        return self.plain_parameter(type_)

    def macro_result(self, macro: ir.Macro, signature: Signature) -> str:
        value = python_expression(macro.body, signature.names)
        is_int = signature.returns == "value" and macro.body.type.name != "bool"
        return value if is_int else f"{signature.result.annotation}({value})"


def deprecation(item: ir.Item) -> str | None:
    """A literal for `@deprecated`."""
    if item.deprecated is None:
        return None
    note = api_queries.deprecation_note(item) or "The header marks this as deprecated."
    return string_literal(note)


def varies_by_platform(type_: ir.Primitive, value: object) -> bool:
    return isinstance(value, int) and any(
        each.wrap(value, type_) != value for each in PLATFORMS
    )
