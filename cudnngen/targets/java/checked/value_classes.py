"""The immutable classes for structs and for results, ready for the templates."""

from collections.abc import Sequence
from typing import NamedTuple

from cudnngen import ir
from cudnngen.plans import Plan, results
from cudnngen.roles.names import distinct
from cudnngen.targets.java.checked.scope import Scope
from cudnngen.targets.java.javadoc import escape
from cudnngen.targets.java.reserved import JAVA_KEYWORDS
from cudnngen.targets.naming import escape_names
from cudnngen.targets.speller import Variable

RESERVED = JAVA_KEYWORDS | {"LISTED", "Listed"}


class Field(NamedTuple):
    type: str
    name: str
    doc: str
    is_array: bool = False  # Then it is copied on its way in and out.
    read: str = ""  # From a struct of the raw layer.
    write: str = ""  # Into one.

    @property
    def declaration(self) -> str:
        return f"{self.type} {self.name}"


class ValueClass(NamedTuple):
    name: str
    heading: str
    fields: list[Field]
    raw: str = ""


def heading(declaration: ir.Item, remark: str, scope: Scope) -> str:
    """What stands before a declaration: its comment, and its deprecation."""
    mark = "" if declaration.deprecated is None else "@Deprecated\n"
    return scope.javadoc.of(declaration, remark=remark) + mark


def constants_of(enum: ir.Enum) -> dict[str, str]:
    """They keep their C names, which no later release can change."""
    return escape_names((each.name for each in enum.enumerators), RESERVED)


def record_class(record: ir.Record, scope: Scope) -> ValueClass:
    words = distinct(scope.roles.namer.split(each.name) for each in record.fields)
    names, accessors = scope.variables(words).values(), scope.names.fields(record)
    return ValueClass(
        scope.classes[record.name],
        heading(record, f"A copy of a <code>{record.name}</code>.", scope),
        [
            record_field(each, name, f"raw.{accessors[each.name]}", scope)
            for each, name in zip(record.fields, names, strict=True)
        ],
        scope.names.qualified(record.name),
    )


def record_field(member: ir.Field, name: str, accessor: str, scope: Scope) -> Field:
    own, doc = f"this.{name}", heading(member, "", scope)
    if isinstance(scope.api.definition(member.type), ir.Record):
        java, read = scope.record(member.type)[0], f"{accessor}()"
        write = f"{own}.writeTo({read})"
        return Field(
            java, name, doc, read=scope.from_raw(member.type, read), write=write
        )
    match scope.api.resolve(member.type):
        case ir.Array(of=element, length=length):
            java = scope.plain(element).java
            checked = f'Values.length({own}.length, {length}, "{name}")'
            read = f"Values.copied(new {java}[{length}], {accessor}()::get)"
            write = f"{accessor}().put({own}, 0, {checked})"
            return Field(f"{java}[]", name, doc, True, read, write)
        case ir.Pointer():
            pointer = f"new {scope.raw_class(member.type)}(Values.pointer({own}))"
            java, read, written = "long", f"Values.address({accessor}())", pointer
        case _:
            plain = scope.plain(member.type)
            java, read = plain.java, plain.from_raw(f"{accessor}()")
            written = plain.to_raw(own, name)
    return Field(java, name, doc, read=read, write=f"{accessor}({written})")


def result_class(
    plan: Plan, variables: Sequence[Variable], scope: Scope
) -> ValueClass | None:
    """For a call that has several results."""
    if len(variables) < 2:
        return None
    function, name = plan.call.function, f"{plan.call.name.pascal}Result"
    about = function.doc.parameters if function.doc else ()
    docs = {each.name: f"/** {escape(each.text)} */\n" for each in about}
    fields = []
    parts = zip(variables, plan.call.outputs, plan.results, strict=True)
    for (field, type_), output, result in parts:
        doc = docs.get(output.parameter.name, "")
        fields.append(Field(type_, field, doc, is_array(result, scope)))
    comment = f"/** What <code>{function.name}</code> returns. */\n"
    free = escape_names([name], scope.classes.values())[name]
    return ValueClass(free, comment, fields)


def is_array(result: results.Result, scope: Scope) -> bool:
    if not isinstance(result, results.ArrayResult):
        return isinstance(result, results.BytesResult)
    plain = scope.plain_or_none(result.element)
    return plain is not None and not plain.is_enum
