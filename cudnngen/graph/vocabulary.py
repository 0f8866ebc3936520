"""What the names in recipes mean for one API."""

import ast
from collections.abc import Mapping
from functools import cache

from cudnngen import ir
from cudnngen.graph import tree
from cudnngen.graph.recipe_files import (
    Definition,
    Lacking,
    Mistake,
    one_line,
    paragraphs,
    without_doc,
)
from cudnngen.graph.recipe_types import BASIC, LISTS
from cudnngen.graph.schema import Attribute, Schema
from cudnngen.plans import CheckedApi
from cudnngen.roles import Name, Tag

NUMBERS: Mapping[str, tree.Type] = {
    "bool": "bool",
    "i32": "int",
    "i64": "int",
    "f32": "float",
    "f64": "float",
}
IN_RECORDS = ("tensor", tree.OptionalType("tensor"), tree.ListType("tensor"))


@cache
def name_of(snake: str) -> Name:
    return Name(tuple(filter(None, snake.lower().split("_"))) or ("unused",))


class Vocabulary:
    def __init__(
        self, checked: CheckedApi, schema: Schema, definitions: Mapping[str, Definition]
    ) -> None:
        self.schema, self.definitions = schema, definitions
        self.api, self.namer = checked.api, checked.roles.namer
        self.kinds = {kind.name.snake: kind for kind in schema.kinds.values()}
        # The kinds and attributes of every release, which tell a typo from a lack.
        self.all_names = {
            kind.name: {each.name for each in kind.attributes}
            for kind in checked.profile.graph_schema
        }
        self.enumerators = {
            member.name: (enum, member)
            for enum in self.api.enums
            for member in enum.enumerators
        }
        tensor = {each.name.snake: each for each in self.kinds["tensor"].attributes}
        self.data_type = self.type_of_tag(tensor["data_type"], tensor["data_type"].tag)
        self.kind_type = self.member(self.kinds["tensor"].enumerator.name).type
        self.records: dict[str, tree.RecordType] = {}

    def member(self, c_name: str) -> tree.Constant:
        if c_name not in self.enumerators:
            raise Lacking(c_name)
        enum, member = self.enumerators[c_name]
        return tree.Constant(tree.EnumType(enum.name), member)

    def type_of_tag(self, attribute: Attribute, tag: Tag) -> tree.Type:
        """What sets the attribute under that tag; "nothing" if no value can."""
        held = [self.schema.kinds[each].name.snake for each in attribute.holds]
        one: tree.Type = "nothing"
        match tag.kind, tag.type:
            case "number", _:
                one = NUMBERS[tag.name.snake]
            case "enum", ir.Named(name=name):
                one = tree.EnumType(name)
            case "object", _ if held:
                one = "tensor" if "tensor" in held else "node"
        return LISTS.get(one, "nothing") if attribute.many else one

    def annotated(self, annotation: ast.expr) -> tree.Type:
        match annotation:
            case ast.Name(name) if name in BASIC:
                return BASIC[name]
            case ast.Name(name) if self.is_record(name):
                return self.record(name)
            case ast.Name(name) if isinstance(self.api.by_name.get(name), ir.Enum):
                return tree.EnumType(name)
            case ast.Name(name) if name.endswith("_t"):
                raise Lacking(name)
            case ast.Constant(None):
                return "nothing"
            case ast.Subscript(ast.Name("list"), item):
                if listed := LISTS.get(self.annotated(item)):
                    return listed
            case ast.BinOp(present, ast.BitOr(), ast.Constant(None)):
                of = self.annotated(present)
                if of != "operand" and not isinstance(of, tree.OptionalType):
                    return tree.OptionalType(of)
        raise Mistake(annotation, f"{ast.unparse(annotation)} is not a type of recipes")

    def is_record(self, name: str) -> bool:
        found = self.definitions.get(name)
        return found is not None and isinstance(found.source, ast.ClassDef)

    def record(self, name: str) -> tree.RecordType:
        if name not in self.records:
            definition = self.definitions[name]
            try:
                fields = tuple(map(self.field, without_doc(definition.source.body)))
            except Mistake as mistake:
                raise definition.error(mistake) from None
            doc = "\n\n".join(map(one_line, paragraphs(definition.source)))
            self.records[name] = tree.RecordType(self.namer.split(name), doc, fields)
        return self.records[name]

    def field(self, source: ast.stmt) -> tree.Variable:
        match source:
            case ast.AnnAssign(ast.Name(name), annotation, None):
                mentioned = (e for e in ast.walk(annotation) if isinstance(e, ast.Name))
                nests = any(self.is_record(each.id) for each in mentioned)
                if not nests and (type_ := self.annotated(annotation)) in IN_RECORDS:
                    return tree.Variable(type_, name_of(name))
        raise Mistake(source, "a field is a Tensor, a Tensor | None or a list[Tensor]")
