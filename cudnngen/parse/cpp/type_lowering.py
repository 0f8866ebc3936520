"""C++ types, lowered to C together with the declarations that they need."""

from typing import cast

from clang.cindex import Cursor, CursorKind, TypeKind
from clang.cindex import Type as ClangType

from cudnngen import ir
from cudnngen.parse import clang_types, items, libclang
from cudnngen.parse.cpp import cpp_ast
from cudnngen.parse.cpp.class_members import Member, members_of, unmet_requirement
from cudnngen.parse.cpp.cpp_ast import scoped_name, type_name
from cudnngen.parse.cpp.cpp_probes import Questions
from cudnngen.parse.cpp.interpreter import Cell, Frame, Interpreter
from cudnngen.parse.cpp.padding import padded_record
from cudnngen.parse.cpp.shim_parts import Twin
from cudnngen.parse.cpp.struct_defaults import Defaults
from cudnngen.parse.items import Describer, ItemFields, Unsupported
from cudnngen.parse.type_names import Names, key
from cudnngen.parse.type_reader import is_standard

ALIASES = (CursorKind.TYPEDEF_DECL.value, CursorKind.TYPE_ALIAS_DECL.value)
UNNAMED_SCOPES = (CursorKind.TRANSLATION_UNIT, CursorKind.LINKAGE_SPEC)


class Types:
    """In each method, `hint` is the name to give a type that has none."""

    def __init__(self, describer: Describer, questions: Questions) -> None:
        self.describer = describer
        self.questions = questions
        self.names = Names([])
        self.declarations: dict[str, ir.Declaration] = {}
        self.twins: list[Twin] = []
        self.skipped: list[ir.Skipped] = []
        self.members: dict[str, list[Member]] = {}
        self.named: dict[int, ir.Type] = {}
        self.pending: dict[str, Cursor] = {}  # Classes that are yet to be read.

    def item(self, cursor: Cursor, following: Cursor | None = None) -> ItemFields:
        """A library's type, such as `Status`, keeps its comment in any file."""
        item = self.describer.item(cursor, following)
        file, _ = self.describer.files.place(cursor)
        if self.describer.docs and file and not file.bound and is_in_library(cursor):
            item["doc"] = self.describer.doc(file, cursor, following, ())
        return item

    def skip(self, name: str, reason: object, cursor: Cursor) -> None:
        location = self.item(cursor)["location"]
        self.skipped.append(ir.Skipped(name, str(reason), location))

    def add(self, declaration: ir.TypeDeclaration, cursor: Cursor) -> ir.Named:
        foreign = not self.describer.files.is_bound(cursor)
        name, item = declaration.name, self.item(cursor)
        self.declarations[name] = declaration.replace(foreign=foreign, **item)
        return ir.Named(name)

    def type(self, type_: ClangType, hint: str) -> ir.Type:
        const = clang_types.is_const(type_.get_canonical())
        lowered = self.unqualified(type_, hint)
        return ir.with_const(lowered, True) if const else lowered

    def unqualified(self, type_: ClangType, hint: str) -> ir.Type:
        kind, declaration = libclang.kind_of(type_), type_.get_declaration()
        if kind in clang_types.SUGAR and libclang.kind_of(declaration) in ALIASES:
            return self.through_alias(declaration, hint)
        standard = type_.spelling.removeprefix("const ").partition("std::")[2]
        if standard in ir.PRIMITIVE_NAMES:  # `std::int64_t`, through a `using`.
            return ir.Primitive(standard)
        if kind in clang_types.PRIMITIVES:
            return ir.Primitive(clang_types.PRIMITIVES[kind])
        if kind == TypeKind.POINTER.value:
            return self.pointer(type_.get_pointee(), hint)
        if kind == TypeKind.CONSTANTARRAY.value:
            return ir.Array(self.value(type_.element_type, hint), type_.element_count)
        if kind in (TypeKind.RECORD.value, TypeKind.ENUM.value):
            return self.tagged(cpp_ast.definition_of(type_), hint)
        if kind == TypeKind.ELABORATED.value:
            return self.unqualified(type_.get_named_type(), hint)
        if kind != clang_types.canonical_kind(type_):
            return self.unqualified(type_.get_canonical(), hint)
        raise Unsupported(f"C has no equivalent of '{type_.spelling}'")

    def through_alias(self, alias: Cursor, hint: str) -> ir.Type:
        """Aliases are seen through, except `int64_t`, `cudaStream_t` and the like."""
        name, written = alias.spelling, alias.underlying_typedef_type
        if name in ir.PRIMITIVE_NAMES and is_standard(alias, name, ir.Platform()):
            return ir.Primitive(cast(ir.PrimitiveName, name))
        is_pointer = libclang.kind_of(written) == TypeKind.POINTER.value
        if is_pointer and alias.semantic_parent.kind in UNNAMED_SCOPES:
            return self.alias(alias)
        return self.type(written, hint)

    def alias(self, cursor: Cursor) -> ir.Type:
        if key(cursor) not in self.named:
            name = items.checked_name(scoped_name(cursor))
            written = cursor.underlying_typedef_type
            type_: ir.Type
            if points_to_function(written):
                type_ = self.callback(written.get_canonical().get_pointee(), name)
            else:
                type_ = self.type(written, name)
            if type_ != ir.Named(name):  # `typedef struct {...} name` adds nothing.
                typedef = ir.Typedef(name=self.names.claim(name), type=type_)
                type_ = self.add(typedef, cursor)
            self.named[key(cursor)] = type_
        return self.named[key(cursor)]

    def value(self, type_: ClangType, hint: str) -> ir.Type:
        """A type that is held by value, so that its layout must be known."""
        lowered = self.type(type_, hint)
        if isinstance(lowered, ir.Named):
            self.complete(lowered.name)
            if isinstance(self.declarations.get(lowered.name), ir.Opaque):
                # clang calls a class without a name by its path on this machine.
                is_nameless = cpp_ast.is_nameless(cpp_ast.definition_of(type_))
                what = "its type" if is_nameless else cpp_ast.spelled(type_)
                raise Unsupported(f"{what} is not plain data")
        return lowered

    def pointer(self, target: ClangType, hint: str) -> ir.Type:
        if clang_types.canonical_kind(target) not in clang_types.FUNCTIONS:
            return ir.Pointer(self.type(target, hint))
        callback = self.callback(target.get_canonical(), hint)
        name = self.names.claim(f"{hint}_fn")
        self.declarations[name] = ir.Typedef(name=name, type=callback)
        return ir.Named(name)

    def callback(self, function: ClangType, hint: str) -> ir.Pointer:
        types = [function.get_result(), *function.argument_types()]
        if function.is_function_variadic() or any(map(cpp_ast.is_record, types)):
            raise Unsupported(f"C cannot call a '{function.spelling}'")
        returns, *given = (self.type(each, hint) for each in types)
        parameters = (ir.Parameter(f"arg{n}", each) for n, each in enumerate(given, 1))
        return ir.Pointer(ir.FunctionType(returns, tuple(parameters)))

    def tagged(self, cursor: Cursor, hint: str) -> ir.Type:
        if key(cursor) not in self.named:
            if cursor.kind == CursorKind.ENUM_DECL and cursor.type.get_size() > 8:
                raise Unsupported("C has no enum of more than 64 bits")
            nameless = cpp_ast.is_nameless(cursor)
            name = items.checked_name(hint if nameless else type_name(cursor))
            name = self.names.claim(name)
            self.named[key(cursor)] = ir.Named(name)
            if cursor.kind == CursorKind.ENUM_DECL:
                self.enum(cursor, name)
            else:
                self.pending[name] = cursor
        return self.named[key(cursor)]

    def complete_all(self) -> None:
        while self.pending:
            self.complete(next(iter(self.pending)))

    def complete(self, name: str) -> None:
        cursor = self.pending.pop(name, None)
        if cursor is None:
            return
        try:
            self.add(self.record(cursor, name), cursor)
        except Unsupported as reason:
            self.add(ir.Opaque(name=name), cursor)
            # Users expect no fields of a class that is only declared, or is not bound.
            if cursor.is_definition() and self.describer.files.is_bound(cursor):
                self.skip(name, f"bound as opaque: {reason}", cursor)
            return
        if not cpp_ast.is_nameless(cursor):
            members = {m.name: m.designator for m in self.members[name] if m.designator}
            self.twins.append(Twin(name, cpp_ast.spelled(cursor.type), members))

    def record(self, cursor: Cursor, name: str) -> ir.Record:
        """A plain-data class, as the C struct that has the same bytes."""
        if cpp_ast.spelled(cursor.type).startswith("std::"):
            raise Unsupported("each standard library lays it out its own way")
        unmet = unmet_requirement(cursor, self.questions)
        if not cursor.is_definition():
            raise Unsupported("it is never defined")
        members = members_of(cursor, self.questions)
        # First, as a `std::vector` member is a clearer reason than its destructor.
        fields = [self.field(member, name) for member in members]
        if unmet:
            raise Unsupported(unmet)
        record = padded_record(cursor, name, fields, members)
        self.members[name] = members
        try:
            made = Interpreter(self.questions).default(cursor.type, Frame(Cell()))
            defaults = Defaults(self.declarations, self.members).of(record, made)
            return record.replace(defaults=tuple(defaults))
        except Unsupported as reason:
            self.skip(name, f"bound without its default values: {reason}", cursor)
            return record

    def field(self, member: Member, holder: str) -> ir.Field:
        try:
            type_ = self.value(member.type, f"{holder}_{member.name}")
        except Unsupported as reason:
            raise Unsupported(f"its member {member.name}: {reason}") from reason
        name, item = items.checked_name(member.name), self.item(*member.described)
        return ir.Field(name=name, type=type_, offset=member.offset, **item)

    def enum(self, cursor: Cursor, name: str) -> None:
        scope = name if cursor.is_scoped_enum() else scoped_name(cursor.semantic_parent)
        members, spellings = [], {}
        constants = cpp_ast.of_kind(cursor, CursorKind.ENUM_CONSTANT_DECL)
        for each, following in items.with_next(constants):
            wanted = "_".join(filter(None, (scope, each.spelling)))
            member = self.names.claim(items.checked_name(wanted))
            spellings[member] = each.spelling
            item = self.item(each, following)
            value = clang_types.enumerator_value(each)
            members.append(ir.Enumerator(name=member, value=value, **item))
        underlying = enum_underlying(cursor, [each.value for each in members])
        if members:
            enum = ir.Enum(name=name, underlying=underlying, enumerators=tuple(members))
            self.add(enum, cursor)
        else:  # C has no enum without members.
            self.add(ir.Typedef(name=name, type=underlying), cursor)
        if not cpp_ast.is_nameless(cursor):
            self.twins.append(Twin(name, cpp_ast.spelled(cursor.type), spellings))


def enum_underlying(enum: Cursor, values: list[int]) -> ir.Primitive:
    if clang_types.canonical_kind(enum.enum_type) not in clang_types.PRIMITIVES:
        return ir.Primitive(cast(ir.PrimitiveName, f"uint{8 * enum.type.get_size()}_t"))
    found = clang_types.enum_underlying(enum, values)
    return ir.Primitive("unsigned char") if found.name == "bool" else found


def points_to_function(type_: ClangType) -> bool:
    if clang_types.canonical_kind(type_) != TypeKind.POINTER.value:
        return False
    target = type_.get_canonical().get_pointee()
    return clang_types.canonical_kind(target) in clang_types.FUNCTIONS


def is_in_library(cursor: Cursor) -> bool:
    """Whether it is in a namespace other than the standard library's."""
    while cursor.semantic_parent.kind not in UNNAMED_SCOPES:
        cursor = cursor.semantic_parent
    return bool(cursor.kind == CursorKind.NAMESPACE and cursor.spelling != "std")
