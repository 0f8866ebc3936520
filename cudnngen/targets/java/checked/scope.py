"""The names and types of the checked package."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from cudnngen import ir
from cudnngen.plans import CheckedApi
from cudnngen.roles import Kinds, Name, Query
from cudnngen.roles.names import Namer, distinct
from cudnngen.roles.signature import is_void
from cudnngen.targets.bindings import Bindings
from cudnngen.targets.java import reserved
from cudnngen.targets.java.constants import class_of
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.jvm_limits import MAX_SLOTS, slots
from cudnngen.targets.java.literals import as_number, java_primitive
from cudnngen.targets.java.lowering import pointer_class
from cudnngen.targets.java.names import Names, package_of, told_apart
from cudnngen.targets.java.reserved import words
from cudnngen.targets.layout import Style
from cudnngen.targets.naming import escape_names, spelled

STYLE = Style(width=120, step=8, hanging=True)
SUPPORT = words("""
    Attributes Call DeviceMemory Encoding KernelArguments
    Enumerator Fields NativeObject Region Resource
    Slot Values
""")
RENDERED = words("DeviceBuffer Failures Queries")
# The other classes that the package defines, or refers to by their simple names.
CLASSES = RENDERED | words("""
    Supplier
    Double Error Float FunctionalInterface IllegalArgumentException
    IllegalStateException Integer List Listed Long Math NullPointerException Number
    Object OutOfMemoryError Runnable Runtime RuntimeException Thread Throwable
""")
LOCALS = words("call function fromRaw index namesAndValues toRaw")
VARIABLES = LOCALS | words("""
    address answer capacity dataType descriptor limit name resource status text value
    values
""")
# JavaCPP gives arrays of these other accessors than arrays of other numbers.
BYTES = (ir.Primitive("char"), ir.Primitive("bool"))


class Unsupported(Exception):
    """Java has no checked form of something, so its function stays raw-only."""


class Plain(NamedTuple):
    """A number or an enum."""

    java: str
    primitive: str  # What the raw layer takes for it.
    pointer: str  # JavaCPP's class for an array of them.
    is_enum: bool
    number: ir.Primitive

    @property
    def sequence(self) -> str:
        if self.number.name == "bool":
            raise Unsupported("JavaCPP cannot copy an array of bool")
        return f"List<{self.java}>" if self.is_enum else f"{self.java}[]"

    @property
    def zero(self) -> str:
        literals = {"int": "0", "boolean": "false"}
        return literals.get(self.primitive, f"({self.primitive}) 0")

    def check(self, value: str, label: str) -> str | None:
        """An expression that refuses a wrong value, and gives a right one back."""
        if self.is_enum:
            return f'Values.given({value}, "{label}")'
        is_size = self.number.name == "size_t"
        return f'Values.size({value}, "{label}")' if is_size else None

    def unwrapped(self, value: str) -> str:
        return f"{value}.value()" if self.is_enum else value

    def to_raw(self, value: str, label: str) -> str:
        return self.unwrapped(self.check(value, label) or value)

    def from_raw(self, value: str) -> str:
        return f"{self.java}.of({value})" if self.is_enum else value


class Scope:
    def __init__(
        self, names: Names, checked: CheckedApi, javadoc: Javadoc, bindings: Bindings
    ) -> None:
        self.profile = checked.profile
        self.takes_owned = checked.takes_owned(bindings.used_names)
        # To take another library's buffers, the layers use its `DeviceMemory`.
        source = checked.buffer_source(bindings.used_names)
        self.memory_import = "".join(
            f"import {package_of(each).name}.checked.DeviceMemory;\n"
            for each in bindings.uses
            if each.name == source
        )
        api = self.api = names.api
        self.names = names
        roles = self.roles = checked.roles
        self.javadoc = javadoc
        # A variable would hide a class or a package of the same name.
        package = names.package
        self.raw = package.global_class if package.stem in VARIABLES else package.stem
        self.reserved = reserved.JAVA_KEYWORDS | reserved.OBJECT_METHODS | LOCALS
        self.reserved |= {self.raw.partition(".")[0]}
        taken = {*SUPPORT, *CLASSES, *reserved.CLASS_NAMES, package.stem}
        title = Namer("").split(api.profile or api.name).pascal
        self.facade = escape_names([title], taken)[title]
        errors = [title, *(each.name.pascal for each in roles.statuses.categories)]
        errors = [f"{each}Exception" for each in errors]
        escaped = escape_names(errors, taken)
        self.error, *subclasses = (escaped[each] for each in errors)
        self.errors = dict(zip(subclasses, roles.statuses.categories, strict=True))
        self.enums = [e for e in api.enums if java_primitive(e.underlying) == "int"]
        self.records = [each for each in api.records if self.is_copyable(each)]
        callbacks = [each for each in api.typedefs if each.signature]
        short = {typedef: each.name for typedef, each in roles.handles.items()}
        for each in (*self.enums, *self.records, *callbacks):
            short[each.name] = roles.namer.short(each.name)
        pascal = [each.pascal for each in distinct(short.values())]
        free = escape_names(pascal, {*taken, self.facade, *escaped.values()})
        self.classes = dict(zip(short, map(free.__getitem__, pascal), strict=True))
        fixed = (*SUPPORT, *RENDERED, self.facade, *escaped.values())
        self.case_clashes = told_apart(self.classes, fixed)
        if names.is_portable:
            self.classes |= self.case_clashes
        self.methods = self.variables(each.name for each in checked.calls)
        self.plain_or_none = cache(self.find_plain)

    def variables(self, names: Iterable[Name]) -> dict[Name, str]:
        return spelled({each: camel_case(each) for each in names}, self.reserved)

    def kinds_of(self, handle: str) -> Kinds | None:
        """None also where the kinds are too wide to have a class."""
        kinds = self.roles.kinds_of(handle)
        return kinds if kinds and kinds.type in self.classes else None

    def is_copyable(self, record: ir.Record) -> bool:
        """Whether it holds only numbers, enums, addresses, arrays and such structs."""

        def is_simple(type_: ir.Type) -> bool:
            if isinstance(inner_record := self.api.definition(type_), ir.Record):
                return self.is_copyable(inner_record)
            match self.api.resolve(type_):
                case ir.Array(of=element, length=length):
                    number = self.api.resolve(element)
                    is_number = isinstance(number, ir.Primitive) and length > 0
                    return is_number and ir.with_const(number, False) not in BYTES
                case ir.Pointer(to=target):
                    inner = self.api.resolve(target)
                    return not isinstance(inner, ir.FunctionType | ir.Array)
            return as_number(self.api, type_) is not None

        has_layout = bool(record.fields) and not record.union
        types = [each.type for each in record.fields]
        fits = slots(self.api, types) < MAX_SLOTS  # In its constructor.
        return has_layout and fits and all(map(is_simple, types))

    def is_pointer(self, type_: ir.Type) -> bool:
        return isinstance(self.api.resolve(type_), ir.Pointer)

    def find_plain(self, type_: ir.Type) -> Plain | None:
        number = as_number(self.api, type_)
        if number is None:
            return None
        primitive, enum = java_primitive(number), self.api.definition(type_)
        class_ = self.classes.get(enum.name) if enum else None
        return Plain(
            class_ or primitive, primitive, pointer_class(number), bool(class_), number
        )

    def plain(self, type_: ir.Type) -> Plain:
        found = self.plain_or_none(type_)
        assert found is not None
        return found

    def record(self, type_: ir.Type) -> tuple[str, str]:
        """A struct's class here and in the raw layer. One that cannot be copied has
        only the raw one."""
        record = self.api.definition(type_)
        assert record is not None
        raw = self.names.qualified(record.name)
        return self.classes.get(record.name, raw), raw

    def from_raw(self, type_: ir.Type, raw: str) -> str:
        class_, raw_class = self.record(type_)
        return raw if class_ == raw_class else f"{class_}.fromRaw({raw})"

    def raw_class(self, type_: ir.Type) -> str:
        """The raw layer's class for a pointer, a handle or a callback."""
        if declaration := class_of(self.api, type_):
            return self.names.qualified(declaration.name)
        pointer = self.api.resolve(type_)
        assert isinstance(pointer, ir.Pointer)
        if isinstance(self.api.resolve(pointer.to), ir.Array):
            raise Unsupported("it takes a pointer to an array")
        number = as_number(self.api, pointer.to)
        if number or is_void(pointer.to):
            return pointer_class(number) if number else "Pointer"
        return "PointerPointer<Pointer>"

    def function(self, c_name: str) -> str:
        return f"{self.raw}.{self.names.members[c_name]}"


@cache
def camel_case(name: Name) -> str:
    return name.camel  # The same few names recur in most functions.


def query_name(query: Query) -> str:
    return f"ask{query.name.pascal.removeprefix('Get')}"
