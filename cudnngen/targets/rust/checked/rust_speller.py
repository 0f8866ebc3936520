"""A plan as a Rust function."""

from collections.abc import Mapping
from functools import cached_property
from typing import assert_never

from cudnngen import ir, roles
from cudnngen.plans import Plan, results, steps
from cudnngen.plans.notes import documented, duties
from cudnngen.roles import Argument, Name
from cudnngen.targets.layout import Brackets, Code, between, call
from cudnngen.targets.rust import rustdoc
from cudnngen.targets.rust.checked.forwarders import forwarder
from cudnngen.targets.rust.checked.parameter_types import is_option, parameter_type
from cudnngen.targets.rust.checked.scope import Scope, query_name
from cudnngen.targets.rust.formatting import INDENT, STYLE
from cudnngen.targets.rust.names import identifiers
from cudnngen.targets.speller import Encoded, Speller

NULL = "ptr::null_mut()"
POINTER = "{}.as_mut_ptr()"


class Function(Speller):
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.scope = scope
        self.needs_call = False
        self.listed: list[ir.Enum] = []
        super().__init__(plan, scope.variables(plan.variables))
        self.name = scope.functions[plan.call.name]
        self.forwarders = [forwarder(each, scope) for each in plan.slots]
        self.struct: str | None = None
        if self.results[1:]:
            name = f"{plan.call.name.pascal}Output"
            self.struct = identifiers([name], scope.classes.values())[name]
        self.returns = self.struct or next((each.type for each in self.results), "()")
        self.has_objects = any(
            isinstance(
                each,
                results.OwnedResult | results.BorrowedResult | results.BufferResult,
            )
            for each in plan.results
        )
        self.finish()

    def finish(self) -> None:
        last = self.plan.steps[-1]
        if self.struct:
            fields = [
                name if name == value else f"{name}: {value}"
                for (name, _), value in zip(self.results, self.values, strict=True)
            ]
            self.write(Brackets(f"Ok({self.struct} {{", fields, "})"))
        elif isinstance(last, steps.CheckStatus) and not self.results:
            self.body[-1] = f"{INDENT}call.check({self.names[last.status]})"
        else:
            self.write(call("Ok", *self.values or ["()"]))

    @cached_property
    def duties(self) -> list[str]:
        """The function is `unsafe` exactly if there are any."""
        return self.duties_with(self.names)

    def duties_with(self, names: Mapping[Name, str]) -> list[str]:
        plain = {key: name.removeprefix("r#") for key, name in names.items()}
        return list(map(self.scope.prose, duties(self.call, plain, self.scope.checked)))

    def attributes(self) -> list[str]:
        item = documented(self.call, self.names, with_duties=True)
        doc = item.doc.replace(returns=()) if item.doc and self.struct else item.doc
        comment, *marks = rustdoc.attributes(self.scope.names, item.replace(doc=doc))
        alias = [f'#[doc(alias = "{item.name}")]'] * (self.name != item.name)
        return [comment + safety_section(self.duties), *alias, *marks]

    def field_comments(self) -> list[str]:
        """One for each result. It is empty where the header says nothing."""
        doc = self.call.function.doc or ir.Doc()
        texts = {each.name: each.text for each in doc.parameters}
        about = (texts.get(each.parameter.name, "") for each in self.call.outputs)
        return [
            rustdoc.comment(self.scope.names, ir.Doc((ir.Paragraph(e),))) for e in about
        ]

    def write(self, statement: Code) -> None:
        self.body.append(INDENT + STYLE.lay_out(statement, len(INDENT)))

    def assign(self, name: str, value: Code) -> None:
        self.write(between(f"let {name} = ", value, ";"))

    @cached_property
    def const_addresses(self) -> set[Name]:
        """The outputs that C declares as `const void **`. They return `*mut` too."""
        return {
            name
            for parameter, name, role in self.call.outputs
            if isinstance(role, roles.OutAddress)
            and points_to_const_void(parameter.type)
        }

    def let(self, variable: Name, value: Code, passed: str = "{}") -> None:
        self.assign(self.names[variable], value)
        self.expressions[variable] = passed.format(self.names[variable])

    def buffer(self, variable: Name, value: Code, passed: str = POINTER) -> None:
        """Like `let`, for memory whose address C gets."""
        self.assign(f"mut {self.names[variable]}", value)
        self.expressions[variable] = passed.format(self.names[variable])

    def fallible(self, function: str, *arguments: Code) -> Code:
        """A check that needs `call`, which knows the C function's name for errors."""
        self.needs_call = True
        return Brackets(f"{function}(", arguments, ")?")

    def accepted(self, argument: Argument) -> str:
        return parameter_type(argument, self.scope)

    def look_up(self, step: steps.Lookup) -> None:
        value: Code
        match step:
            case steps.Ask():
                value = self.question(step.query, step.descriptor)
                if step.is_amount:
                    value = self.fallible("call.size", self.label(step.into), value)
            case steps.ToAmount():
                value = self.fallible("call.size", *self.given(step.value))
            case steps.Measure(array=array, expected=expected):
                self.expressions[step.into] = f"{self.names[array]}.len()"
                if expected is not None:
                    self.check("call.length", *self.given(array), self.read(expected))
                return
            case steps.MeasureBytes():
                self.expressions[step.into] = f"{self.names[step.data]}.len()"
                return
            case steps.MeasureSpan():
                value = self.span(step)
            case steps.Sum():
                value = self.fallible("call.sum", *self.given(step.array))
            case steps.Shorten():
                value = f"{self.read(step.amount)}.saturating_sub({step.less})"
            case steps.ToCount():
                label, amount = self.count_label(step), self.read(step.amount)
                allowed = f"{step.least}..={step.most or 'usize::MAX'}"
                value = self.fallible("call.count", label, amount, allowed)
            case steps.NewToken():
                value = "callback::new_token()"
        self.let(step.into, value)

    def question(self, query: roles.Query, descriptor: Name | None) -> str:
        asked = self.names[descriptor] if descriptor else ""
        return f"queries::{query_name(query)}({asked})?"

    def span(self, step: steps.MeasureSpan) -> Code:
        bits = self.read(step.element)
        if step.is_in_bytes:
            bits = f"usize::try_from({bits}).map_or(0, |it| it.saturating_mul(8))"
        elif isinstance(step.element, Name):
            bits = call("library::bits", bits)
        swap = f"{self.read(step.transposed)}.0 != 0" if step.transposed else "false"
        sides = map(self.read, (step.rows, step.columns, step.stride))
        return call("device::span", *sides, swap, bits)

    def convert(self, step: steps.Input) -> None:
        into, (label, name) = step.into, self.given(step.argument)
        match step:
            case steps.CheckValue():
                self.require_listed(label, step.type, f"&[{name}]")
            case steps.UseObject():
                self.use(step)
            case steps.UseObjects():
                self.require_intact(step.argument, step.handle, is_several=True)
                raw = f"{name}.iter().map(|it| it.as_raw())"
                self.buffer(into, call("values::handles", raw))
            case steps.UseForeign(is_stream=True) if self.scope.takes_owned:
                self.let(into, f"{name}.into()")
            case steps.UseMemory() if self.scope.takes_owned:
                self.let(into, self.memory(step))
            case steps.CopyRecord(role=record) if not record.by_value:
                self.expressions[into] = self.record(step)
            case steps.UseForeign() | steps.UseMemory() | steps.CopyRecord():
                self.expressions[into] = name
            case steps.CopyNumber():
                self.require_listed(label, step.type, f"&[{name}]")
                self.expressions[into] = f"&{name}"
            case steps.CopyBytes():
                self.buffer(into, call("values::aligned", name), POINTER + ".cast()")
            case steps.CopyStrings():
                strings = self.fallible("values::Strings::new", "call", label, name)
                self.buffer(into, strings)
            case steps.CopyKernelArguments():
                type_ = self.parameter_of(step.argument).type
                passed = POINTER + ".cast()" * points_to_const_void(type_)
                self.buffer(into, call("device::Arguments::new", name), passed)
            case steps.CopyArray():
                self.require_listed(label, step.element, name)
                self.buffer(into, call("values::padded", name))
            case steps.CopyString():
                self.let(into, self.fallible("call.string", label, name), "{}.as_ptr()")
            case steps.EncodeScale():
                wide = call("library::scales_by_double", self.read(step.data_type))
                self.buffer(into, call("Number::scale", name, wide), "{}.pointer()")
            case steps.EncodeElement():
                encode, passed = "Number::encode", "{}.pointer()"
                if step.nullable:
                    encode = "Number::encode_optional"
                    passed = "Number::pointer_or_null(&mut {})"
                number = self.fallible(encode, "call", label, name, self.encoding(step))
                self.buffer(into, number, passed)
            case steps.Register():
                slot = step.slot.name.snake
                token = self.read(step.token) if step.token else NULL
                details = "call", label, name, token, self.keeper(step.owner)
                made = self.fallible(f"{slot}::SLOT.register", *details)
                self.let(into, made, f"{{}}.is_some().then_some({slot}::forward)")

    def memory(self, step: steps.UseMemory) -> Code:
        label, name = self.given(step.argument)
        used = self.read(step.size) if step.size else "0"
        if step.size and not step.role.span:
            type_ = self.call.argument(step.role.size or "").parameter.type
            if ir.with_const(type_, False) != ir.Primitive("size_t"):
                used = f"{used}.try_into().unwrap_or(0)"
        if step.descriptor and (extent := step.role.extent):
            asked = self.question(extent.query, step.descriptor).removesuffix("?")
            descriptor = self.call.argument(extent.descriptor).role
            if isinstance(descriptor, roles.Object) and is_option(descriptor):
                ask = f"queries::{query_name(extent.query)}"
                asked = f"{self.names[step.descriptor]}.map_or(Ok({used}), {ask})"
            return self.fallible("call.memory", label, name, f"|| {asked}")
        return self.fallible("call.memory", label, name, f"|| Ok({used})")

    def record(self, step: steps.CopyRecord) -> str:
        """C does not write to it, even where its pointer is not `const`."""
        name = self.names[step.argument]
        type_ = self.parameter_of(step.argument).type
        if step.role.nullable:
            return f"values::record({name})"
        is_const = isinstance(type_, ir.Pointer) and type_.to.const
        return name if is_const else f"values::record(Some({name}))"

    def use(self, step: steps.UseObject) -> None:
        role, (label, name) = step.role, self.given(step.argument)
        if step.must_be_unshared and is_option(role):
            self.needs_call = True
            check = f"it.0.unshared(call, {label}).map(|()| it)"
            self.let(step.argument, f"{name}.map(|it| {check}).transpose()?")
        elif step.must_be_unshared:
            self.check(f"{name}.0.unshared", "call", label)
        if step.purpose != "rewrite":
            self.require_intact(step.argument, role.handle, is_several=is_option(role))
        optional = f"{name}.as_ref().map_or({NULL}, |it| it.as_raw())"
        raw = optional if is_option(role) else f"{name}.as_raw()"
        is_untyped = isinstance(self.parameter_of(step.argument).type, ir.Pointer)
        self.expressions[step.into] = raw + ".cast()" * is_untyped

    def allocate(self, step: steps.Room) -> None:
        match step:
            case steps.Allocate() if step.into in self.const_addresses:
                null = "ptr::null_mut::<c_void>()"
                self.buffer(step.into, null, "ptr::addr_of_mut!({}).cast()")
            case steps.Allocate():
                zeros = "Default::default()"
                if isinstance(type_ := self.scope.api.resolve(step.type), ir.Pointer):
                    zeros = "ptr::null()" if type_.to.const else NULL
                self.buffer(step.into, zeros, "&mut {}")
            case steps.AllocateBytes():
                capacity = self.read(step.capacity)
                room = self.fallible("values::room::<u8>", "call", capacity)
                self.buffer(step.into, f"unsafe {{ {room} }}", POINTER + ".cast()")
            case steps.AllocateArray() | steps.AllocateText():
                room = self.fallible("values::room", "call", self.read(step.capacity))
                self.buffer(step.into, f"unsafe {{ {room} }}")
            case steps.AllocateElement():
                details = "call", self.label(step.into), self.encoding(step)
                room = self.fallible("values::Element::new", *details)
                self.buffer(step.into, room, "{}.pointer()")

    def act(self, step: steps.Action) -> None:
        names = self.names
        match step:
            case steps.Keep(value=value) | steps.ReleaseOthers(value=value):
                if isinstance(value.role, roles.Object):  # Rust owns nothing else.
                    verb = "keep" if isinstance(step, steps.Keep) else "release_others"
                    kept = f'"{step.key}", {self.objects_in(value)}'
                    self.write(f"{names[step.owner]}.0.{verb}({kept});")
            case steps.Require(only_if=(argument, enumerator)):
                self.needs_call = True
                constant = self.scope.names.item(enumerator)
                self.write(f"if {names[argument]} == {constant} {{")
                self.write(f'    call.require("{step.library}")?;')
                self.write("}")
            case steps.Require():
                self.check("call.require", f'"{step.library}"')
            case steps.RequireRelease(argument=argument, enum=enum):
                self.needs_call = True
                self.write(f"if {names[argument]}.0 >= {step.least} {{")
                self.write(f'    call.require_value("{enum}", {names[argument]}.0)?;')
                self.write("}")
            case steps.RequireMode():
                needed = self.scope.names.item(step.needed)
                details = self.label(step.handle), names[step.mode], needed
                self.check("call.mode", *details)
            case steps.OwnBuffer():
                sides = f"{names[step.raw]} as _", names[step.size]
                self.let(
                    step.into,
                    f"unsafe {{ {call('DeviceBuffer::from_raw', *sides)} }}",
                )
            case steps.Invoke():
                self.invoke(step)
            case steps.NoteSetting(status=status):
                self.write(f"{names[step.object]}.0.note_setting({names[status]});")
            case steps.CheckStatus():
                self.check("call.check", names[step.status])
            case steps.NoteFinalized():
                pass  # Finalizing is `unsafe`, so nothing asks later.
            case steps.Own():
                kind = self.scope.classes[step.handle]
                owned = self.fallible(f"{kind}::created", "call", names[step.raw])
                self.let(step.into, f"unsafe {{ {owned} }}")
            case steps.KeepRegistered(owner=owner):
                self.write(f"{names[step.registration]}.keep({self.keeper(owner)});")

    def invoke(self, step: steps.Invoke) -> None:
        opening, closing = "unsafe {", "};"
        if step.exclusive:
            first, *others = map(self.objects_in, step.exclusive)
            chained = "".join(f".chain({each})" for each in others)
            objects = f"{first}.into_iter(){chained}" if others else first
            opening, closing = f"object::in_turn({objects}, || unsafe {{", "});"
        passed = self.passed(step, lambda _: NULL)
        native = call(self.scope.names.item(self.call.function.name), *passed)
        self.write(f"let {self.names[step.into]} = {opening}" if step.into else opening)
        self.body.append(2 * INDENT + STYLE.lay_out(native, 2 * len(INDENT)))
        self.write(closing)

    def returned(self, result: results.Result) -> tuple[str, Code]:
        scope, name = self.scope, self.names[result.name]
        match result:
            case results.ValueResult():
                return scope.type(result.type), name
            case results.AddressResult():
                return "*mut c_void", name
            case results.ArrayResult(returned=returned):
                capacity = self.read(result.capacity)
                count = self.names[returned] if returned else capacity
                filled = call("values::filled", name, capacity, count)
                return f"Vec<{scope.type(result.element)}>", filled
            case results.TextResult():
                return "String", f"values::text(&{name})"
            case results.BytesResult(returned=returned):
                capacity = self.read(result.capacity)
                count = self.names[returned] if returned else capacity
                return "Vec<u8>", call("values::filled", name, capacity, count)
            case results.PointedTextResult():
                return "String", f"unsafe {{ values::text_at({name}) }}"
            case results.BufferResult():
                return "DeviceBuffer", name
            case results.ElementResult():
                return "f64", f"{name}.value()"
            case results.OwnedResult():
                return scope.classes[result.handle], name
            case results.BorrowedResult():
                kind, owner = scope.classes[result.handle], self.names[result.owner]
                lent = f"{kind}::lent_by(&{owner}.0, {name})"
                if result.nullable:
                    return f"Option<{kind}>", lent
                self.let(result.name, self.fallible("call.found", lent))
                return kind, name
            case results.ReturnedResult(type=type_):
                if type_ is None:
                    return "String", f"unsafe {{ values::text_at({name}) }}"
                return scope.type(type_), name
        assert_never(result)

    def given(self, variable: Name) -> tuple[str, str]:
        return self.label(variable), self.names[variable]

    def keeper(self, owner: Name | None) -> str:
        return f"Some(&{self.names[owner]}.0)" if owner else "None"

    def encoding(self, element: Encoded) -> Code:
        return call("library::encoding", self.read(element.data_type))

    def check(self, function: str, *arguments: Code) -> None:
        self.write(between("", self.fallible(function, *arguments), ";"))

    def objects_in(self, argument: Argument) -> str:
        """Something that iterates over the argument's handles."""
        name = self.names[argument.name]
        if isinstance(argument.role, roles.Object) and not is_option(argument.role):
            return f"[&{name}.0]"
        return f"{name}.iter().map(|it| &it.0)"

    def require_listed(self, label: str, type_: ir.Type, values: str) -> None:
        if enum := self.scope.listed_enum(type_):
            self.listed.append(enum)
            self.check("call.listed", label, values)

    def require_intact(self, variable: Name, handle: str, is_several: bool) -> None:
        if handle in self.scope.checked.rewritable:
            label, name = self.given(variable)
            if is_several:
                each = f"|it| it.0.intact(call, {label})"
                self.check(f"{name}.iter().try_for_each", each)
            else:
                self.check(f"{name}.0.intact", "call", label)


def points_to_const_void(type_: ir.Type) -> bool:
    """As a `const void **` does, in the end."""
    match type_:
        case ir.Pointer(to=ir.Pointer(to=ir.Primitive(name="void", const=True))):
            return True
    return False


def safety_section(entries: list[str]) -> str:
    """To follow a doc comment."""
    blocks = rustdoc.section("Safety", entries)
    return "".join("\n///" + "".join(f"\n/// {line}" for line in e) for e in blocks)
