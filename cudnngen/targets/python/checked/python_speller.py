"""A plan as a Python function."""

from typing import assert_never

from cudnngen import ir, roles
from cudnngen.plans import Plan, results, steps
from cudnngen.plans.notes import documented
from cudnngen.roles import Argument, Name
from cudnngen.targets.layout import Brackets, Code, between, call
from cudnngen.targets.python.checked.scope import Scope, query_name
from cudnngen.targets.python.docstrings import docstring
from cudnngen.targets.python.module import deprecation
from cudnngen.targets.python.syntax import STYLE
from cudnngen.targets.speller import Encoded, Speller

CHECKS = {"read": "_pointer", "rewrite": "_opened", "finalize": "_attributes.complete"}


class Function(Speller):
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.scope, self.indent = scope, 4
        self.contexts: list[Code] = []  # Of the last statement, if that is a `with`.
        super().__init__(plan, scope.variables(plan))
        self.name = scope.functions[plan.call.name]
        self.deprecation = deprecation(plan.call.function)
        self.docstring = docstring(documented(plan.call, self.names), 4)
        self.slots = [slot_definition(each, plan, scope) for each in plan.slots]
        self.tuple = f"{plan.call.name.pascal}Result" if self.results[1:] else None
        self.returns = self.tuple or next((e.type for e in self.results), "None")
        if self.values:
            value = call(self.tuple, *self.values) if self.tuple else self.values[0]
            self.write(between("return ", value))

    def write(self, statement: Code) -> None:
        self.body.append(" " * self.indent + STYLE.lay_out(statement, self.indent))
        self.contexts = []

    def enter(self, context: Code) -> None:
        """Start a `with` block, or add to the one that has just been started."""
        contexts = [*self.contexts, context]
        if self.contexts:
            self.body.pop()
            self.indent -= 4
            self.write(Brackets("with (", contexts, "):"))
        else:
            self.write(between("with ", context, ":"))
        self.indent += 4
        self.contexts = contexts

    def assign(self, name: str, value: Code) -> None:
        self.write(between(f"{name} = ", value))

    def accepted(self, argument: Argument) -> str:
        scope, role = self.scope, argument.role
        optional = " | None" * getattr(role, "nullable", False)
        assert isinstance(role, roles.Input)
        match role:
            case roles.Value() | roles.InRecord() | roles.InNumber():
                return scope.annotation(role.type) + optional
            case roles.InStrings():
                return "_t.Iterable[str]"
            case roles.InBytes():
                return "_host.Data"
            case roles.KernelArguments():
                return "_t.Iterable[object]"
            case roles.Memory(on_host=True):
                return f"DeviceMemory | _host.Data{optional}"
            case roles.Foreign(type=ir.Pointer()):
                return "int | None"
            case roles.Object():
                return scope.classes[role.handle] + optional
            case roles.Objects():
                return f"_t.Sequence[{scope.classes[role.handle]}]"
            case roles.Foreign():
                stream = " | _streams.Stream" * role.is_stream
                return f"{scope.annotation(role.type)}{stream} | int | None"
            case roles.InArray():
                return f"_t.Iterable[{scope.annotation(role.element)}]"
            case roles.InString():
                return "str"
            case roles.Scale() | roles.Element():
                return "float" + optional
            case roles.Memory():
                return "DeviceMemory" + optional
            case roles.Callback():
                slot = next(each for each in self.plan.slots if each.callback is role)
                return f"_{slot.name.pascal} | None"
        assert_never(role)

    def look_up(self, step: steps.Lookup) -> None:
        value: Code
        match step:
            case steps.Ask():
                ask, asked = query_name(step.query), step.descriptor
                value = self.checked(ask, asked) if asked else call(ask)
                if step.is_amount:
                    value = call("_values.amount", value, self.label(step.into))
            case steps.ToAmount():
                value = self.checked("_values.amount", step.value)
            case steps.Measure(array=array, expected=expected):
                length = None if expected is None else self.read(expected)
                listed = keywords(self.checked("_values.listed", array), length=length)
                self.assign(self.names[array], listed)
                self.expressions[step.into] = f"len({self.names[array]})"
                return
            case steps.MeasureBytes(data=data):
                self.assign(self.names[data], self.checked("_host.data", data))
                self.expressions[step.into] = f"len({self.names[data]})"
                return
            case steps.MeasureSpan():
                bits = self.read(step.element)
                if step.is_in_bytes:
                    bits = f"8 * max({bits}, 0)"
                elif isinstance(step.element, Name):
                    bits = call("_BITS.get", bits, "0")
                sides = map(self.read, (step.rows, step.columns, step.stride))
                value = keywords(
                    call("_values.span", *sides, bits),
                    transposed=step.transposed and self.read(step.transposed),
                )
            case steps.Sum():
                value = self.checked("_values.total", step.array)
            case steps.Shorten():
                value = f"max({self.read(step.amount)} - {step.less}, 0)"
            case steps.ToCount():
                amount, ctype = self.read(step.amount), self.scope.ctype(step.type)
                value = call("_values.count", amount, ctype, self.count_label(step))
                value = keywords(value, least=step.least, most=step.most)
            case steps.NewToken():
                value = "_callbacks.new_token()"
        self.define(step.into, value)

    def convert(self, step: steps.Input) -> None:
        scope, given = self.scope, step.argument
        match step:
            case steps.CheckValue():
                value = self.number(given, step.type)
            case steps.UseObject(role=role):
                check = "_objects.optional" if role.nullable else CHECKS[step.purpose]
                value = self.checked(check, given, scope.classes[role.handle])
                # No local holds the pointer: a traceback would delay its destruction.
                self.expressions[step.into] = value
                if step.into in self.plan.pinned:
                    self.write(value)
                return
            case steps.UseObjects(handle=handle):
                value = self.checked("_values.objects", given, scope.classes[handle])
            case steps.UseForeign():
                check = "_streams.stream" if step.is_stream else "_values.foreign"
                value = self.checked(check, given, scope.ctype(step.type))
            case steps.UseMemory():
                value = keywords(
                    self.checked(
                        "_host.address" if step.role.on_host else "_address", given
                    ),
                    layout=step.descriptor and self.read(step.descriptor),
                    size=step.size and self.read(step.size),
                    written=step.role.direction != "in",
                    nullable=step.role.nullable,
                    on=step.queue and self.read(step.queue),
                )
            case steps.CopyArray():
                value = self.checked("_values.array", given, scope.ctype(step.element))
                value = keywords(value, kind=scope.enum(step.element))
            case steps.CopyRecord(role=record):
                check = "optional_record" if record.nullable else "record"
                value = self.checked(
                    f"_values.{check}", given, scope.ctype(record.type)
                )
                if not (record.by_value or record.nullable):
                    value = call("_byref", value)
            case steps.CopyNumber():
                number = call(scope.ctype(step.type), self.number(given, step.type))
                value = call("_byref", number)
            case steps.CopyBytes():
                data = self.checked("_host.data", given)
                value = call("_c.create_string_buffer", data)
            case steps.CopyStrings():
                value = self.checked("_values.strings", given)
            case steps.CopyKernelArguments():
                value = self.checked("_host.kernel_arguments", given)
            case steps.CopyString():
                value = self.checked("_values.string", given)
            case steps.EncodeScale():
                value = self.checked("_scale", given, self.read(step.data_type))
            case steps.EncodeElement():
                check = "optional_element" if step.nullable else "element"
                value = self.checked(f"_values.{check}", given, self.encoding(step))
            case steps.Register():
                value = keywords(
                    self.checked(f"_{step.slot.name.snake}.register", given),
                    token=step.token and self.read(step.token),
                    owner=step.owner and self.read(step.owner),
                )
                self.enter(between("", value, f" as {self.names[step.into]}"))
                self.expressions[step.into] = f"{self.names[step.into]}.entry"
                return
        self.define(step.into, value)

    def number(self, variable: Name, type_: ir.Type) -> Brackets:
        ctype, number = self.scope.ctype(type_), self.scope.api.resolve(type_)
        if isinstance(definition := self.scope.api.definition(type_), ir.Enum):
            number = definition.underlying
        assert isinstance(number, ir.Primitive)
        is_int = number.name in ("int", "int32_t")
        if enum := self.scope.enum(type_):
            member = self.checked("_enum", variable, enum)
            return keywords(member, ctype=not is_int and ctype)
        if is_int:
            return self.checked("_int32", variable)
        check = "number" if number.is_float else "integer"
        return self.checked(f"_values.{check}", variable, ctype)

    def allocate(self, step: steps.Room) -> None:
        ctype, read = self.scope.ctype, self.read
        match step:
            case steps.Allocate():
                self.define(step.into, call(ctype(step.type)))
                self.expressions[step.into] = f"_byref({self.names[step.into]})"
                return
            case steps.AllocateArray():
                room = call("_values.room", ctype(step.element), read(step.capacity))
            case steps.AllocateText() | steps.AllocateBytes():
                room = call("_c.create_string_buffer", f"{read(step.capacity)} + 1")
            case steps.AllocateElement():
                room = call("_values.slot", self.encoding(step), self.label(step.into))
        self.define(step.into, room)

    def act(self, step: steps.Action) -> None:
        scope, names, function = self.scope, self.names, self.call.function.name
        match step:
            case steps.Keep():
                self.write(call("_objects.keep", names[step.owner], *self.kept(step)))
            case steps.Require(only_if=only_if):
                require = f'_raw._library.require("{step.library}")'
                if only_if:
                    self.write(f"if {names[only_if[0]]} == {scope.raw[only_if[1]]}:")
                self.write(f"    {require}" if only_if else require)
            case steps.RequireRelease(argument=argument, enum=enum):
                self.write(f"if {names[argument]} >= {step.least}:")
                check = call(
                    "_raw._library.require_value", f'"{enum}"', names[argument]
                )
                self.write(between("    ", check))
            case steps.Invoke(into=into):
                passed = self.passed(step, lambda _: "None")
                native = call(scope.natives[function], *passed)
                self.write(between(f"{names[into]} = " if into else "", native))
            case steps.RequireMode():
                needed, handle = scope.raw[step.needed], self.label(step.handle)
                self.write(f"if {names[step.mode]} != {needed}:")
                refusal = call("_values.wrong_mode", names[step.mode], needed, handle)
                self.write(between("    raise ", refusal))
            case steps.OwnBuffer():
                details = f"{names[step.raw]}.value or 0", names[step.size]
                self.define(step.into, call("DeviceBuffer._owning", *details))
            case steps.NoteSetting():
                failed = f"{names[step.status]} != 0"
                self.write(f"{names[step.object]}._state.half_set = {failed}")
            case steps.CheckStatus():
                failure = call("raise _failure", names[step.status], f'"{function}"')
                self.guarded(step.status, failure)
            case steps.NoteFinalized():
                self.write(f"{names[step.object]}._state.unfinished = False")
            case steps.Own():
                wrap = f"{scope.classes[step.handle]}.from_raw"
                self.define(step.into, call(wrap, names[step.raw], "owned=True"))
                if step.kind and (kinds := scope.roles.kinds_of(step.handle)):
                    kind = call(scope.raw[kinds.type], names[step.kind])
                    self.write(call("_attributes.note_kind", names[step.into], kind))
            case steps.ReleaseOthers():
                held = names[step.owner], *self.kept(step)
                self.guarded(step.unless_null, call("_objects.release_others", *held))
            case steps.KeepRegistered():
                owner = names[step.owner] if step.owner else ""
                self.write(f"{names[step.registration]}.keep({owner})")

    def returned(self, result: results.Result) -> tuple[str, Code]:
        scope, name = self.scope, self.names[result.name]
        match result:
            case results.ValueResult():
                annotation = scope.annotation(result.type)
                if enum := scope.enum(result.type):
                    return annotation, call(enum, f"{name}.value")
                is_number = isinstance(scope.api.resolve(result.type), ir.Primitive)
                is_address = isinstance(result.type, ir.Pointer)
                return annotation, f"{name}.value" if is_number or is_address else name
            case results.AddressResult():
                return "int | None", f"{name}.value"
            case results.ArrayResult(element=element, returned=returned):
                return f"tuple[{scope.annotation(element)}, ...]", keywords(
                    call("_values.filled", name, self.read(result.capacity)),
                    returned=returned and f"{self.names[returned]}.value",
                    kind=scope.enum(element),
                )
            case results.BytesResult(returned=returned):
                count = self.read(result.capacity)
                if returned:
                    count = f"min({self.names[returned]}.value, {count})"
                return "bytes", (
                    f"{name}.raw[: {count}]" if returned else f"{name}.raw[:-1]"
                )
            case results.BufferResult():
                return "DeviceBuffer", self.read(result.name)
            case results.TextResult() | results.PointedTextResult():
                return "str", call("_values.text", f"{name}.value")
            case results.ElementResult():
                return "float", call("_values.decoded", name, self.encoding(result))
            case results.OwnedResult():
                return scope.classes[result.handle], self.read(result.name)
            case results.BorrowedResult():
                kind, owner = scope.classes[result.handle], self.names[result.owner]
                lent = call("_objects.borrowed", kind, name, owner)
                if result.nullable:
                    return f"{kind} | None", lent
                return kind, call("_objects.found", lent)
            case results.ReturnedResult(type=returned_type):
                if returned_type is None:
                    return "str", call("_values.text", name)
                annotation = scope.annotation(returned_type)
                return annotation, call(annotation, name)
        assert_never(result)

    def guarded(self, condition: Name | None, statement: Code) -> None:
        outer = self.indent
        if condition:
            self.write(f"if {self.names[condition]}:")
            self.indent += 4
        self.write(statement)
        self.indent = outer

    def encoding(self, element: Encoded) -> Code:
        return call("_ENCODINGS.get", self.read(element.data_type))


def keywords(called: Brackets, **named: Code | int | None) -> Brackets:
    """Add named arguments. Those that are None, False or 0 keep their defaults."""
    given = (
        between(f"{name}=", str(value) if isinstance(value, int) else value)
        for name, value in named.items()
        if value
    )
    return called._replace(items=(*called.items, *given))


def slot_definition(slot: steps.Slot, plan: Plan, scope: Scope) -> str:
    """The type of the user's function, and the slot that holds it."""
    annotations: list[str] = []
    values: list[Code] = []
    token_at = None
    for position, (_, name, role) in enumerate(slot.callback.arguments):
        given = f"given[{position}]"
        match role:
            case roles.Value():
                annotations.append(scope.annotation(role.type))
                values.append(call(annotations[-1], given))
            case roles.InRecord():
                annotations.append(f"{scope.annotation(role.type)} | None")
                values.append(call("_callbacks.copied", given))
            case roles.InString():
                annotations.append("str")
                text = call("_callbacks.text", given)
                values.append(keywords(text, lines=role.lines))
            case _ if name == slot.token:
                token_at = str(position)
    taken = (each.role for each in plan.call.arguments)
    zeros = ("0" if isinstance(each, roles.Value) else "None" for each in taken)
    clear = call(f"lambda: {scope.natives[plan.call.function.name]}", *zeros)
    convert = Brackets("lambda *given: [", values, "]")
    ctype = scope.ctype(slot.callback.type)
    made = keywords(
        call(f"_{slot.name.snake} = _callbacks.Slot", ctype, convert),
        token_at=token_at,
        per_object=bool(slot.callback.kept_by),
        clear=slot.can_be_cleared and clear,
    )
    signature = (Brackets("[", annotations, "]"), "object")
    alias = Brackets(f"_{slot.name.pascal} = _t.Callable[", signature, "]")
    return f"{STYLE.lay_out(alias)}\n{STYLE.lay_out(made)}"
