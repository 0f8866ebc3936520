"""The part of the bindings that is plain Java: enumerators, constants and macros.

JavaCPP's Parser would read these as text, and get `(~0U)` and much else wrong.
"""

from collections.abc import Iterator, Mapping
from textwrap import indent
from typing import NamedTuple

from cudnngen import ir
from cudnngen.targets.api_queries import enumerator_name
from cudnngen.targets.java import literals
from cudnngen.targets.java.classes import is_class
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.macro_bodies import MacroBody
from cudnngen.targets.java.names import Names

# The JVM allows a class 65,535 entries in its constant pool, and as many bytes of code
# to make its objects. A member's size is at least what it adds to either.
CLASS_ROOM = 64_000
LITERAL_SIZE, OBJECT_SIZE = 3, 30


class Member(NamedTuple):
    text: str
    size: int


def class_of(
    api: ir.Api, type_: ir.Type, known: Mapping[str, ir.Declaration | None] = {}
) -> ir.Declaration | None:
    """The handle, record or callback whose class stands for a pointer type.

    `known` has earlier answers by typedef, which cut a long chain of them short.
    """
    while isinstance(type_, ir.Named):
        if type_.name in known:
            return known[type_.name]
        typedef = api.by_name[type_.name]
        if not isinstance(typedef, ir.Typedef):
            return None
        if is_class(api, typedef):
            return typedef
        type_ = typedef.type
    target = api.definition(type_.to) if isinstance(type_, ir.Pointer) else None
    return target if isinstance(target, ir.Opaque | ir.Record) else None


class Constants:
    def __init__(self, names: Names, javadoc: Javadoc) -> None:
        self.api = names.api
        self.names = names
        self.javadoc = javadoc
        self.classes: dict[str, ir.Declaration | None] = {}
        for name in (each.name for each in self.api.typedefs):
            self.classes[name] = class_of(self.api, ir.Named(name), self.classes)

    def field(self, item: ir.Item, type_: str, value: str) -> str:
        head = self.javadoc.of(item) + modifiers(item)
        return f"{head} final {type_} {self.names.members[item.name]} = {value};"

    def parts(self) -> list[list[str]]:
        """The lines of all members, in as many classes as the JVM needs for them."""
        parts: list[list[str]] = [[]]
        room = CLASS_ROOM
        for text, size in (*self.enumerators(), *self.constants(), *self.macros()):
            if size > room:
                parts.append([])
                room = CLASS_ROOM
            parts[-1].append(indent(text, "    "))
            room -= size
        return parts

    def enumerators(self) -> Iterator[Member]:
        for enum in self.api.enums:
            if enum.name in self.names.provided:
                continue
            # Java has no type for it, so its comment heads the constants.
            heading = self.javadoc.of(enum, remark=enum.name, opening="/*")
            yield Member(f"\n{heading.rstrip()}", 0)
            type_ = literals.java_primitive(enum.underlying)
            for each in enum.enumerators:
                value = literals.number_literal(each.value, type_)
                yield Member(self.field(each, type_, value), LITERAL_SIZE)

    def constants(self) -> Iterator[Member]:
        """These follow the enumerators, and so can name them."""
        if self.api.constants:
            yield Member("", 0)
        for each in self.api.constants:
            type_, value = self.typed_value(each)
            if enumerator := enumerator_name(self.api, each.type, each.value):
                value = self.names.members.get(enumerator, value)
            is_number = literals.as_number(self.api, each.type)
            size = LITERAL_SIZE if is_number else OBJECT_SIZE
            yield Member(self.field(each, type_, value), size)

    def macros(self) -> Iterator[Member]:
        for each in self.api.macros:
            text = self.macro(each)
            # No character of a method adds more than one entry to the pool.
            yield Member(f"\n{text}", len(text))

    def typed_value(self, constant: ir.Constant) -> tuple[str, str]:
        if isinstance(constant.value, bytes):
            return literals.string_constant(constant.value)
        if number := literals.as_number(self.api, constant.type):
            type_ = literals.java_primitive(number)
            return type_, literals.number_literal(constant.value, type_)
        address = literals.number_literal(constant.value, "long")
        pointer = f"new Pointer() {{ {{ this.address = {address}; }} }}"
        declaration = class_of(self.api, constant.type, self.classes)
        # An address is not enough to make a callback's object, so that is a Pointer.
        is_callback = isinstance(declaration, ir.Typedef) and declaration.signature
        if not declaration or is_callback:
            return "Pointer", pointer
        type_ = self.names.qualified(declaration.name)
        if isinstance(declaration, ir.Record):
            return type_, f"new {type_}({pointer})"
        return type_, f"{type_}.fromAddress({address})"

    def macro(self, macro: ir.Macro) -> str:
        names = self.names.parameters(macro.parameters)
        parameters = (
            f"{literals.java_primitive(number)} {names[each.name]}"
            for each in macro.parameters
            if (number := literals.as_number(self.api, each.type))
        )
        head = self.javadoc.of(macro, names, returns=True) + modifiers(macro)
        type_ = literals.java_primitive(macro.body.type)
        name = self.names.members[macro.name]
        body = f"return {MacroBody(self.api.platform, names).result(macro.body)};"
        return f"{head} {type_} {name}({', '.join(parameters)}) {{\n    {body}\n}}"


def modifiers(item: ir.Item) -> str:
    return "public static" if item.deprecated is None else "@Deprecated public static"
