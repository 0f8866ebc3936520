"""Questions about C++ classes and expressions that several readers share."""

import re

from clang.cindex import Cursor, CursorKind, TypeKind, conf
from clang.cindex import Type as ClangType

from cudnngen.parse import clang_types, evaluation, libclang

RECORDS = (
    CursorKind.STRUCT_DECL.value,
    CursorKind.CLASS_DECL.value,
    CursorKind.UNION_DECL.value,
)
REFERENCES = (TypeKind.LVALUEREFERENCE.value, TypeKind.RVALUEREFERENCE.value)


def of_kind(cursor: Cursor, kind: CursorKind) -> list[Cursor]:
    return libclang.of_kind(libclang.children(cursor), kind)


def operands(cursor: Cursor) -> list[Cursor]:
    """The expressions among its children, without the types that it names."""
    inner = libclang.children(cursor)
    return [each for each in inner if libclang.kind_of(each) in evaluation.EXPRESSIONS]


def initializer(declaration: Cursor) -> Cursor | None:
    """Its initial value. The 3 in `int a[3]` or `Coord<3> a` is not one."""
    name_at = libclang.position(declaration.location)[2]
    wanted = clang_types.canonical_kind(referent(declaration.type))
    for each in operands(declaration)[-1:]:
        # Within a macro, the name and all after it are at the same place.
        end = each.extent.end
        follows = libclang.position(end)[2] > name_at or end == declaration.extent.end
        if follows and clang_types.canonical_kind(each.type) == wanted:
            return each
    return None


def is_record(type_: ClangType) -> bool:
    return bool(clang_types.canonical_kind(type_) == TypeKind.RECORD.value)


def is_array_class(type_: ClangType) -> bool:
    return is_record(type_) and spelled(type_).startswith("cutlass::Array<")


def is_reference(type_: ClangType) -> bool:
    return clang_types.canonical_kind(type_) in REFERENCES


def referent(type_: ClangType) -> ClangType:
    """The type itself, or the one that it is a reference to."""
    if libclang.kind_of(type_) in REFERENCES:
        return type_.get_pointee()
    return type_.get_canonical().get_pointee() if is_reference(type_) else type_


def definition_of(type_: ClangType) -> Cursor:
    declaration = type_.get_canonical().get_declaration()
    return declaration.get_definition() or declaration


def spelled(type_: ClangType) -> str:
    """The type's full C++ name, without an outermost `const`."""
    canonical = type_.get_canonical()
    text: str = canonical.spelling.replace("(anonymous namespace)::", "")
    if libclang.kind_of(canonical) == TypeKind.POINTER.value:
        return text.removesuffix("const")
    return text.removeprefix("const ")


def is_nameless(cursor: Cursor) -> bool:
    text = spelled(cursor.type)
    return "(unnamed " in text or "(anonymous " in text


def is_anonymous(record: Cursor) -> bool:
    """Whether its members are named as if they were those of the class around it."""
    return bool(libclang.native("Cursor_isAnonymousRecordDecl")(record))


def pattern_of(record: Cursor) -> Cursor | None:
    """The template of an instantiation, whose own bases and methods libclang hides."""
    has_members = any(
        each.kind.is_declaration() or each.kind == CursorKind.CXX_BASE_SPECIFIER
        for each in libclang.children(record)
    )
    return None if has_members else template_of(record)


def template_of(specialization: Cursor) -> Cursor | None:
    template = conf.lib.clang_getSpecializedCursorTemplate(specialization)
    return template and (template.get_definition() or template)


def bases_of(record: Cursor) -> list[Cursor]:
    return of_kind(record, CursorKind.CXX_BASE_SPECIFIER)


def all_fields(record: Cursor) -> list[Cursor]:
    bases = (definition_of(each.type) for each in bases_of(record))
    return [*(f for base in bases for f in all_fields(base)), *record.type.get_fields()]


def type_name(cursor: Cursor) -> str:
    """`cutlass::Array<cutlass::half_t, 8>` is `cutlass_Array_half_t_8`."""
    template, _, arguments = spelled(cursor.type).partition("<")
    arguments = arguments.replace("*", " ptr ").replace("-", " minus ")
    words = [each.rpartition("::")[2] for each in re.findall(r"[\w:]+", arguments)]
    return "_".join([*template.split("::"), *words])


def scoped_name(cursor: Cursor) -> str:
    """Its qualified name, with `_` for `::`."""
    if cursor.kind == CursorKind.TRANSLATION_UNIT:
        return ""
    if libclang.kind_of(cursor) in RECORDS and not is_nameless(cursor):
        return type_name(cursor)
    own = cursor.spelling if libclang.kind_of(cursor) not in RECORDS else ""
    return "_".join(filter(None, (scoped_name(cursor.semantic_parent), own)))
