"""The package's module, worked out to the point where templates only lay it out."""

from collections.abc import Iterator
from types import SimpleNamespace as View

from cudnngen import ir
from cudnngen.targets.bindings import Bindings
from cudnngen.targets.python import names as naming
from cudnngen.targets.python.ctypes_spelling import ADDRESS, CTYPES, Types
from cudnngen.targets.python.docstrings import docstring
from cudnngen.targets.python.expressions import python_expression
from cudnngen.targets.python.shim import defaults, host_array
from cudnngen.targets.python.syntax import literal, string_literal, unformatted

SUPPORT = {
    "load": "_library.load",
    "is_available": "_library.is_available",
    "LibraryError": "_loader.LibraryError",
    "MissingFunctionError": "_loader.MissingFunctionError",
}
NARROWEST = ir.Platform(long_size=4, char_signed=False), ir.Platform()


class Module:
    def __init__(self, bindings: Bindings) -> None:
        api = self.api = bindings.api
        self.profile = bindings.profile
        self.names = naming.module_names(api)
        self.types = Types(api, self.names)
        self.support = [each for each in SUPPORT.items() if each[0] not in api.names]
        self.imports: dict[str, list[str]] = {}
        for each in api.types:
            if used := bindings.provider(each):
                members = each.enumerators if isinstance(each, ir.Enum) else ()
                names = self.imports.setdefault(naming.package_name(used.name), [])
                names += [self.names[item.name] for item in (each, *members)]
        own = [each for each in api.types if not bindings.provider(each)]
        records = [each for each in own if isinstance(each, ir.Record)]
        handles = [e for e in own if e.name in self.types.classes and api.is_handle(e)]
        self.enums = [self.enum(each) for each in own if isinstance(each, ir.Enum)]
        self.opaques = [
            self.class_(each, "A struct whose fields are private to the library.")
            for each in own
            if isinstance(each, ir.Opaque)
        ]
        self.handles = [self.class_(each, "An opaque handle.") for each in handles]
        self.records = [self.record(each) for each in records]
        self.enum_fields = [row for each in records for row in self.enums_in(each)]
        # black wants two blank lines after a class, and allows one elsewhere.
        after_class = self.opaques or self.handles or self.records
        self.gap = "\n" if after_class else ""
        self.definitions = list(self.define([e for e in own if e not in handles]))
        self.constants = [self.constant(each) for each in api.constants]
        self.macros = [self.macro(each) for each in api.macros]
        self.functions = [self.function(each) for each in api.functions]
        self.aliases = [
            (self.names[e.name], [string_literal(e.name), self.names[e.function]])
            for e in api.aliases
        ]

    def class_(self, item: ir.Item, summary: str, **more: object) -> View:
        return View(
            name=self.names[item.name],
            deprecation=deprecation(item),
            docstring=docstring(item, 4, summary),
            **more,
        )

    def enum(self, enum: ir.Enum) -> View:
        members = []
        for each, attribute in zip(
            enum.enumerators, naming.member_attributes(enum).values(), strict=True
        ):
            renamed = [] if attribute == each.name else [string_literal(each.name)]
            member = View(
                name=self.names[each.name],
                attribute=attribute,
                arguments=[each.value, *renamed],
                docstring=docstring(each, 0),
            )
            members.append(member)
        return self.class_(
            enum, f"A C enum of type `{enum.underlying.name}`.", members=members
        )

    def record(self, record: ir.Record) -> View:
        names, settings = naming.field_names(record), []
        if record.pack:
            settings += [("_layout_", '"ms"'), ("_pack_", str(record.pack))]
        if record.aligned or not record.fields:
            settings.append(("_align_", str(record.align)))
        if anonymous := [names[each.name] for each in record.fields if each.anonymous]:
            settings.append(
                ("_anonymous_", f"[{', '.join(map(string_literal, anonymous))}]")
            )
        attributes = [
            View(
                name=name,
                annotation=self.types.received(field.type),
                docstring=docstring(field, 4),
            )
            for name, field in naming.reachable_fields(self.api, record)
        ]
        kind = "union" if record.union else "struct"
        return self.class_(
            record,
            f"A C {kind}." if record.fields else f"Opaque storage for a C {kind}.",
            base="_c.Union" if record.union else "_c.Structure",
            settings=settings,
            attributes=attributes,
            size=record.size,
            align=record.align,
            offsets=[each.offset for each in record.fields],
            defaults=list(defaults(self.types, record)),
        )

    def enums_in(self, record: ir.Record) -> Iterator[list[str]]:
        for name, field in naming.reachable_fields(self.api, record):
            if enum := self.types.enum(field.type):
                yield [
                    self.names[record.name],
                    string_literal(name),
                    self.names[enum.name],
                ]

    def define(self, types: list[ir.TypeDeclaration]) -> Iterator[View]:
        for each in types:
            if isinstance(each, ir.Typedef) and each.signature:
                yield self.callback(each, each.signature)
                self.gap = "\n"
            elif isinstance(each, ir.Typedef | ir.Record):
                view = (
                    self.layout(each)
                    if isinstance(each, ir.Record)
                    else self.alias(each)
                )
                view.gap, self.gap = self.gap, ""
                yield view

    def layout(self, record: ir.Record) -> View:
        names = naming.field_names(record)
        fields = [(names[f.name], self.types.ctype(f.type)) for f in record.fields]
        if not fields:
            fields.append(("storage", f"_c.c_ubyte * {record.size}"))
        if record.align > 1 and (record.aligned or not record.fields):
            fields.append(("_alignment_", f"_rt.aligned_to({record.align})"))
        return View(kind="layout", name=self.names[record.name], fields=fields)

    def alias(self, typedef: ir.Typedef) -> View:
        enum = self.types.enum(typedef.type)
        return View(
            kind="alias",
            name=self.names[typedef.name],
            value=self.names[enum.name] if enum else self.types.ctype(typedef.type),
            docstring=docstring(typedef, 0),
        )

    def callback(self, typedef: ir.Typedef, signature: ir.FunctionType) -> View:
        types = self.types

        def received(type_: ir.Type) -> str:
            return "int" if types.enum(type_) else types.received(type_)

        def ctype(type_: ir.Type) -> str:
            return naming.unmangled(types.ctype(type_))

        # A ctypes callback can return no kind of pointer but an address.
        is_pointer = isinstance(self.api.resolve(signature.returns), ir.Pointer)
        return self.class_(
            typedef,
            "A callback. Keep it alive for as long as the library may call it.",
            kind="callback",
            restype=ADDRESS if is_pointer else ctype(signature.returns),
            returns="int | None" if is_pointer else received(signature.returns),
            argtypes=[ctype(each.type) for each in signature.parameters],
            annotations=[received(each.type) for each in signature.parameters],
        )

    def constant(self, constant: ir.Constant) -> View:
        value = literal(constant.value)
        match self.types.reduce(constant.type):
            case _ if isinstance(constant.value, bytes):
                pass
            case ir.Named(name=name):
                value = f"{self.names[name]}({value})"
            case ir.Primitive(name="bool"):
                value = str(bool(constant.value))
            case ir.Primitive() as type_ if varies_by_platform(type_, constant.value):
                value = f"_rt.wrap({CTYPES[type_.name]}, {value})"
            case ir.Pointer() if self.types.ctype(constant.type) != ADDRESS:
                value = f"_c.cast({value}, {self.types.ctype(constant.type)})"
        name = self.names[constant.name]
        return View(name=name, value=value, docstring=docstring(constant, 0))

    def callable(
        self, item: ir.Function | ir.Macro, summary: str
    ) -> tuple[View, dict[str, str]]:
        returns = self.types.received(item.returns)
        names = naming.parameter_names(item.parameters, returns)
        view = View(
            name=self.names[item.name],
            deprecation=deprecation(item),
            docstring=docstring(item, 4, summary, names),
            returns=returns,
            returns_enum=self.types.enum(item.returns) is not None,
        )
        return view, names

    def macro(self, macro: ir.Macro) -> View:
        view, names = self.callable(macro, "A C macro, computed as C would.")
        view.parameters = [(name, "int") for name in names.values()]
        result = python_expression(macro.body, names)
        if view.returns != "int":
            result = f"{view.returns}({result})"
        lines = [
            f"_rt.require({self.types.ctype(each.type)}, {names[each.name]})"
            for each in macro.parameters
        ]
        view.body = [unformatted(line, 4) for line in (*lines, f"return {result}")]
        return view

    def function(self, function: ir.Function) -> View:
        view, names = self.callable(function, f"Call `{function.symbol}`.")
        view.parameters, view.ctypes = [], [self.types.passed(function.returns)]
        for parameter in function.parameters:
            type_ = parameter.type
            # Device memory is known by its address, and never as a ctypes array.
            on_device = isinstance(type_, ir.Pointer) and self.profile.is_device_memory(
                function, parameter
            )
            plain = self.types.accepted(type_), self.types.passed(type_)
            on_host = host_array(self.types, parameter) or plain
            annotation, ctype = ("int | None", ADDRESS) if on_device else on_host
            view.parameters.append((names[parameter.name], annotation))
            view.ctypes.append(ctype)
        if function.symbol != view.name:
            view.ctypes.append(f"symbol={string_literal(function.symbol)}")
        return view


def deprecation(item: ir.Item) -> str | None:
    """A literal for `@deprecated`."""
    if item.deprecated is None:
        return None
    advice = item.deprecated or (item.doc.deprecated if item.doc else None)
    return string_literal(advice or "The header marks this as deprecated.")


def varies_by_platform(type_: ir.Primitive, value: object) -> bool:
    return isinstance(value, int) and any(
        p.wrap(value, type_) != value for p in NARROWEST
    )
