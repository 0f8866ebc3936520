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
from cudnngen.targets.speller import Speller

CHECKS = {"read": "_pointer", "rewrite": "_opened", "finalize": "_attributes.complete"}


class Function(Speller):
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.scope, self.indent = scope, 4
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

    def define(self, variable: Name, value: Code) -> None:
        if variable in self.plan.pinned:
            self.write(between(f"{self.names[variable]} = ", value))
        else:
            self.expressions[variable] = value

    def accepted(self, argument: Argument) -> str:
        scope, role = self.scope, argument.role
        optional = " | None" * getattr(role, "nullable", False)
        assert isinstance(role, roles.Input)
        match role:
            case roles.Value() | roles.InRecord():
                return scope.annotation(role.type)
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
                return f"_{self.slot_of(argument).name.pascal} | None"
        assert_never(role)

    def look_up(self, step: steps.Lookup) -> None:
        value: Code
        match step:
            case steps.Ask(descriptor=descriptor):
                value = call(query_name(step.query), *self.given(descriptor))
                if step.is_amount:
                    value = call("_values.amount", value, self.label(step.into))
            case steps.ToAmount():
                value = call("_values.amount", *self.given(step.value))
            case steps.Measure(array=array, expected=expected):
                length = None if expected is None else self.read(expected)
                listed = keywords(
                    call("_values.listed", *self.given(array)), length=length
                )
                self.write(between(f"{self.names[array]} = ", listed))
                self.expressions[step.into] = f"len({self.names[array]})"
                return
            case steps.Sum():
                value = call("_values.total", *self.given(step.array))
            case steps.Shorten():
                value = f"max({self.read(step.amount)} - {step.less}, 0)"
            case steps.NewToken():
                value = "_callbacks.new_token()"
        self.define(step.into, value)

    def convert(self, step: steps.Input) -> None:
        scope = self.scope
        match step:
            case steps.CheckValue():
                value = self.number(step.into, step.type)
            case steps.ToCount(array=array):
                label = (
                    f'"the length of {self.names[array]}"'
                    if array
                    else self.label(step.into)
                )
                value = call(
                    "_values.count",
                    self.read(step.amount),
                    scope.ctype(step.type),
                    label,
                )
                value = keywords(value, least=step.least, most=step.most)
            case steps.UseObject(role=role):
                check = "_objects.optional" if role.nullable else CHECKS[step.purpose]
                value = call(
                    check, *self.given(step.object, scope.classes[role.handle])
                )
                # No local holds the pointer: a traceback would delay its destruction.
                self.expressions[step.into] = value
                if step.into in self.plan.pinned:
                    self.write(value)
                return
            case steps.UseObjects():
                kind = scope.classes[step.handle]
                value = call("_values.objects", *self.given(step.array, kind))
            case steps.UseForeign():
                convert = "_streams.stream" if step.is_stream else "_values.foreign"
                value = call(convert, *self.given(step.value, scope.ctype(step.type)))
            case steps.UseMemory():
                value = keywords(
                    call("_address", *self.given(step.memory)),
                    layout=step.descriptor and self.read(step.descriptor),
                    size=step.size and self.read(step.size),
                    written=step.role.direction != "in",
                    nullable=step.role.nullable,
                    on=step.queue and self.read(step.queue),
                )
            case steps.CopyArray(element=element):
                value = call(
                    "_values.array", *self.given(step.array, scope.ctype(element))
                )
                value = keywords(value, kind=scope.enum(element))
            case steps.CopyRecord():
                value = call(
                    "_values.record", *self.given(step.record, scope.ctype(step.type))
                )
            case steps.CopyString():
                value = call("_values.string", *self.given(step.text))
            case steps.EncodeScale():
                value = call(
                    "_scale", *self.given(step.number, self.read(step.data_type))
                )
            case steps.EncodeElement():
                encode = (
                    "_values.optional_element" if step.nullable else "_values.element"
                )
                value = call(
                    encode, *self.given(step.number, self.encoding(step.data_type))
                )
            case steps.Register():
                value = keywords(
                    call(
                        f"_{step.slot.name.snake}.register", *self.given(step.function)
                    ),
                    token=step.token and self.read(step.token),
                    owner=step.owner and self.read(step.owner),
                )
                self.write(between("with ", value, f" as {self.names[step.into]}:"))
                self.indent += 4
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
            return keywords(
                call("_enum", *self.given(variable, enum)), ctype=not is_int and ctype
            )
        if is_int:
            return call("_int32", *self.given(variable))
        check = "number" if number.is_float else "integer"
        return call(f"_values.{check}", *self.given(variable, ctype))

    def allocate(self, step: steps.Room) -> None:
        match step:
            case steps.Allocate():
                room = call(self.scope.ctype(step.type))
            case steps.AllocateArray():
                room = call(
                    "_values.room",
                    self.scope.ctype(step.element),
                    self.read(step.capacity),
                )
            case steps.AllocateText():
                room = call(
                    "_c.create_string_buffer", f"{self.read(step.capacity)} + 1"
                )
            case steps.AllocateElement():
                room = call(
                    "_values.slot", self.encoding(step.data_type), self.label(step.into)
                )
        self.define(step.into, room)

    def act(self, step: steps.Action) -> None:
        names, function = self.names, self.call.function.name
        match step:
            case steps.Keep():
                self.write(call("_objects.keep", *self.kept(step)))
            case steps.Invoke(into=into):
                passed = (
                    self.read(e) if isinstance(e, Name) else "None"
                    for e in step.arguments
                )
                native = call(self.scope.natives[function], *passed)
                self.write(between(f"{names[into]} = " if into else "", native))
            case steps.NoteSetting():
                self.write(
                    f"{names[step.object]}._state.half_set = {names[step.status]} != 0"
                )
            case steps.CheckStatus(status=status):
                self.guarded(
                    status, call("raise _failure", names[status], f'"{function}"')
                )
            case steps.NoteFinalized():
                self.write(f"{names[step.object]}._state.unfinished = False")
            case steps.Own(handle=handle):
                owned = call(
                    f"{self.scope.classes[handle]}.from_raw",
                    names[step.raw],
                    "owned=True",
                )
                self.define(step.into, owned)
                if step.kind and (kinds := self.scope.roles.kinds_of(handle)):
                    kind = call(self.scope.raw[kinds.type], names[step.kind])
                    self.write(call("_attributes.note_kind", names[step.into], kind))
            case steps.ReleaseOthers():
                self.guarded(
                    step.unless_null, call("_objects.release_others", *self.kept(step))
                )
            case steps.KeepRegistered(owner=owner):
                self.write(
                    f"{names[step.registration]}.keep({names[owner] if owner else ''})"
                )

    def returned(self, result: results.Result) -> tuple[str, Code]:
        scope, name = self.scope, self.names[result.name]
        match result:
            case results.ValueResult() | results.ForeignResult():
                annotation = scope.annotation(result.type)
                if enum := scope.enum(result.type):
                    return annotation, call(enum, f"{name}.value")
                is_number = isinstance(scope.api.resolve(result.type), ir.Primitive)
                return annotation, f"{name}.value" if is_number else name
            case results.AddressResult():
                return "int | None", f"{name}.value"
            case results.ArrayResult(element=element, returned=returned):
                return f"tuple[{scope.annotation(element)}, ...]", keywords(
                    call("_values.filled", name, self.read(result.capacity)),
                    returned=returned and f"{self.names[returned]}.value",
                    kind=scope.enum(element),
                )
            case results.TextResult():
                return "str", call("_values.text", f"{name}.value")
            case results.ElementResult():
                return "float", call(
                    "_values.decoded", name, self.encoding(result.data_type)
                )
            case results.OwnedResult():
                return scope.classes[result.handle], self.read(result.name)
            case results.BorrowedResult():
                kind, owner = scope.classes[result.handle], self.names[result.owner]
                return f"{kind} | None", call("_objects.borrowed", kind, name, owner)
            case results.ReturnedResult(type=returned_type):
                if returned_type is None:
                    return "str", call("_values.text", name)
                annotation = scope.annotation(returned_type)
                return annotation, call(annotation, name)
        assert_never(result)

    def given(self, variable: Name, *details: Code) -> tuple[Code, ...]:
        """What each check takes: the argument, any details, and the argument's name."""
        return self.names[variable], *details, self.label(variable)

    def kept(self, step: steps.Keep | steps.ReleaseOthers) -> tuple[str, ...]:
        parameter, name, _ = step.value
        return self.names[step.owner], f'"{parameter.name}"', self.names[name]

    def guarded(self, condition: Name | None, statement: Code) -> None:
        outer = self.indent
        if condition:
            self.write(f"if {self.names[condition]}:")
            self.indent += 4
        self.write(statement)
        self.indent = outer

    def encoding(self, data_type: Name) -> Code:
        return call("_ENCODINGS.get", self.read(data_type))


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
                values.append(
                    keywords(call("_callbacks.text", given), lines=role.lines)
                )
            case _ if name == slot.token:
                token_at = str(position)
    zeros = (
        "0" if isinstance(e.role, roles.Value) else "None" for e in plan.call.arguments
    )
    clear = call(f"lambda: {scope.natives[plan.call.function.name]}", *zeros)
    convert = Brackets("lambda *given: [", values, "]")
    made = keywords(
        call(
            f"_{slot.name.snake} = _callbacks.Slot",
            scope.ctype(slot.callback.type),
            convert,
        ),
        token_at=token_at,
        per_object=bool(slot.callback.kept_by),
        clear=slot.can_be_cleared and clear,
    )
    signature = (Brackets("[", annotations, "]"), "object")
    alias = Brackets(f"_{slot.name.pascal} = _t.Callable[", signature, "]")
    return f"{STYLE.lay_out(alias)}\n{STYLE.lay_out(made)}"
