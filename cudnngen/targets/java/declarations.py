"""What JavaCPP's Parser is given: C declarations, and the rules that go with each."""

from collections.abc import Iterator
from dataclasses import dataclass

from cudnngen import ir
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.api_queries import accessible_fields
from cudnngen.targets.java.classes import is_class
from cudnngen.targets.java.constants import class_of
from cudnngen.targets.java.javadoc import Javadoc
from cudnngen.targets.java.lowering import Lowering
from cudnngen.targets.java.members import methods
from cudnngen.targets.java.names import Names, cpp_name
from cudnngen.targets.java.rules import DEPRECATED, Rule
from cudnngen.targets.layout import indented


@dataclass(frozen=True)
class Handle:
    """The class for an opaque struct. The preset writes it in place of the Parser."""

    cpp_name: str
    java_name: str
    deprecated: bool

    def __str__(self) -> str:
        annotations = "@Deprecated " if self.deprecated else ""
        return f'opaque("{self.cpp_name}", "{self.java_name}", "{annotations}")'


class Declarations:
    def __init__(self, names: Names, lowering: Lowering, javadoc: Javadoc) -> None:
        self.api = names.api
        self.names = names
        self.lowered = lowering.run()
        self.javadoc = javadoc
        self.rules = lowering.rules
        self.handles: list[Handle] = []
        # The handles' typedefs, by the name of the struct that they point to.
        self.typedefs: dict[str, list[ir.Typedef]] = {}
        for typedef in filter(self.api.is_handle, self.api.typedefs):
            if target := class_of(self.api, typedef.type):
                self.typedefs.setdefault(target.name, []).append(typedef)
        self.enums = [declare(e.underlying, e.name) for e in self.lowered.enums]
        self.classes = list(self.all_classes())
        self.functions = [self.function(each) for each in methods(self.api)]

    def all_classes(self) -> Iterator[str]:
        for each in self.api.types:
            if not is_class(self.api, each):
                continue
            name, java = cpp_name(each.name), (self.names.classes[each.name],)
            lowered = self.lowered.by_name[name]
            value = java if isinstance(lowered, ir.Typedef) else None
            if each.name in self.names.provided or not isinstance(lowered, ir.Opaque):
                self.rules.append(Rule(name, value_types=value, pointer_types=java))
            if each.name in self.names.provided:
                continue
            if isinstance(each, ir.Record) and isinstance(lowered, ir.Record):
                yield self.record(each, lowered)
            elif isinstance(each, ir.Typedef) and isinstance(lowered, ir.Typedef):
                yield self.callback(each, lowered)
            else:
                yield self.handle(each)

    def handle(self, declaration: ir.Declaration) -> str:
        """Java has one class for an opaque struct and the typedefs that point to it."""
        name = cpp_name(declaration.name)
        typedefs = self.typedefs.get(declaration.name, [])
        if typedefs and isinstance(declaration, ir.Opaque):
            notes = [each.deprecated for each in typedefs]
            declaration = declaration.replace(
                doc=declaration.doc or typedefs[0].doc,
                deprecated=declaration.deprecated if None in notes else notes[0],
            )
        spelled = ", ".join(f"<code>{each.name}</code>" for each in typedefs)
        doc = self.javadoc.of(declaration, remark=spelled and f"In C: {spelled}.")
        java = self.names.classes[declaration.name]
        self.handles.append(Handle(name, java, declaration.deprecated is not None))
        return f"{doc}typedef void {name};"

    def record(self, record: ir.Record, lowered: ir.Record) -> str:
        accessors = self.names.fields(record)
        lines = []
        pairs = zip(
            accessible_fields(self.api, record),
            accessible_fields(self.lowered, lowered),
            strict=True,
        )
        for member, field in pairs:
            if not (java := accessors.pop(member.name, None)):
                continue  # A second anonymous member of the same made-up name.
            self.add_rule(member, field.name, java, scope=f"{lowered.name}::")
            doc = self.javadoc.of(member)
            lines.append(f"{doc}{declare(field.type, field.name)};")
        mark = "" if record.deprecated is None else "CLASS DEPRECATED "
        # With an empty body, the Parser would take it for an opaque struct.
        body = indented("\n".join(lines) or "private: char storage;", 4)
        head = f"{self.javadoc.of(record)}struct {mark}{lowered.name}"
        return f"{head} {{\n    {body}\n}};"

    def callback(self, callback: ir.Typedef, lowered: ir.Typedef) -> str:
        name = lowered.name
        if callback.deprecated is not None:
            # An annotation on the type's own rule would spread to all that use it.
            name = f"deprecated_{name}"
            java = (self.names.classes[callback.name],)
            self.rules.append(Rule(name, annotations=DEPRECATED, pointer_types=java))
        return f"{self.javadoc.of(callback)}typedef {declare(lowered.type, name)};"

    def function(self, function: ir.Function) -> str:
        lowered = self.lowered.by_name[cpp_name(function.name)]
        assert isinstance(lowered, ir.Function)
        self.add_rule(function, lowered.name, self.names.members[function.name])
        remark = ""
        if isinstance(alias := self.api.by_name[function.name], ir.Alias):
            remark = f"Another name for <code>{alias.function}</code>."
        parameters = self.names.parameters(function.parameters)
        returns = lowered.returns != ir.VOID
        doc = self.javadoc.of(function, parameters, returns=returns, remark=remark)
        return f"{doc}{declare(lowered.signature, lowered.name)};"

    def add_rule(self, item: ir.Item, cpp: str, java: str, scope: str = "") -> None:
        """A function or a field needs a rule only if it is renamed or deprecated."""
        annotations = None if item.deprecated is None else DEPRECATED
        if annotations or cpp != java:
            rule = Rule(scope + cpp, annotations=annotations, java_names=(java,))
            self.rules.append(rule)
