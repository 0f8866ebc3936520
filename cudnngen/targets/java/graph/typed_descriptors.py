"""A class for each kind of descriptor, ready for the template."""

from collections.abc import Iterator
from typing import NamedTuple

from cudnngen import ir
from cudnngen.graph.schema import Attribute, Kind, Schema
from cudnngen.roles import Tag
from cudnngen.targets.java.checked.handle_classes import Accessor, accessors
from cudnngen.targets.java.checked.scope import STYLE, Scope
from cudnngen.targets.java.reserved import JAVA_KEYWORDS, OBJECT_METHODS, words
from cudnngen.targets.layout import Code, between, call

RESERVED = JAVA_KEYWORDS | OBJECT_METHODS
RESERVED |= words("blank build builder close given settings untyped")


class Setter(NamedTuple):
    enumerator: ir.Enumerator
    name: str
    type: str
    value: str  # The argument, checked and copied.
    method: str  # Of the untyped descriptor.
    position: int
    is_required: bool

    @property
    def declaration(self) -> str:
        """A list that is the only parameter may be given item by item."""
        is_spread = self.type.endswith("[]") and not self.is_required
        return f"{self.type[:-2] + '...' if is_spread else self.type} {self.name}"


class Getter(NamedTuple):
    enumerator: ir.Enumerator
    name: str
    type: str
    statement: str


class Condition(NamedTuple):
    """An attribute is required unless a descriptor that is held has a certain one."""

    position: int
    holder: str
    unless: int  # A position among the attributes of the held descriptor.
    message: str


class KindClass(NamedTuple):
    enumerator: ir.Enumerator
    name: str
    base: str
    required: list[list[Setter]]  # The parameters of each overload of `builder`.
    setters: list[Setter]
    getters: list[Getter]
    needs_one_of: dict[str, int]  # The positions of these attributes, by their names.
    conditions: list[Condition]


def name_of(attribute: Attribute) -> str:
    name = attribute.name.camel
    return f"{name}_" if name in RESERVED else name


def setter_name(tag: Tag) -> str:
    return "set" if tag.is_selected_by_type else f"set{tag.name.pascal}"


class TypedDescriptors:
    def __init__(self, schema: Schema, scope: Scope) -> None:
        assert scope.roles.attributes is not None
        self.schema = schema
        found = accessors(scope.roles.attributes, scope)
        self.accessors = {each.tag.type: each for each in found}

    def kind_class(self, kind: Kind) -> KindClass:
        choices = [
            list(self.setters(each, position))
            for position, each in enumerate(kind.attributes)
            if each.settable
        ]
        # Required attributes change type together: two factors are both float, or not.
        required = [each for each in choices if each[0].is_required]
        overloads = [
            [each[min(choice, len(each) - 1)] for each in required]
            for choice in range(max(map(len, required), default=1))
        ]
        return KindClass(
            kind.enumerator,
            kind.name.pascal,
            "Operation" if kind.is_operation else "Descriptor",
            overloads if kind.can_be_made else [],
            [setter for each in choices for setter in each],
            [self.getter(each) for each in kind.attributes if self.can_read(each)],
            {name_of(e): kind.attributes.index(e) for e in kind.needs_one_of},
            list(self.conditions(kind)),
        )

    def conditions(self, kind: Kind) -> Iterator[Condition]:
        for position, each in enumerate(kind.attributes):
            if each.required_unless:
                outer, inner = each.required_unless
                holder = kind.attribute(outer)
                assert holder is not None
                held = self.schema.kinds[holder.holds[0]].attributes
                unless = [attribute.name.snake for attribute in held].index(inner)
                why = f"its {name_of(holder)} has no {inner}"
                message = f"{kind.name.pascal} needs {name_of(each)}, since {why}"
                yield Condition(position, name_of(holder), unless, message)

    def setters(self, attribute: Attribute, position: int) -> Iterator[Setter]:
        name = name_of(attribute)
        for tag in (attribute.tag, *attribute.other_tags):
            type_, value = self.parameter(attribute, self.accessors[tag.type])
            yield Setter(
                *(attribute.enumerator, name, type_, value),
                *(setter_name(tag), position, attribute.required),
            )

    def parameter(self, attribute: Attribute, accessor: Accessor) -> tuple[str, str]:
        """Its type, and what the untyped descriptor is given."""
        name, item = name_of(attribute), accessor.type
        given, labelled = f'Settings.given({name}, "{name}")', f'{name}, "{name}"'
        match accessor.kind, attribute.many:
            case "text", _:
                return "String", given
            case "descriptor", False:
                return self.held(attribute), f"{given}.untyped"
            case "descriptor", True:
                held = self.held(attribute)
                if held == "Operation":
                    given = f"Operation.compatible({given})"
                return f"List<? extends {held}>", f"Descriptor.untyped({given})"
            case "pointer", False:
                return "DeviceMemory", name
            case "pointer", True:
                return "DeviceMemory[]", f"{given}.clone()"
            case "number", False if attribute.below:
                return item, f"Settings.below({attribute.below}, {labelled})"
            case "number", False:
                return item, name
            case "enum", _:
                return item + "[]" * attribute.many, f"Settings.listed({labelled})"
            case _, False:
                return item, given
        return f"{item}[]", f"{given}.clone()"

    def held(self, attribute: Attribute) -> str:
        kinds = [self.schema.kinds[each] for each in attribute.holds]
        if len(kinds) == 1:
            return kinds[0].name.pascal
        return "Operation" if all(each.is_operation for each in kinds) else "Descriptor"

    def can_read(self, attribute: Attribute) -> bool:
        """Descriptors are read into blank ones, so their kind must be certain."""
        return attribute.readable and len(attribute.holds) <= 1

    def getter(self, attribute: Attribute) -> Getter:
        accessor, c_name = self.accessors[attribute.tag.type], attribute.enumerator.name
        type_, method = accessor.type, f"untyped.get{attribute.tag.name.pascal}"
        value: Code
        match accessor.kind, attribute.many:
            case "descriptor", many:
                held = self.held(attribute)
                found = f"untyped.getDescriptors({c_name}, {attribute.holds[0]})"
                type_, value = f"List<{held}>", call("typed", found, f"{held}::new")
                if not many:
                    type_, value = held, call("first", value)
            case "text", _:
                type_, value = "String", f"{method}({c_name})"
            case _, False:
                value = f"{method}({c_name})"
            case "number" | "pointer", _:
                type_, value = f"{type_}[]", f"{method}Array({c_name})"
            case _:
                type_, value = f"List<{type_}>", f"{method}List({c_name})"
        statement = STYLE.lay_out(between("return ", value, ";"), 8)
        return Getter(attribute.enumerator, name_of(attribute), type_, statement)
