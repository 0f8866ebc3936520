"""Macros: constants, integer functions, and second names for declarations."""

from clang.cindex import Cursor, CursorKind, TypeKind

from cudnngen import ir
from cudnngen.parse import clang_types, evaluation, libclang
from cudnngen.parse.definitions import Definition
from cudnngen.parse.items import ItemFields, Unsupported, checked_name
from cudnngen.parse.macro_bodies import (
    NOT_INTEGER,
    ExpressionReader,
    converted,
    retyped,
    uses,
)
from cudnngen.parse.probes import Probes, argument_names
from cudnngen.parse.type_reader import Reader

VARIES = "it uses {}, whose value depends on where or when it is compiled"
WIDER: dict[ir.Type, ir.Type] = {
    ir.Primitive("long"): ir.Primitive("long long"),
    ir.Primitive("unsigned long"): ir.Primitive("unsigned long long"),
}


def read_constant(
    reader: Reader, name: str, expression: Cursor, item: ItemFields
) -> ir.Constant:
    if (string := evaluation.string_value(expression)) is not None:
        return ir.Constant(name=name, type=evaluation.STRING, value=string, **item)
    value: int | float | None
    if evaluation.is_pointer(expression):
        value = evaluation.address_value(expression, reader.platform)
    else:
        value = libclang.evaluate(expression)
    if value is None:
        raise Unsupported("its value is not a constant")
    type_ = ir.with_const(reader.value(expression.type, f"{name}_type", None), False)
    is_int = type_ == ir.INT
    if is_int and (enum := evaluation.enum_of(expression)) is not None:
        type_ = reader.tagged.type(enum, name)
    elif libclang.kind_of(evaluation.unwrapped(expression)) == evaluation.SIZEOF:
        type_ = ir.Primitive("size_t")
    elif type_ in WIDER and needs_64_bits(expression, type_, int(value)):
        type_ = WIDER[type_]
    if isinstance(value, int) and isinstance(
        enum_type := reader.tagged.definition(type_), ir.Enum
    ):
        value = reader.platform.wrap(value, enum_type.underlying)
    return ir.Constant(name=name, type=type_, value=value, **item)


def needs_64_bits(expression: Cursor, type_: ir.Type, value: int) -> bool:
    """Whether a `long` constant stays 64 bits wide on Windows, where `long` has 32.

    `0x100000000` and `UINT64_MAX` do. `~0UL` shrinks with its type.
    """
    assert isinstance(type_, ir.Primitive)
    if ir.Platform(long_size=4).wrap(value, type_) == value:
        return False
    literals = (
        libclang.evaluate(each) or 0
        for each in evaluation.descendants(expression)
        if libclang.kind_of(each) == CursorKind.INTEGER_LITERAL.value
    )
    return value < 2**64 - 2**31 or max(literals, default=0) >= 2**32


def name_in(expression: Cursor, kind: CursorKind) -> str | None:
    """The name, if the expression is only that of a declaration of this kind."""
    core = evaluation.unwrapped(expression)
    is_name = libclang.kind_of(core) == CursorKind.DECL_REF_EXPR.value
    return core.spelling if is_name and core.referenced.kind == kind else None


def function_named(expression: Cursor) -> str | None:
    return name_in(expression, CursorKind.FUNCTION_DECL)


class MacroReader:
    def __init__(self, reader: Reader, probes: Probes) -> None:
        self.reader = reader
        self.probes = probes

    def read(self, macro: Definition, item: ItemFields) -> ir.Declaration | None:
        """None for a macro that holds nothing to bind, such as an attribute."""
        if self.probes.get("defined", macro) is None:
            return None
        name = checked_name(macro.name)
        if not macro.body:
            raise Unsupported("it expands to nothing")
        if varying := self.probes.expansions.of(name).varying:
            raise Unsupported(VARIES.format(min(varying)))
        if macro.parameters is not None:
            if callee := self.forwarded_to(macro):
                return self.alias(name, callee, item)
            return self.function(macro, item)
        if (expression := self.probes.expression("value", macro)) is not None:
            if function := function_named(expression):
                return self.alias(name, function, item)
            named = name_in(expression, CursorKind.VAR_DECL)
            meant = self.reader.catalog.declarations.get(named or "")
            if isinstance(meant, ir.Variable):
                item["deprecated"] = meant.deprecated
                return ir.Variable(
                    name=name, type=meant.type, label=meant.symbol, **item
                )
            return read_constant(self.reader, name, expression, item)
        if (typedef := self.probes.get("type", macro)) is not None:
            type_ = self.reader.type(typedef.underlying_typedef_type, f"{name}_target")
            return ir.Typedef(name=name, type=type_, **item)
        if any(self.probes.get(role, macro) for role in ("decoration", "qualifier")):
            return None
        raise Unsupported("it is neither a constant nor a type")

    def alias(self, name: str, function: str, item: ItemFields) -> ir.Alias | None:
        if function == name:  # `#define run VERSIONED(run)` may add no suffix.
            return None
        target = self.reader.catalog.declarations.get(function)
        if not isinstance(target, ir.Function):
            raise Unsupported(f"it stands for {function}, which is not bound")
        item["deprecated"] = target.deprecated
        return ir.Alias(name=name, function=function, **item)

    def forwarded_to(self, macro: Definition) -> str | None:
        """`#define run(a, b) run_v2(a, b)` is an alias too."""
        callee: str | None = macro.body[0]
        inner = self.probes.definitions.get(macro.body[0])
        if inner and inner is not macro and self.probes.get("defined", inner):
            # The callee is itself a macro, which may do anything with the arguments.
            expression = self.probes.expression("value", inner)
            callee = None if expression is None else function_named(expression)
        target = self.reader.catalog.declarations.get(callee or "")
        passed = [word for word in macro.body[1:] if word not in "(),"]
        if not isinstance(target, ir.Function) or macro.body[1:2] != ["("]:
            return None
        passes_all = macro.parameters == ["..."] and passed == ["__VA_ARGS__"]
        # A macro may only count the arguments of the variadic function that it hides.
        counts = target.variadic and callee == macro.name
        is_whole = counts or len(passed) == len(target.parameters)
        same = passed == macro.parameters and is_whole
        return callee if passes_all or same else None

    def function(self, macro: Definition, item: ItemFields) -> ir.Macro:
        """A parameter is an `int`, unless the body makes it wider or unsigned."""
        expression = self.probes.expression("narrow", macro)
        if expression is None:
            raise Unsupported(NOT_INTEGER)
        if macro.parameters and self.probes.expansions.of(macro.name).inspects:
            raise Unsupported("its result depends on an argument's spelling or type")
        declared = ir.INT
        if self.probes.warned("narrow", macro, "-Wshift-count-overflow"):
            expression = self.probes.expression("wide", macro) or expression
            declared = ir.Primitive("long long")
        names = [checked_name(name) for name in macro.parameters or ()]
        platform = self.reader.platform
        by_probe_name = dict(zip(argument_names(macro), names, strict=True))
        body = ExpressionReader(by_probe_name).read(expression)
        types = dict.fromkeys(names, declared)
        for name in names:
            used_as = {type_ for each, type_ in uses(body) if each == name}
            if len(used_as) == 1:
                (only,) = used_as
                if platform.size_of(only) >= platform.size_of(declared):
                    types[name] = only
        body = retyped(body, types)
        returns: ir.Type = body.type
        if clang_types.canonical_kind(expression.type) == TypeKind.ENUM.value:
            named = self.reader.type(expression.type, macro.name)
            if isinstance(enum := self.reader.tagged.definition(named), ir.Enum):
                if isinstance(body, ir.Cast):
                    body = body.operand
                returns, body = ir.Named(enum.name), converted(body, enum.underlying)
        parameters = tuple(ir.Parameter(name, types[name]) for name in names)
        return ir.Macro(
            name=macro.name, parameters=parameters, returns=returns, body=body, **item
        )
