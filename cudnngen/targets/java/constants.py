"""The part of the bindings that is plain Java: enumerators, constants and macros.

JavaCPP's Parser would read these as text, and get `(~0U)` and much else wrong.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from cudnngen import ir
from cudnngen.targets.api_queries import enumerator_name
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.literals import (
    as_number,
    java_primitive,
    number_literal,
    string_constant,
)
from cudnngen.targets.java.lowering import is_class
from cudnngen.targets.java.macro_bodies import MacroBody
from cudnngen.targets.java.names import Names


@dataclass(frozen=True)
class Member:
    doc: str
    deprecated: bool
    type: str
    name: str
    value: str
    parameters: str | None = None  # Only a macro has them.

    def __str__(self) -> str:
        head = f"{self.doc}{'@Deprecated ' if self.deprecated else ''}public static"
        if self.parameters is None:
            return f"{head} final {self.type} {self.name} = {self.value};"
        signature = f"{self.type} {self.name}({self.parameters})"
        return f"{head} {signature} {{\n    return {self.value};\n}}"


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

    def member(self, item: ir.Item, type_: str, value: str) -> Member:
        name = self.names.members[item.name]
        return Member(
            self.javadoc.of(item), item.deprecated is not None, type_, name, value
        )

    def enums(self) -> Iterator[tuple[str, list[Member]]]:
        for enum in self.api.enums:
            if enum.name not in self.names.provided:
                # Java has no type for it, so its comment heads the constants.
                heading = self.javadoc.of(enum, remark=enum.name, opening="/*")
                yield heading.rstrip(), list(self.enumerators(enum))

    def enumerators(self, enum: ir.Enum) -> Iterator[Member]:
        type_ = java_primitive(enum.underlying)
        for each in enum.enumerators:
            yield self.member(each, type_, number_literal(each.value, type_))

    def constants(self) -> Iterator[Member]:
        """These follow the enumerators in the class, and so can name them."""
        for each in self.api.constants:
            member = self.constant(each)
            enumerator = enumerator_name(self.api, each.type, each.value)
            name = enumerator and self.names.members.get(enumerator)
            yield replace(member, value=name) if name else member

    def constant(self, constant: ir.Constant) -> Member:
        return self.member(constant, *self.typed_value(constant))

    def typed_value(self, constant: ir.Constant) -> tuple[str, str]:
        if isinstance(constant.value, bytes):
            return string_constant(constant.value)
        if number := as_number(self.api, constant.type):
            type_ = java_primitive(number)
            return type_, number_literal(constant.value, type_)
        address = number_literal(constant.value, "long")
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

    def macro(self, macro: ir.Macro) -> Member:
        names = self.names.parameters(macro.parameters)
        parameters = (
            f"{java_primitive(number)} {names[each.name]}"
            for each in macro.parameters
            if (number := as_number(self.api, each.type))
        )
        return Member(
            doc=self.javadoc.of(macro, names, returns=True),
            deprecated=macro.deprecated is not None,
            type=java_primitive(macro.body.type),
            name=self.names.members[macro.name],
            value=str(MacroBody(self.api, macro, names)),
            parameters=", ".join(parameters),
        )
