"""A class for each enum and each struct, ready for the templates."""

from types import SimpleNamespace as View

from cudnngen import ir
from cudnngen.roles.names import distinct
from cudnngen.targets.java.checked.scope import Scope
from cudnngen.targets.java.literals import number_literal
from cudnngen.targets.java.reserved import JAVA_KEYWORDS
from cudnngen.targets.naming import escape_names

RESERVED = JAVA_KEYWORDS | {"LISTED", "Listed"}


def heading(declaration: ir.Item, remark: str, scope: Scope) -> str:
    """What stands before a class: its comment, and its mark."""
    mark = "" if declaration.deprecated is None else "@Deprecated\n"
    return scope.javadoc.of(declaration, remark=remark) + mark


def constants_of(enum: ir.Enum) -> dict[str, str]:
    return escape_names((each.name for each in enum.enumerators), RESERVED)


def enum_view(enum: ir.Enum, scope: Scope) -> View:
    """The constants keep their C names, which no later release can change."""
    class_ = scope.classes[enum.name]
    names = constants_of(enum)
    constants = []
    for each in enum.enumerators:
        is_bare = each.doc is None and each.deprecated is None
        value = f'LISTED.add({number_literal(each.value, "int")}, "{each.name}")'
        constant = f"public static final {class_} {names[each.name]} = {value};"
        constants.append(constant if is_bare else heading(each, "", scope) + constant)
    return View(
        name=class_,
        heading=heading(enum, f"In C: <code>{enum.name}</code>.", scope),
        constants="\n".join(constants),
    )


def field_view(type_: str, name: str, doc: str, **conversions: str) -> View:
    copy = ".clone()" if type_.endswith("[]") else ""
    own = View(type=type_, name=name, declaration=f"{type_} {name}", doc=doc, copy=copy)
    return View(**vars(own), **conversions)


def record_view(record: ir.Record, scope: Scope) -> View:
    c_names = [each.name for each in record.fields]
    words = distinct(map(scope.roles.namer.split, c_names))
    names = scope.members(dict(zip(c_names, words, strict=True)))
    accessors = scope.names.fields(record)
    return View(
        name=scope.classes[record.name],
        heading=heading(record, f"A copy of a <code>{record.name}</code>.", scope),
        raw=scope.names.qualified(record.name),
        fields=[
            record_field(each, names[each.name], f"raw.{accessors[each.name]}", scope)
            for each in record.fields
        ],
    )


def record_field(member: ir.Field, name: str, accessor: str, scope: Scope) -> View:
    own, doc = f"this.{name}", heading(member, "", scope)
    match scope.api.resolve(member.type):
        case ir.Array(of=element, length=length):
            java = scope.plain(element).java
            array = f"var {name}_ = new {java}[{length}];"
            checked = f'Values.length({own}.length, {length}, "{name}")'
            return field_view(
                f"{java}[]",
                name,
                doc,
                before=f"{array}\n{accessor}().get({name}_);",
                read=f"{name}_",
                write=f"{accessor}().put({own}, 0, {checked});",
            )
        case ir.Pointer():
            pointer = f"new {scope.raw_class(member.type)}(Values.pointer({own}))"
            java, read, written = "long", f"Values.address({accessor}())", pointer
        case _:
            plain = scope.plain(member.type)
            java, read = plain.java, plain.from_raw(f"{accessor}()")
            written = plain.to_raw(own, name)
    write = f"{accessor}({written});"
    return field_view(java, name, doc, before="", read=read, write=write)
