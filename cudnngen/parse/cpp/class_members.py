"""A class as C must hold it: one flat list of members, its bases' first."""

from collections import Counter
from dataclasses import dataclass, replace

from clang.cindex import AccessSpecifier, Cursor, CursorKind, TypeKind, conf
from clang.cindex import Type as ClangType

from cudnngen.parse import clang_types, evaluation, libclang
from cudnngen.parse.cpp import cpp_ast
from cudnngen.parse.cpp.cpp_probes import OBJECT, Questions
from cudnngen.parse.cpp.interpreter import Cell, Frame, Interpreter
from cudnngen.parse.items import Unsupported, with_next
from cudnngen.parse.type_names import key

# The tests that a type must pass to be plain data, and what each failure means.
PLAIN_DATA = {
    "!__is_polymorphic({T})": "it has virtual functions",
    "__is_trivially_destructible({T})": "it has a destructor",
    "__is_constructible({T}, {T} const &)": "it cannot be copied",
}
TAKEN_IN_C = ("restrict", "typeof", "linux", "unix")


@dataclass(frozen=True)
class Member:
    name: str
    type: ClangType
    offset: int
    field: Cursor
    described: tuple[Cursor, Cursor | None]  # Its comment's owner, and the next cursor.
    designator: str | None  # For `offsetof`, where C++ has a way to name it.
    index: int | None = None  # Set if it is one element of an array field.

    def within(self, whole: Cell) -> Cell:
        cell = whole.part(key(self.field))
        return cell if self.index is None else cell.part(self.index)


def unmet_requirement(record: Cursor, questions: Questions) -> str | None:
    """Why the class is not plain data. Asking also instantiates a template."""
    if cpp_ast.is_nameless(record):
        # An expression cannot name it. The tests of its outer class cover the rest.
        is_virtual = any(m.is_virtual_method() for m in libclang.children(record))
        return "it has virtual functions" if is_virtual else None
    name = cpp_ast.spelled(record.type)
    for later in (f"{name}()", f"__is_empty({name})", *elements_probe(record)):
        questions.expression(later)  # It is needed later, and this saves a parse.
    answers = {
        reason: questions.number(test.format(T=name), until_known=1)
        for test, reason in PLAIN_DATA.items()
    }
    if None in answers.values():
        return "it is never defined"
    return next((reason for reason, holds in answers.items() if not holds), None)


def elements_probe(record: Cursor) -> list[str]:
    """`Array<half_t, 8>` stores four ints. Ask for its eight halves instead."""
    name = cpp_ast.spelled(record.type)
    if not cpp_ast.is_array_class(record.type):
        return []
    return [f"&{OBJECT}<{name}::Element[{name}::kElements]>"]


def members_of(record: Cursor, questions: Questions) -> list[Member]:
    members = flattened(record, questions)
    if len({key(each.field) for each in members}) < len(members):
        raise Unsupported("it has the same base class twice")
    for probe in filter(None, map(questions.expression, elements_probe(record))):
        declared = probe.type.get_canonical().get_pointee()
        if [each.type.get_size() for each in members] == [declared.get_size()]:
            return [replace(members[0], type=declared)]
    if any(is_hidden(each.field) for each in members):
        members = named_by_accessors(record, members, questions)
    return with_distinct_names(sorted(members, key=lambda each: each.offset))


def flattened(record: Cursor, questions: Questions) -> list[Member]:
    members = []
    for base in cpp_ast.bases_of(record):
        if conf.lib.clang_isVirtualBase(base):
            raise Unsupported("it has a virtual base class")
        start = base_offset(record, base.type, questions)
        questions.expression(f"{cpp_ast.spelled(base.type)}()")  # It saves a parse.
        for each in flattened(cpp_ast.definition_of(base.type), questions):
            members.append(replace(each, offset=start + each.offset))
    fields = list(record.type.get_fields())
    for field, following in with_next(fields):
        if field.is_bitfield():
            raise Unsupported("it has bit-fields, which each compiler lays out its way")
        anonymous = cpp_ast.is_anonymous(field.type.get_declaration())
        name = None if anonymous else field.spelling
        offset = field.get_field_offsetof() // 8
        described = (field, following)
        members.append(
            Member(name or "anon", field.type, offset, field, described, name)
        )
    if cpp_ast.pattern_of(record) is not None:
        # libclang hides a template's bases. One with data shifts the first field.
        empty = f"__is_empty({cpp_ast.spelled(record.type)})"
        if members[0].offset if members else not questions.number(empty, until_known=1):
            raise Unsupported(
                "it is a template with virtual functions or inherited data"
            )
    return members


def base_offset(record: Cursor, base: ClangType, questions: Questions) -> int:
    address = f"&{OBJECT}<{cpp_ast.spelled(record.type)}>"
    distance = f"(char *)({cpp_ast.spelled(base)} *){address} - (char *){address}"
    offset = questions.number(distance, until_known=0)
    if offset is None:
        raise Unsupported(f"its base class {cpp_ast.spelled(base)} cannot be placed")
    return offset


def is_hidden(member: Cursor) -> bool:
    return bool(member.access_specifier != AccessSpecifier.PUBLIC)


def accessors(record: Cursor) -> list[Cursor]:
    """The public methods that take nothing and return a reference."""
    methods = cpp_ast.of_kind(
        cpp_ast.pattern_of(record) or record, CursorKind.CXX_METHOD
    )
    found = [
        method
        for method in methods
        if method.spelling.isidentifier()
        and cpp_ast.is_reference(method.result_type)
        and not (is_hidden(method) or method.is_static_method())
        and not list(method.get_arguments())
    ]
    for base in cpp_ast.bases_of(record):
        found += accessors(cpp_ast.definition_of(base.type))
    return found


def named_by_accessors(
    record: Cursor, members: list[Member], questions: Questions
) -> list[Member]:
    """`GemmCoord` is a private `idx[3]`, which its users know as m(), n() and k()."""
    whole = Cell()
    reached: dict[Cell, Cursor] = {}
    for method in accessors(record):
        target = f"{OBJECT}<{cpp_ast.spelled(record.type)}>"
        address = questions.expression(f"&{target}.{method.spelling}()")
        if address is not None:
            call = evaluation.unwrapped(cpp_ast.operands(address)[0])
            try:
                cell = Interpreter(questions).call(call.referenced, [], Frame(whole))
            except Unsupported:
                continue
            reached.setdefault(cell, method)
    renamed = []
    for member in members:
        for pieces in ([member], elements(member, len(reached))):
            methods = [reached.get(piece.within(whole)) for piece in pieces]
            if is_hidden(member.field) and pieces and all(methods):
                renamed += [
                    replace(piece, name=method.spelling, described=(method, None))
                    for piece, method in zip(pieces, filter(None, methods), strict=True)
                ]
                break
        else:
            renamed.append(member)
    return renamed


def elements(member: Member, at_most: int) -> list[Member]:
    array = member.type.get_canonical()
    is_array = clang_types.canonical_kind(array) == TypeKind.CONSTANTARRAY.value
    if not is_array or array.element_count > at_most:
        return []
    return [
        replace(
            member,
            type=array.element_type,
            offset=member.offset + index * array.element_type.get_size(),
            designator=f"{member.designator}[{index}]",
            index=index,
        )
        for index in range(array.element_count)
    ]


def with_distinct_names(members: list[Member]) -> list[Member]:
    """A member that hides one of a base keeps the name, as it does in C++."""
    fields = Counter(each.field.spelling for each in members if not each.index)
    taken, result = set(TAKEN_IN_C), []
    for member in reversed(members):
        name = member.name
        while name in taken:
            name += "_"
        taken.add(name)
        designator = member.designator if fields[member.field.spelling] == 1 else None
        result.append(replace(member, name=name, designator=designator))
    return result[::-1]
