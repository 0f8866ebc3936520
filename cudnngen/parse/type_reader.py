"""Types, read into the IR together with the declarations that they need."""

import re
from collections.abc import Sequence
from typing import cast

from clang.cindex import Cursor, CursorKind, TypeKind
from clang.cindex import Type as ClangType

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.parse import clang_types, libclang
from cudnngen.parse.catalog import Catalog
from cudnngen.parse.clang_types import ARRAYS, FUNCTIONS, canonical_kind, is_const
from cudnngen.parse.items import Unsupported, checked_name
from cudnngen.parse.tagged_types import TaggedTypes
from cudnngen.parse.type_names import TAGS

MAX_TYPE_DEPTH = 100


class Reader:
    """Reads each type when it is first used, so unused foreign types stay out.

    In every method, `hint` is the name to give a type that has none. `within` is the
    declaration being read, which holds the names of a callback's parameters.
    """

    def __init__(self, catalog: Catalog, platform: ir.Platform) -> None:
        self.catalog = catalog
        self.platform = platform
        self.tagged = TaggedTypes(catalog, self.value)
        self.meaning = clang_types.Typedefs().meaning
        self.typedefs: dict[str, ir.Type] = {}
        self.stand_ins: dict[str, str] = {}  # Their names, by C spelling.
        self.passed_as: dict[int, tuple[ir.Type, bool]] = {}  # By clang's type.
        self.depth = 0

    def type(
        self, type_: ClangType, hint: str, within: Cursor | None = None
    ) -> ir.Type:
        self.depth += 1
        try:
            if self.depth > MAX_TYPE_DEPTH:
                message = f"types nest more than {MAX_TYPE_DEPTH} deep"
                raise InputError(f"{self.catalog.files.header.path}: {message}")
            read = self.unqualified(type_, hint, within)
        finally:
            self.depth -= 1
        return ir.with_const(read, True) if is_const(type_) else read

    def unqualified(
        self, type_: ClangType, hint: str, within: Cursor | None
    ) -> ir.Type:
        kind = libclang.kind_of(type_)
        if kind in clang_types.PRIMITIVES:
            return ir.Primitive(clang_types.PRIMITIVES[kind])
        if kind == TypeKind.POINTER.value:
            return self.pointer(type_.get_pointee(), hint, within)
        if kind in ARRAYS and kind != TypeKind.VARIABLEARRAY.value:
            element = self.value(type_.element_type, hint, within)
            return ir.Array(element, max(type_.get_array_size(), 0))
        if kind in (*clang_types.SUGAR, TypeKind.RECORD.value, TypeKind.ENUM.value):
            declaration = type_.get_declaration()
            if libclang.kind_of(declaration) in TAGS:
                return self.tagged.type(declaration, hint)
            return self.typedef(declaration)
        if kind != canonical_kind(type_):  # `typeof`, for one.
            return self.type(type_.get_canonical(), hint, within)
        raise Unsupported(f"'{type_.spelling}' has no equivalent in every language")

    def value(self, type_: ClangType, hint: str, within: Cursor | None) -> ir.Type:
        """A type that is held by value, so that its layout must be known."""
        read = self.type(type_, hint, within)
        declaration = self.tagged.definition(read)
        if isinstance(declaration, ir.Opaque):
            reason = self.catalog.unusable_by_value.get(declaration.name)
            fault = "is empty" if type_.get_size() == 0 else "is never defined"
            raise Unsupported(reason or f"'{type_.spelling}' {fault}")
        return read

    def pointer(self, target: ClangType, hint: str, within: Cursor | None) -> ir.Type:
        try:
            if canonical_kind(target) not in FUNCTIONS:
                return ir.Pointer(self.type(target, hint, within))
            if libclang.kind_of(target) in clang_types.SUGAR:
                named = self.typedef(target.get_declaration())
                opaque = isinstance(self.tagged.definition(named), ir.Opaque)
                return ir.Pointer(named) if opaque else named
            callback = ir.Pointer(self.signature(target, hint, within))
        except Unsupported as reason:
            return ir.Pointer(self.stand_in(target, reason))
        if within is not None and within.kind == CursorKind.TYPEDEF_DECL:
            written = within.underlying_typedef_type
            if written.get_pointee() == target:
                return callback
        name = self.catalog.names.claim(hint, f"{hint}_fn")
        return self.catalog.add(ir.Typedef(name=name, type=callback, spelling=""))

    def stand_in(self, target: ClangType, reason: Unsupported) -> ir.Type:
        """An opaque type for what cannot be bound but may still be pointed to."""
        spelling = target.get_canonical().spelling
        if canonical_kind(target) not in FUNCTIONS:  # Or it is the result's `const`.
            spelling = spelling.removeprefix("const ")
        if spelling not in self.stand_ins:
            name = "_".join(["opaque", *re.findall(r"[A-Za-z0-9]+", spelling)])
            name = self.stand_ins[spelling] = self.catalog.names.claim(name)
            self.catalog.add(ir.Opaque(name=name, spelling=f"__typeof__({spelling})"))
            self.catalog.skipped.append(ir.Skipped(name, f"bound as opaque: {reason}"))
        return ir.Named(self.stand_ins[spelling], is_const(target))

    def signature(
        self,
        function: ClangType,
        hint: str,
        within: Cursor | None,
        may_vary: bool = False,
    ) -> ir.FunctionType:
        """With `may_vary`, it leaves out a `...`. No callback may have one."""
        function = self.meaning(function).bare
        convention = libclang.native("getFunctionTypeCallingConv")(function)
        if convention != libclang.C_CALLING_CONVENTION:
            raise Unsupported("it does not use the C calling convention")
        types: list[ClangType] = []
        if libclang.kind_of(function) == TypeKind.FUNCTIONPROTO.value:
            if function.is_function_variadic() and not may_vary:
                raise Unsupported("it takes a variable number of arguments")
            types = libclang.argument_types(function)
        cursors: Sequence[Cursor | None] = []
        if within is not None and within.kind == CursorKind.FUNCTION_DECL:
            cursors = libclang.arguments(within)
        elif within is not None:
            # If a callback returns a callback, these may name the other's parameters.
            named = list(clang_types.parameters_of(within))
            cursors = named if [cursor.type for cursor in named] == types else []
        if len(cursors) != len(types):
            cursors = [None] * len(types)
        returns = self.passed(function.get_result(), f"{hint}_result", None)
        parameters = [
            self.parameter(type_, name, f"{hint}_{name}", cursor)
            for type_, name, cursor in zip(
                types, parameter_names(cursors), cursors, strict=True
            )
        ]
        return ir.FunctionType(ir.with_const(returns, False), tuple(parameters))

    def parameter(
        self, type_: ClangType, name: str, hint: str, cursor: Cursor | None
    ) -> ir.Parameter:
        """Most parameters repeat a type, which is then read only once."""
        if known := self.passed_as.get(type_.data[0]):
            return ir.Parameter(name, *known)
        declared = len(self.catalog.declarations)
        read = self.new_parameter(type_, name, hint, cursor)
        # A type that this use declared may be named after it, so it is not reused. Nor
        # is a record that is still being read, which may turn out to be opaque storage.
        core = self.catalog.core(read.type)
        is_unread = isinstance(core, ir.Named) and not self.tagged.definition(core)
        if len(self.catalog.declarations) == declared and not is_unread:
            self.passed_as[type_.data[0]] = read.type, read.array
        return read

    def new_parameter(
        self, type_: ClangType, name: str, hint: str, cursor: Cursor | None
    ) -> ir.Parameter:
        kind = canonical_kind(type_)
        if self.meaning(type_).is_va_list:
            raise Unsupported("it takes a va_list")
        if kind in FUNCTIONS:
            return ir.Parameter(name, self.pointer(type_, hint, cursor))
        if kind not in ARRAYS:
            return ir.Parameter(name, self.passed(type_, hint, cursor))
        element = self.meaning(type_).bare.element_type
        if canonical_kind(element) == TypeKind.VARIABLEARRAY.value:
            raise Unsupported("it takes an array whose rows have a variable length")
        pointer = self.pointer(element, hint, cursor)
        if isinstance(pointer, ir.Pointer) and is_const(type_.get_canonical()):
            pointer = ir.Pointer(ir.with_const(pointer.to, True))
        return ir.Parameter(name, pointer, array=True)

    def passed(self, type_: ClangType, hint: str, within: Cursor | None) -> ir.Type:
        """A type passed by value. A record's fields decide which registers it uses."""
        read = self.value(type_, hint, within)
        declaration = self.tagged.definition(read)
        if declaration and declaration.name in self.catalog.unusable_by_value:
            name = declaration.name
            raise Unsupported(passes_storage(name))
        return read

    def finish(self) -> None:
        """Read the records that were only pointed to, and look at each callback again.

        A callback within a record may take that record by value. It is read before the
        record turns out to be storage.
        """
        self.tagged.complete_all()
        catalog = self.catalog
        for each in list(catalog.declarations.values()):
            if isinstance(each, ir.Typedef) and (signature := each.signature):
                passed = signature.returns, *(p.type for p in signature.parameters)
                held = {d.name for t in passed if (d := self.tagged.definition(t))}
                if storage := held & catalog.unusable_by_value.keys():
                    self.make_opaque(each, passes_storage(min(storage)))

    def make_opaque(self, callback: ir.Typedef, reason: str) -> None:
        """It stays a pointer, since records hold it, but no longer to a function."""
        catalog, name = self.catalog, callback.name
        target = ir.Opaque(name=catalog.names.claim(f"{name}_target"), spelling="")
        catalog.add(callback.replace(type=ir.Pointer(catalog.add(target))))
        report = ir.Skipped(name, f"bound as opaque: {reason}", callback.location)
        catalog.skipped.append(report)

    def typedef(self, cursor: Cursor) -> ir.Type:
        name = checked_name(cursor.spelling)
        if name not in self.typedefs:
            self.typedefs[name] = self.read_typedef(cursor.canonical, name)
        return self.typedefs[name]

    def read_typedef(self, cursor: Cursor, name: str) -> ir.Type:
        written = cursor.underlying_typedef_type
        if name in ir.PRIMITIVE_NAMES and is_standard(cursor, name, self.platform):
            return ir.Primitive(name)
        target = written.get_declaration()
        if libclang.kind_of(target) in TAGS and self.tagged.is_named(target, name):
            return self.tagged.type(target, name)
        foreign = not self.catalog.files.is_bound(cursor)
        if foreign and name == "FILE":  # Its insides differ in every C library.
            return self.catalog.add(ir.Opaque(name=name, foreign=True))
        is_function = canonical_kind(written) in FUNCTIONS
        if foreign and name.startswith("__") and not is_function:
            return self.type(written, name.lstrip("_"))
        item = self.catalog.item(cursor)
        try:
            if self.meaning(cursor.type).is_va_list:
                raise Unsupported("va_list has no equivalent in every language")
            if cursor.type.get_align() != written.get_align():
                raise Unsupported(f"the typedef {name} changes its type's alignment")
            if not is_function:
                type_ = self.type(written, f"{name}_target", cursor)
            elif libclang.kind_of(written) in clang_types.SUGAR:
                type_ = self.typedef(target)
            else:  # A function type is only ever used through a pointer.
                type_ = ir.Pointer(self.signature(written, name, cursor))
        except Unsupported as reason:
            if name in self.typedefs:  # A record that it passes holds it. See `finish`.
                return self.typedefs[name]
            self.catalog.unusable_by_value[name] = str(reason)
            self.catalog.skip(name, f"bound as opaque: {reason}", cursor)
            return self.catalog.add(ir.Opaque(name=name, foreign=foreign, **item))
        # Another name for an opaque function type stays a function type.
        is_callback = is_function and not self.tagged.definition(type_)
        spelling = f"__typeof__({name} *)" if is_callback else None
        return self.catalog.add(
            ir.Typedef(
                name=name, type=type_, foreign=foreign, spelling=spelling, **item
            )
        )


def passes_storage(name: str) -> str:
    return f"it passes {name} by value, and only C knows in which registers"


def is_standard(typedef: Cursor, name: str, platform: ir.Platform) -> bool:
    """An old header may define `bool` or `int32_t` itself, and as something else."""
    meant = typedef.underlying_typedef_type.get_canonical()
    actual = clang_types.PRIMITIVES.get(libclang.kind_of(meant))
    if actual is None or not name.endswith("_t"):
        return actual == name
    given, claimed = ir.Primitive(actual), ir.Primitive(cast(ir.PrimitiveName, name))
    same_size = platform.size_of(given) == platform.size_of(claimed)
    return same_size and platform.is_signed(given) == platform.is_signed(claimed)


def parameter_names(cursors: Sequence[Cursor | None]) -> list[str]:
    given = ["" if cursor is None else cursor.spelling for cursor in cursors]
    names = []
    for number, name in enumerate(given, 1):
        if not (name.isascii() and name.isidentifier()):
            name = f"arg{number}"
            while name in given:
                name += "_"
        names.append(name)
    return names
