"""The shim's functions, with the signatures that clang finds for them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clang.cindex import AccessSpecifier, Cursor, CursorKind, conf
from clang.cindex import Type as ClangType

from cudnngen import ir
from cudnngen.parse import clang_types, libclang
from cudnngen.parse.cpp import cpp_ast
from cudnngen.parse.cpp.cpp_probes import OBJECT, Line
from cudnngen.parse.cpp.kernels_file import Entry
from cudnngen.parse.cpp.shim_parts import Export, Functor, Gemm, GemmType
from cudnngen.parse.cpp.type_lowering import Types
from cudnngen.parse.items import Unsupported
from cudnngen.parse.type_reader import parameter_names

PREFIX = "cutlass"
NAMESPACE = "cudnngen"
PRELUDE = (
    Line("using cudnngen_status = cutlass::Status;"),
    Line("using cudnngen_stream = cudaStream_t;"),
)
SIZE = ir.Primitive("size_t")
RESERVED = ("out", "n", "stream")
LAST_ERROR = (
    "Says why the calling thread's most recent failed call failed. The text is "
    "overwritten by its next failure."
)


def functor_lines(entry: Entry) -> list[Line]:
    """libclang shows an instantiation's methods only through a `using` of them."""
    alias, probe = entry.alias, entry.probe("calls")
    return [
        Line(f"using {alias} = {entry.type};", entry),
        Line(f"struct {probe} : {alias} {{ using {alias}::operator(); }};", entry),
    ]


class Overload(NamedTuple):
    names: list[str]
    operands: list[ClangType]

    @property
    def size(self) -> int:
        return sum(max(each.get_size(), 0) for each in self.operands)

    @property
    def spellings(self) -> list[str]:
        return [cpp_ast.spelled(each) for each in self.operands]

    @property
    def scalars(self) -> list[bool]:
        """Which operands are scalars: the element type of another, `Array` operand."""
        elements = {
            cpp_ast.spelled(each.get_canonical().get_template_argument_type(0))
            for each in self.operands
            if cpp_ast.is_array_class(each)
        }
        return [each in elements for each in self.spellings]


class Exports:
    def __init__(self, types: Types, top: list[Cursor]) -> None:
        self.types = types
        self.own: dict[str, Cursor] = {}  # What our support code and probes declare.
        for cursor in top:
            if libclang.kind_of(cursor) == CursorKind.NAMESPACE.value:
                if cursor.spelling == NAMESPACE:
                    self.own |= {e.spelling: e for e in libclang.children(cursor)}
            elif cursor.kind.is_declaration() and cursor.spelling.startswith(NAMESPACE):
                self.own[cursor.spelling] = cursor
        self.status, self.stream = (
            types.type(self.own[name].underlying_typedef_type, "")
            for name in ("cudnngen_status", "cudnngen_stream")
        )
        text = ir.Pointer(ir.Primitive("char", const=True))
        self.declare("last_error", [], [LAST_ERROR], returns=text)

    def declare(
        self,
        name: str,
        parameters: Sequence[ir.Parameter],
        text: Sequence[str],
        returns: ir.Type | None = None,
    ) -> ir.Function:
        name = f"{PREFIX}_{name}"
        if name in self.types.names.taken:
            raise Unsupported(f"{name} would be declared twice; rename the entry")
        function = ir.Function(
            name=self.types.names.claim(name),
            returns=returns or self.status,
            parameters=tuple(parameters),
            doc=ir.Doc(tuple(map(ir.Paragraph, text))),
        )
        self.types.declarations[name] = function
        return function

    def interface(
        self, name: str, owner: str, prefix: str = "", about: Sequence[str] = ()
    ) -> Iterator[Export]:
        """Each method of a class in support/interfaces.h, as a function."""
        for method in cpp_ast.of_kind(self.own[name], CursorKind.CXX_METHOD):
            given = list(method.get_arguments())
            parameters = [
                ir.Parameter(each.spelling, self.types.type(each.type, ""))
                for each in given
            ]
            text = [method.brief_comment, *about]
            yield Export(
                self.declare(prefix + method.spelling, parameters, text),
                f"{owner}::{method.spelling}",
                tuple(converted(each.spelling, each.type) for each in given),
            )

    def memory(self) -> tuple[Export, ...]:
        return tuple(self.interface("Memory", "Memory"))

    def gemm(self, type_: GemmType) -> Gemm:
        entry, name = type_.entry, type_.interface
        owner, about = f"{name}<{entry.alias}>", type_.description
        try:
            return Gemm(type_, (*self.interface(name, owner, f"{entry.name}_", about),))
        except Unsupported as reason:
            raise entry.error(str(reason)) from reason

    def functor(self, entry: Entry) -> Functor:
        """Overloads with scalars get a suffix such as `_array_scalar`."""
        overloads = self.overloads(entry)
        main = max(overloads, key=lambda each: (not any(each.scalars), each.size))
        pairs = []
        for overload in overloads:
            result = self.result(entry, overload)
            shape = ["scalar" if each else "array" for each in overload.scalars]
            name = entry.name if overload is main else "_".join([entry.name, *shape])
            try:
                if result is None:  # The answer comes in the next parse.
                    for each in overload.operands:
                        self.types.type(each, entry.name)
                elif overload is main or any(overload.scalars):
                    pairs.append(self.element_wise(entry, name, overload, result))
                else:
                    listed = ", ".join(overload.spellings)
                    why = f"bound without its overload for ({listed})"
                    self.types.skipped.append(ir.Skipped(f"{PREFIX}_{entry.name}", why))
            except Unsupported as reason:
                raise entry.error(str(reason)) from reason
        return Functor(entry, tuple(p[0] for p in pairs), tuple(p[1] for p in pairs))

    def overloads(self, entry: Entry) -> list[Overload]:
        probe = self.own[entry.probe("calls")]
        (using,) = cpp_ast.of_kind(probe, CursorKind.USING_DECLARATION)
        (group,) = cpp_ast.of_kind(using, CursorKind.OVERLOADED_DECL_REF)
        count = conf.lib.clang_getNumOverloadedDecls(group)
        methods = [conf.lib.clang_getOverloadedDecl(group, i) for i in range(count)]
        found = []
        for method in sorted(methods, key=lambda each: each.location.offset):
            given = list(method.get_arguments())
            is_public = method.access_specifier == AccessSpecifier.PUBLIC
            if is_public and method.kind == CursorKind.CXX_METHOD and given:
                names = [
                    f"{n}_" if n in RESERVED else n for n in parameter_names(given)
                ]
                found.append(Overload(names, [cpp_ast.referent(p.type) for p in given]))
        if not found:
            raise entry.error("its operator() is a template, or takes no operands")
        return found

    def result(self, entry: Entry, overload: Overload) -> ClangType | None:
        """Only a call makes clang compile the body, which may not suit the types."""
        operands = (f"{OBJECT}<{each} const>" for each in overload.spellings)
        call = f"{entry.alias}{{}}({', '.join(operands)})"
        compiled = self.types.questions.expression(call, entry)
        return None if compiled is None else compiled.type

    def element_wise(
        self, entry: Entry, stem: str, overload: Overload, result: ClangType
    ) -> tuple[Export, Export]:
        parameters, operands, scalars = [], [], overload.scalars
        for name, type_, scalar in zip(
            overload.names, overload.operands, scalars, strict=True
        ):
            value = self.types.value(type_, entry.name)
            spelling = cpp_ast.spelled(type_)
            if scalar:
                parameters.append(ir.Parameter(name, ir.with_const(value, False)))
                operands.append(f"Same<{spelling}>{{as<{spelling}>({name})}}")
            else:
                pointer = ir.Pointer(ir.with_const(value, True))
                parameters.append(ir.Parameter(name, pointer, array=True))
                values = f"as<{spelling} const *>({name})"
                operands.append(f'Each<{spelling}>{{"{name}", {values}}}')
        out = ir.Pointer(ir.with_const(self.types.value(result, entry.name), False))
        parameters += [ir.Parameter("out", out, array=True), ir.Parameter("n", SIZE)]
        indexed = ", ".join(
            each if scalar else f"{each}[i]"
            for each, scalar in zip(overload.names, scalars, strict=True)
        )
        what = f"out[i] = f({indexed}) for each i below n, where f is a {entry.type}."
        leading = (f"as<{cpp_ast.spelled(result)} *>(out)", "n")
        on_gpu = [*parameters, ir.Parameter("stream", self.stream)]
        return (
            Export(
                self.declare(f"{stem}_host", parameters, [f"Computes {what}"]),
                f"on_host<{entry.alias}>",
                (*leading, *operands),
            ),
            Export(
                self.declare(f"{stem}_device", on_gpu, [f"On a GPU stream, {what}"]),
                f"on_device<{entry.alias}>",
                (*leading, "as<::cudaStream_t>(stream)", *operands),
            ),
        )


def converted(name: str, type_: ClangType) -> str:
    if clang_types.canonical_kind(type_) in clang_types.PRIMITIVES:
        return name
    target = cpp_ast.spelled(type_)
    is_global = cpp_ast.is_record(type_.get_canonical().get_pointee()) and (
        "::" not in target
    )
    # Without `::`, the name would mean the C struct.
    return f"as<{'::' if is_global else ''}{target}>({name})"
