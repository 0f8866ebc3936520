"""The types, parameters and tables of the typed descriptors."""

from cudnngen import ir
from cudnngen.graph.schema import Attribute, Kind, Schema
from cudnngen.roles.model import Tag
from cudnngen.targets.layout import Brackets, Code
from cudnngen.targets.python.checked.scope import Scope
from cudnngen.targets.python.graph.names import argument_name, class_name
from cudnngen.targets.python.syntax import string_literal


class Descriptors:
    def __init__(self, schema: Schema, scope: Scope) -> None:
        self.schema, self.scope = schema, scope
        kinds = schema.kinds.values()
        self.operations = {e.enumerator.name for e in kinds if e.is_operation}
        used = (tag for kind in kinds for e in kind.attributes for tag in tags_of(e))
        self.tags = list({each.enumerator.name: each for each in used}.values())

    def function(self, function: ir.Function) -> str:
        return self.scope.functions[self.scope.roles.calls[function.name].name]

    def value_type(self, kind: str, attribute: str) -> str:
        found = (owner := self.schema.kind(kind)) and owner.attribute(attribute)
        assert found, "a graph layer needs this attribute"
        return self.python_type(found.tag)

    def python_type(self, tag: Tag) -> str:
        if tag.kind == "object":
            assert isinstance(tag.type, ir.Named)
            return f"checked.{self.scope.classes[tag.type.name]}"
        fixed = {"text": "str", "pointer": "int"}
        return fixed.get(tag.kind) or self.scope.annotation(tag.type)

    def constant(self, tag: Tag) -> str:
        return f"_{tag.enumerator.name}"

    def type_arguments(self, tag: Tag) -> list[Code]:
        own = self.scope.raw[tag.enumerator.name]
        ctype = self.scope.types.element(tag.type)
        return [string_literal(tag.kind), self.python_type(tag), own, ctype]

    def classes(self, attribute: Attribute) -> list[str]:
        """Those of the descriptors that it holds."""
        if set(attribute.holds) == self.operations:
            return ["Operation"]
        return [class_name(self.schema.kinds[each]) for each in attribute.holds]

    def table_row(self, attribute: Attribute) -> list[Code]:
        types = Brackets("[", tuple(map(self.constant, tags_of(attribute))), "]")
        holds = ", ".join(map(string_literal, self.classes(attribute)))
        unless = ", ".join(map(string_literal, attribute.required_unless))
        options = {
            "many": attribute.many,
            "required": attribute.required,
            "holds": holds and f"[{holds}]",
            "flow": attribute.flow and string_literal(attribute.flow),
            "below": attribute.below,
            "required_unless": unless and f"[{unless}]",
        }
        given = (f"{name}={value}" for name, value in options.items() if value)
        return [self.scope.raw[attribute.enumerator.name], types, *given]

    def getters(self, kind: Kind) -> list[Attribute]:
        """To read descriptors, we must know which kind to make for the library."""
        return [e for e in kind.attributes if e.readable and len(e.holds) <= 1]

    def returned(self, attribute: Attribute) -> str:
        one = " | ".join(self.choices(attribute, attribute.tag))
        return f"tuple[{one}, ...]" if attribute.many else one

    def choices(self, attribute: Attribute, tag: Tag) -> list[str]:
        held = self.classes(attribute) if tag.kind == "object" else []
        return held or [self.python_type(tag)]

    def parameters(self, kind: Kind) -> list[str]:
        return [self.parameter(each) for each in kind.attributes if each.settable]

    def parameter(self, attribute: Attribute) -> str:
        tags = tags_of(attribute)
        types = [each for tag in tags for each in self.choices(attribute, tag)]
        if attribute.tag.kind == "pointer":
            types = ["checked.DeviceMemory"]
        if all(each.kind == "number" for each in tags):
            types += [str(self.scope.types.element(each.type)) for each in tags[1:]]
        annotation = " | ".join(dict.fromkeys(types))
        if attribute.many:
            annotation = f"_Sequence[{annotation}]"
        default = "" if attribute.required else " | None = None"
        return f"{argument_name(attribute)}: {annotation}{default}"

    def arguments(self, kind: Kind) -> list[str]:
        names = (argument_name(each) for each in kind.attributes if each.settable)
        return [f"{each}={each}" for each in names]


def tags_of(attribute: Attribute) -> tuple[Tag, ...]:
    return attribute.tag, *attribute.other_tags
