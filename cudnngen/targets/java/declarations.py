"""What JavaCPP's Parser is given: C declarations, and the rules that go with each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from textwrap import indent

from cudnngen.ir import (
    VOID,
    Alias,
    Declaration,
    Enum,
    Function,
    Opaque,
    Record,
    Typedef,
)
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.c_header import reachable_fields
from cudnngen.targets.java.constants import class_of
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.lowering import Lowered, callables, function_of, is_class
from cudnngen.targets.java.names import Names, cpp_name
from cudnngen.targets.java.rules import DEPRECATED, Rule


@dataclass(frozen=True)
class Handle:
    """The class for an opaque struct, whose text the preset supplies."""

    cpp_name: str
    java_name: str
    deprecated: bool


class Declarations:
    def __init__(self, names: Names, lowered: Lowered, javadoc: Javadoc) -> None:
        self.api = names.api
        self.names = names
        self.lowered = lowered.api
        self.javadoc = javadoc
        self.rules = list(lowered.rules)
        self.handles: list[Handle] = []
        self.typedefs: dict[str, list[Typedef]] = {}  # Of pointers, by their class.
        for typedef in filter(self.api.is_handle, self.api.typedefs):
            if target := class_of(self.api, typedef.type):
                self.typedefs.setdefault(target.name, []).append(typedef)
        self.enums = [self.enum(each) for each in self.lowered.enums]
        self.classes = list(self.all_classes())
        self.functions = [self.function(each) for each in callables(self.api)]

    def enum(self, enum: Enum) -> str:
        return f"typedef {declare(enum.underlying, enum.name)};"

    def all_classes(self) -> Iterator[str]:
        for each in self.api.types:
            if not is_class(self.api, each):
                continue
            name, java = cpp_name(each.name), (self.names.classes[each.name],)
            lowered = self.lowered.by_name[name]
            value = java if isinstance(lowered, Typedef) else None
            if each.name in self.names.provided or not isinstance(lowered, Opaque):
                self.rules.append(Rule(name, value_types=value, pointer_types=java))
            if each.name in self.names.provided:
                continue
            if isinstance(each, Record) and isinstance(lowered, Record):
                yield self.record(each, lowered)
            elif isinstance(each, Typedef) and isinstance(lowered, Typedef):
                yield self.callback(each, lowered)
            else:
                yield self.handle(each)

    def handle(self, declaration: Declaration) -> str:
        """Java has one class for an opaque struct and the typedefs that point to it."""
        name = cpp_name(declaration.name)
        typedefs = self.typedefs.get(declaration.name, [])
        if typedefs and isinstance(declaration, Opaque):
            notes = [each.deprecated for each in typedefs]
            declaration = replace(
                declaration,
                doc=declaration.doc or typedefs[0].doc,
                deprecated=declaration.deprecated if None in notes else notes[0],
            )
        spelled = ", ".join(f"<code>{each.name}</code>" for each in typedefs)
        doc = self.javadoc.of(declaration, remark=spelled and f"In C: {spelled}.")
        java = self.names.classes[declaration.name]
        self.handles.append(Handle(name, java, declaration.deprecated is not None))
        return f"{doc}typedef void {name};"

    def record(self, record: Record, lowered: Record) -> str:
        accessors = self.names.fields(record)
        lines = []
        pairs = zip(
            reachable_fields(self.api, record),
            reachable_fields(self.lowered, lowered),
            strict=True,
        )
        for (member, _), (field, _) in pairs:
            self.name(
                f"{lowered.name}::{field.name}",
                accessors[member.name],
                member.deprecated,
            )
            lines.append(
                f"{self.javadoc.of(member)}{declare(field.type, field.name)};\n"
            )
        mark = "" if record.deprecated is None else "CLASS DEPRECATED "
        # With an empty body, the Parser would take it for an opaque struct.
        body = indent("".join(lines) or "private: char storage;\n", "    ")
        return f"{self.javadoc.of(record)}struct {mark}{lowered.name} {{\n{body}}};"

    def callback(self, callback: Typedef, lowered: Typedef) -> str:
        name = lowered.name
        if callback.deprecated is not None:
            # An annotation on the type's own rule would spread to all that use it.
            name = f"deprecated_{name}"
            java = (self.names.classes[callback.name],)
            self.rules.append(Rule(name, annotations=DEPRECATED, pointer_types=java))
        return f"{self.javadoc.of(callback)}typedef {declare(lowered.type, name)};"

    def function(self, declaration: Function | Alias) -> str:
        function = function_of(self.api, declaration)
        lowered = self.lowered.by_name[cpp_name(declaration.name)]
        assert isinstance(lowered, Function)
        self.name(
            lowered.name, self.names.members[declaration.name], function.deprecated
        )
        is_alias = function is not declaration
        doc = self.javadoc.of(
            replace(function, doc=declaration.doc or function.doc),
            self.names.parameters(function.parameters),
            returns=lowered.returns != VOID,
            remark=(
                f"Another name for <code>{function.name}</code>." if is_alias else ""
            ),
        )
        return f"{doc}{declare(lowered.signature, lowered.name)};"

    def name(self, cpp: str, java: str, deprecated: str | None) -> None:
        """Add a rule for a function or a field, unless the Parser needs none."""
        annotations = None if deprecated is None else DEPRECATED
        if annotations or cpp.rpartition("::")[2] != java:
            self.rules.append(Rule(cpp, annotations=annotations, java_names=(java,)))
