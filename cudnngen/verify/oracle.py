"""What the C compiler says about each name that the bindings claim to have.

Every type, size and value here comes from the compiler. The IR supplies only the names,
and the types of a macro's parameters, which C does not state.
"""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from cudnngen import ir
from cudnngen.ir.c_syntax import member_access, original_spelling
from cudnngen.templating import Templates
from cudnngen.verify import debug_info, tools
from cudnngen.verify.c_compiler import Compiler
from cudnngen.verify.type_shapes import Shape

SPREAD = (
    *(0, 1, 2, 3, 7, 31, 32, 100, 255, 256, 1000, 3007, 65536, -1, -2, -7, -3007),
    *(2**31 - 1, 2**31, 0x9E3779B9, 2**32 + 5, 2**63 - 1, 2**63, 0x9E3779B97F4A7C15),
)
MOST_INPUTS = 64
# Overflow wraps, as in the bindings. Other undefined inputs trap and are not compared.
ARITHMETIC = (
    "-fwrapv",
    "-fsanitize=shift-exponent,integer-divide-by-zero",
    "-fsanitize-undefined-trap-on-error",
)


class Trial(NamedTuple):
    """A call of a macro, and the bytes of its result in C."""

    arguments: tuple[int, ...]
    result: bytes


class Oracle:
    def __init__(self, api: ir.Api, compiler: Compiler) -> None:
        self.api = api
        self.compiler = compiler
        self.skipped = {each.name for each in api.skipped}
        self.errors: dict[str, str] = {}  # For the names that C does not have.
        self.callees = self.expand_aliases()
        probes = dict(self.probes())
        self.errors |= compiler.probe(probes, *debug_info.FLAGS, "-o", "probes.o")
        self.info = info = debug_info.DebugInfo(compiler.folder / "probes.o")
        known = [name for name in probes if name not in self.errors]
        self.shapes = {name: info.target_of(f"cudnngen_{name}") for name in known}
        self.alignments = {
            each.name: info.target_of(f"cudnngen1_{each.name}").size
            for each in api.records
            if each.name in self.shapes
        }
        self.symbols = {
            name: info.symbol_in(f"cudnngen_{name}")
            for name in (*self.callees, *(each.name for each in api.variables))
            if name in self.shapes
        }
        for each in api.declarations:
            if each.name in self.shapes:
                self.name_parts(each)
        self.values: dict[str, bytes] = {}
        self.trials: dict[str, list[Trial]] = {each.name: [] for each in api.macros}
        self.evaluate()

    def expand_aliases(self) -> dict[str, str]:
        """The function that C code calls when it writes each name."""
        callees = {each.name: each.name for each in self.api.functions}
        calls = {}
        for alias in self.api.aliases:
            function = self.api.by_name[alias.function]
            assert isinstance(function, ir.Function)
            listed = ",".join(f"cudnngen{n}" for n, _ in enumerate(function.parameters))
            calls[alias.name] = f"({listed})"
        expanded = self.compiler.expand([name + call for name, call in calls.items()])
        for (name, call), text in zip(calls.items(), expanded, strict=True):
            text = text.replace("(", "").replace(")", "")
            if text.endswith(call[1:-1]):
                callees[name] = text.removesuffix(call[1:-1])
            else:
                self.errors[name] = "it does not pass its arguments on as they are"
        return callees

    def probes(self) -> Iterator[tuple[str, str]]:
        """For each name, a variable that points to its type."""
        for each in self.api.types:
            if spelling := original_spelling(self.api, each.name):
                text = f"__typeof__({spelling}) *cudnngen_{each.name};"
                if isinstance(each, ir.Record):
                    text += f"char (*cudnngen1_{each.name})[_Alignof({spelling})];"
                yield each.name, self.unhidden(each.name, text)
        for item in (*self.api.enumerators, *self.api.constants):
            text = f"__typeof__({item.name}) *cudnngen_{item.name};"
            yield item.name, self.unhidden(item.name, text)
        for macro in self.api.macros:
            zeros = ", ".join(f"({c_type(each)})0" for each in macro.parameters)
            name = macro.name
            yield name, f"__typeof__({name}({zeros})) *cudnngen_{name};"
        for initializer in self.api.initializers:
            name, type_ = initializer.name, self.type_of(initializer)
            yield name, f"{type_} cudnngen1_{name} = {name}, *cudnngen_{name};"
        variables = {each.name: each.name for each in self.api.variables}
        for name, callee in (self.callees | variables).items():
            section = f'__attribute__((section(".data.cudnngen_{name}")))'
            text = f"__typeof__({callee}) *cudnngen_{name} {section} = &{callee};"
            yield name, self.unhidden(name, text)

    def type_of(self, initializer: ir.Initializer) -> str:
        return original_spelling(self.api, initializer.type.name)

    def strings_in(self, initializer: ir.Initializer) -> dict[str, int]:
        """The offset of each pointer to a string, by how C reaches it."""
        api, record = self.api, self.api.record_of(initializer)
        return {
            member_access(api, record, each.path): api.place_of(record, each.path)[1]
            for each in initializer.values
            if isinstance(each.value, bytes)
        }

    def unhidden(self, name: str, code: str) -> str:
        """Undefines, around `code`, a skipped macro that hides a bound name."""
        if name not in self.skipped or isinstance(self.api.by_name.get(name), ir.Alias):
            return code
        return (
            f'#pragma push_macro("{name}")\n#undef {name}\n'
            f'{code}\n#pragma pop_macro("{name}")'
        )

    def name_parts(self, declaration: ir.Declaration) -> None:
        """Finds the shapes of unnamed types, from the declaration that uses them."""
        shape = self.shapes[declaration.name]
        match declaration:
            case ir.Record():
                members = {each.name: each.shape for each in shape.reachable()}
                for path in field_paths(self.api, declaration):
                    if path[-1].name in members:
                        self.pair(path[-1].type, members[path[-1].name])
            case (
                ir.Typedef(type=type_)
                | ir.Constant(type=type_)
                | ir.Variable(type=type_)
            ):
                self.pair(type_, shape)
            case ir.Function():
                self.pair(declaration.signature, shape)

    def pair(self, type_: ir.Type, shape: Shape) -> None:
        inner: list[ir.Type] = []
        match type_:
            case ir.Named(name=name) if not original_spelling(self.api, name):
                if name not in self.shapes:
                    self.shapes[name] = shape
                    self.name_parts(self.api.by_name[name])
            case ir.Pointer(to=target) | ir.Array(of=target):
                inner = [target]
            case ir.FunctionType():
                inner = [type_.returns, *(each.type for each in type_.parameters)]
        for each, part in zip(inner, shape.parts, strict=False):
            self.pair(each, part)

    def is_string(self, name: str) -> bool:
        # `(char *)1` is an address and `static const char *const` is a string.
        shape, item = self.shapes[name], self.api.by_name.get(name)
        claimed = isinstance(item, ir.Constant) and isinstance(item.value, bytes)
        return shape.is_text and (shape.kind == "array" or claimed)

    def evaluate(self) -> None:
        """Run a C program that prints each constant, and each macro at each input."""
        items = (*self.api.enumerators, *self.api.constants)
        names = [each.name for each in items if each.name in self.shapes]
        macros = [each for each in self.api.macros if each.name in self.shapes]
        inputs = {each.name: inputs_for(each) for each in macros}
        source = Templates("verify", c_type=c_type).render(
            "values.c", oracle=self, constants=names, macros=macros, inputs=inputs
        )
        compiler = self.compiler
        flags = (*ARITHMETIC, "-Wl,--unresolved-symbols=ignore-all", "-o", "values")
        compiler.compile(source, compiler.support(), *flags)
        printed = tools.run(compiler.folder / "values", cwd=compiler.folder)
        for line in compiler.checked(printed).splitlines():
            _, name, number, data = line.split("\t")
            if name in inputs:
                arguments = inputs[name][int(number)]
                self.trials[name].append(Trial(arguments, bytes.fromhex(data)))
            else:
                self.values[name] = bytes.fromhex(data)


def c_type(parameter: ir.Parameter) -> str:
    """The type of a macro's parameter, written so that it needs no header."""
    assert isinstance(parameter.type, ir.Primitive)
    name = parameter.type.name
    if name == "bool":
        return "_Bool"
    name = "ptrdiff_t" if name == "ssize_t" else name
    return f"__{name[:-2].upper()}_TYPE__" if name.endswith("_t") else name


def inputs_for(macro: ir.Macro) -> list[tuple[int, ...]]:
    """Each argument is 64 bits, which C converts to the parameter's type."""
    spread, count = [each % 2**64 for each in SPREAD], len(macro.parameters)
    if len(spread) ** count <= MOST_INPUTS:
        return list(product(spread, repeat=count))
    random = Random(macro.name)
    # Half are small, since most macros are undefined for most large values.
    pools = [spread[:6], spread] * (MOST_INPUTS // 2)
    return [tuple(random.choices(pool, k=count)) for pool in pools]


def field_paths(api: ir.Api, record: ir.Record) -> Iterator[tuple[ir.Field, ...]]:
    """Each field that C code can name, preceded by the anonymous ones around it."""
    for field in record.all_fields:
        inner = api.definition(field.type) if field.anonymous else None
        if isinstance(inner, ir.Record):
            yield from ((field, *path) for path in field_paths(api, inner))
        else:
            yield (field,)
