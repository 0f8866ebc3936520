"""A plan as a Java method."""

from typing import NamedTuple, assert_never

from cudnngen import ir, roles
from cudnngen.plans import Plan, results, steps
from cudnngen.plans.notes import documented
from cudnngen.roles import Argument, Name
from cudnngen.targets.java.checked.scope import STYLE, Scope, Unsupported, query_name
from cudnngen.targets.java.checked.value_classes import Field, ValueClass
from cudnngen.targets.java.javadoc import escape
from cudnngen.targets.java.literals import BITS
from cudnngen.targets.layout import Code, between, call
from cudnngen.targets.naming import escape_names
from cudnngen.targets.speller import Speller

USES = {"read": "use", "rewrite": "hold", "finalize": "useComplete"}
# JavaCPP writes no overload that has one of these beside an array of handles.
NOT_WITH_OBJECTS = (
    roles.Borrowed
    | roles.Created
    | roles.InString
    | roles.OutAddress
    | roles.OutForeign
)


class Entry(NamedTuple):
    """The class that C calls, and the interface of the user's function."""

    name: str
    raw: str
    typedef: str
    interface: str
    given: list[str]
    accepted: list[str]
    token: str
    values: list[str]
    per_object: bool
    clear: str


class Method(Speller):
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.scope = scope
        super().__init__(plan, scope.variables(plan.variables))
        function = plan.call.function
        self.name = scope.methods[plan.call.name]
        self.declarations = [f"{each.type} {each.name}" for each in self.parameters]
        self.entries = [entry(each, plan, scope) for each in plan.slots]
        self.result = self.result_class() if self.results[1:] else None
        self.returns = next((each.type for each in self.results), "void")
        if self.result:
            self.returns = self.result.name
            self.write(call(f"return new {self.returns}", *self.values))
        elif self.values:
            self.write(between("return ", self.values[0]))
        self.deprecated = function.deprecated is not None
        self.doc = scope.javadoc.of(
            documented(plan.call, self.names),
            {each.name: each.name for each in self.parameters},
            returns=len(self.results) == 1,
        )

    def result_class(self) -> ValueClass:
        function, name = self.call.function, f"{self.call.name.pascal}Result"
        about = function.doc.parameters if function.doc else ()
        docs = {each.name: f"/** {escape(each.text)} */\n" for each in about}
        return ValueClass(
            escape_names([name], self.scope.classes.values())[name],
            f"/** What <code>{function.name}</code> returns. */\n",
            [
                Field(
                    type_,
                    name,
                    docs.get(output.parameter.name, ""),
                    is_array=has_numbers,
                )
                for (name, type_), output, has_numbers in zip(
                    self.results,
                    self.call.outputs,
                    map(self.is_array, self.plan.results),
                    strict=True,
                )
            ],
        )

    def is_array(self, result: results.Result) -> bool:
        if not isinstance(result, results.ArrayResult):
            return False
        plain = self.scope.plain_or_none(result.element)
        return plain is not None and not plain.is_enum

    def write(self, statement: Code) -> None:
        self.body.append(" " * 12 + STYLE.lay_out(between("", statement, ";"), 12))

    def define(self, variable: Name, value: Code) -> None:
        if variable in self.plan.pinned:
            self.write(between(f"var {self.names[variable]} = ", value))
        else:
            self.expressions[variable] = value

    def held(self, method: str, *arguments: Code) -> Code:
        """A method of the `call`, which holds things until the C function returns."""
        return call(f"call.{method}", *arguments)

    def accepted(self, argument: Argument) -> str:
        scope, role = self.scope, argument.role
        assert isinstance(role, roles.Input)
        match role:
            case roles.Value():
                return scope.plain(role.type).java
            case roles.Object():
                return scope.classes[role.handle]
            case roles.Objects():
                if any(
                    isinstance(e.role, NOT_WITH_OBJECTS) for e in self.call.arguments
                ):
                    raise Unsupported("the raw layer has no overload that fits it")
                return f"List<{scope.classes[role.handle]}>"
            case roles.Foreign():
                return scope.raw_class(role.type)
            case roles.InArray():
                return scope.plain(role.element).sequence
            case roles.InRecord():
                return scope.record(role.type)[0]
            case roles.InString():
                return "String"
            case roles.Scale():
                return "double"
            case roles.Element():
                return "Number"
            case roles.Memory():
                return "DeviceMemory"
            case roles.Callback():
                assert isinstance(role.type, ir.Named)
                return scope.classes[role.type.name]
        assert_never(role)

    def look_up(self, step: steps.Lookup) -> None:
        value: Code
        match step:
            case steps.Ask():
                value = self.question(step.query, step.descriptor)
                if step.is_amount:
                    value = call("Values.count", value, self.label(step.into))
            case steps.ToAmount():
                value = call(
                    "Values.count", self.read(step.value), self.label(step.value)
                )
            case steps.Measure(array=array, element=element):
                is_list = element is None or self.scope.plain(element).is_enum
                given = call("Values.given", *self.given(array))
                value = f"{given}.{'size()' if is_list else 'length'}"
                if step.expected is not None:
                    value = call(
                        "Values.length",
                        value,
                        self.read(step.expected),
                        self.label(array),
                    )
            case steps.Sum(array=array):
                element_at = f"index -> {self.names[array]}[index]"
                value = call(
                    "Values.total",
                    self.read(step.length),
                    element_at,
                    self.label(array),
                )
            case steps.Shorten():
                value = f"Math.max({self.read(step.amount)} - {step.less}, 0)"
            case steps.NewToken():
                value = "Slot.newToken()"
        self.define(step.into, value)

    def convert(self, step: steps.Input) -> None:
        scope = self.scope
        value: Code
        match step:
            case steps.CheckValue(into=into):
                plain, name = scope.plain(step.type), self.names[into]
                if into not in self.plan.pinned:
                    self.expressions[into] = plain.to_raw(name, name)
                elif check := plain.check(name, name):
                    self.write(check)
                    self.expressions[into] = plain.unwrapped(name)
                return
            case steps.ToCount():
                value = self.count(step)
            case steps.UseObject():
                use = "useOptional" if step.role.nullable else USES[step.purpose]
                value = self.held(use, *self.given(step.object))
            case steps.UseObjects():
                value = self.held(
                    "useAll", *self.given(step.array, self.read(step.length))
                )
            case steps.UseForeign():
                self.expressions[step.into] = self.names[step.value]
                return
            case steps.UseMemory():
                value = self.memory(step)
            case steps.CopyArray(array=array):
                plain, length = scope.plain(step.element), self.read(step.length)
                if plain.is_enum:
                    value = self.held("enumerators", *self.given(array, length))
                else:
                    value = (
                        f"{self.room(step.element, length)}.put({self.names[array]})"
                    )
            case steps.CopyRecord():
                given = call("Values.given", *self.given(step.record))
                value = call(f"{given}.writeTo", self.room(step.type, "1"))
            case steps.CopyString():
                value = self.held("text", *self.given(step.text))
            case steps.EncodeScale():
                width = call("Queries.scaling", self.read(step.data_type))
                value = self.held("element", *self.given(step.number, width))
            case steps.EncodeElement():
                encode = "optionalElement" if step.nullable else "element"
                value = self.held(
                    encode, *self.given(step.number, self.encoding(step.data_type))
                )
            case steps.Register(function=function):
                class_ = f"{step.slot.name.pascal}Entry"
                token, owner = (
                    self.names[e] if e else "null" for e in (step.token, step.owner)
                )
                self.define(
                    step.into,
                    self.held(
                        "register",
                        f"{class_}.SLOT",
                        *self.given(function, token, owner),
                    ),
                )
                self.expressions[step.into] = (
                    f"{self.names[function]} == null ? null : {class_}.POINTER"
                )
                return
        self.define(step.into, value)

    def count(self, step: steps.ToCount) -> Code:
        label = (
            f'"the length of {self.names[step.array]}"'
            if step.array
            else self.label(step.into)
        )
        primitive, most, cast = self.scope.plain(step.type).primitive, step.most, ""
        if (bits := BITS[primitive]) < 32:
            largest, cast = (1 << bits - 1) - 1, f"({primitive}) "
            most = min(most or largest, largest)
        bounds = str(step.least), str(most or "Integer.MAX_VALUE")
        return call(f"{cast}Values.count", self.read(step.amount), *bounds, label)

    def memory(self, step: steps.UseMemory) -> Code:
        used = f"() -> {self.read(step.size)}" if step.size else "null"
        if step.descriptor and (extent := step.role.extent):
            asked = f"() -> {self.question(extent.query, step.descriptor)}"
            is_optional = getattr(
                self.call.argument(extent.descriptor).role, "nullable", False
            )
            used = (
                f"{self.names[step.descriptor]} == null ? {used} : {asked}"
                if is_optional
                else asked
            )
        take = "optionalMemory" if step.role.nullable else "memory"
        pointer = self.held(take, *self.given(step.memory), used)
        is_typed = isinstance(step.type, ir.Pointer) and self.scope.plain_or_none(
            step.type.to
        )
        return (
            call(f"new {self.scope.raw_class(step.type)}", pointer)
            if is_typed
            else pointer
        )

    def allocate(self, step: steps.Room) -> None:
        room: Code
        match step:
            case steps.Allocate(type=ir.Pointer()):
                room = "new Pointer()"
            case steps.Allocate() if isinstance(
                self.scope.api.resolve(step.type), ir.Pointer
            ):
                room = f"new {self.scope.raw_class(step.type)}()"
            case steps.Allocate():
                room = self.room(step.type, "1")
            case steps.AllocateArray():
                room = self.room(step.element, self.read(step.capacity))
            case steps.AllocateText():
                room = call(
                    "new BytePointer",
                    self.held("room", f"{self.read(step.capacity)} + 1L", "1"),
                )
            case steps.AllocateElement():
                room = self.held(
                    "slot", self.encoding(step.data_type), self.label(step.into)
                )
        self.define(step.into, room)

    def room(self, element: ir.Type, count: Code) -> Code:
        if plain := self.scope.plain_or_none(element):
            return call(f"new {plain.pointer}", self.held("room", count))
        raw = self.scope.record(element)[1]
        return call(
            f"new {raw}", self.held("room", count, f"Loader.sizeof({raw}.class)")
        )

    def act(self, step: steps.Action) -> None:
        names, scope = self.names, self.scope
        match step:
            case steps.Keep():
                self.write(
                    call(f"{names[step.owner]}.resource.keep", *self.kept(step.value))
                )
            case steps.Invoke(into=into):
                passed = (
                    (
                        self.read(e)
                        if isinstance(e, Name)
                        else f"({scope.raw_class(e)}) null"
                    )
                    for e in step.arguments
                )
                native = call(scope.function(self.call.function.name), *passed)
                self.write(between(f"var {names[into]} = " if into else "", native))
            case steps.NoteSetting():
                self.write(
                    f"{names[step.object]}.resource.halfSet = {names[step.status]} != 0"
                )
            case steps.CheckStatus():
                self.write(self.held("check", names[step.status]))
            case steps.NoteFinalized():
                self.write(f"{names[step.object]}.resource.unfinished = false")
            case steps.Own(into=into):
                class_ = scope.classes[step.handle]
                self.define(into, f"{class_}.fromOwnedRaw({names[step.raw]})")
                if step.kind and scope.kinds_of(step.handle):
                    self.write(
                        call(
                            f"{class_}.ATTRIBUTES.noteKind",
                            names[into],
                            names[step.kind],
                        )
                    )
            case steps.ReleaseOthers(unless_null=address):
                condition = f"if (!{names[address]}.isNull()) " if address else ""
                release = f"{condition}{names[step.owner]}.resource.releaseOthers"
                self.write(call(release, *self.kept(step.value)))
            case steps.KeepRegistered(owner=owner):
                self.write(
                    call(
                        f"{names[step.registration]}.keep",
                        names[owner] if owner else "null",
                    )
                )

    def returned(self, result: results.Result) -> tuple[str, Code]:
        scope, name = self.scope, self.names[result.name]
        match result:
            case results.ValueResult():
                if plain := scope.plain_or_none(result.type):
                    return plain.java, plain.from_raw(f"{name}.get()")
                class_ = scope.record(result.type)[0]
                return class_, f"{class_}.fromRaw({name})"
            case results.ForeignResult():
                return scope.raw_class(result.type), f"{name}.isNull() ? null : {name}"
            case results.AddressResult(within=within):
                return "DeviceMemory", call(
                    "Region.returned", name, self.names[within] if within else "null"
                )
            case results.ArrayResult():
                return self.array(name, result)
            case results.TextResult() | results.ReturnedResult(type=None):
                return "String", f"Values.text({name})"
            case results.ElementResult():
                return "Number", f"{self.encoding(result.data_type)}.read({name})"
            case results.OwnedResult():
                return scope.classes[result.handle], self.read(result.name)
            case results.BorrowedResult():
                class_, owner = scope.classes[result.handle], self.names[result.owner]
                return class_, call(
                    "Call.borrowed", f"{name}.address()", owner, f"{class_}::new"
                )
            case results.ReturnedResult(type=type_):
                assert type_ is not None
                return scope.plain(type_).java, scope.plain(type_).from_raw(name)
        assert_never(result)

    def array(self, name: str, result: results.ArrayResult) -> tuple[str, Code]:
        count = self.read(result.capacity)
        if result.returned:
            count = call("Values.filled", f"{self.names[result.returned]}.get()", count)
        plain = self.scope.plain_or_none(result.element)
        if plain is None:
            class_ = self.scope.record(result.element)[0]
            element = f"{class_}.fromRaw({name}.getPointer(index))"
            return f"List<{class_}>", call("Values.list", count, f"index -> {element}")
        if plain.is_enum:
            element = plain.from_raw(f"{name}.get(index)")
            return plain.sequence, call("Values.list", count, f"index -> {element}")
        return plain.sequence, call(
            "Values.copied", f"new {plain.java}[{count}]", f"{name}::get"
        )

    def given(self, variable: Name, *details: Code) -> tuple[Code, ...]:
        """What each check takes: the argument, any details, and the argument's name."""
        return self.names[variable], *details, self.label(variable)

    def kept(self, value: Argument) -> tuple[str, str]:
        return f'"{value.parameter.name}"', self.names[value.name]

    def question(self, query: roles.Query, descriptor: Name) -> Code:
        return call(f"Queries.{query_name(query)}", *self.given(descriptor))

    def encoding(self, data_type: Name) -> Code:
        return call("Queries.encoding", self.read(data_type))


def entry(slot: steps.Slot, plan: Plan, scope: Scope) -> Entry:
    callback = slot.callback
    assert isinstance(callback.type, ir.Named)
    names = scope.variables(each.name for each in callback.arguments)
    given, accepted, values = [], [], []
    for parameter, variable, role in callback.arguments:
        name = names[variable]
        match role:
            case roles.Value():
                plain = scope.plain(role.type)
                raw, java, value = plain.primitive, plain.java, plain.from_raw(name)
            case roles.InRecord():
                java, raw = scope.record(role.type)
                value = f"Values.address({name}) == 0 ? null : {java}.fromRaw({name})"
            case roles.InString():
                raw, java = "BytePointer", "String"
                value = f"Values.{'lines' if role.lines else 'text'}({name})"
            case _:
                given.append(f"{scope.raw_class(parameter.type)} {name}")
                continue
        given.append(f"{raw} {name}")
        accepted.append(f"{java} {name}")
        values.append(value)
    zeros = (
        (
            scope.plain(each.role.type).zero
            if isinstance(each.role, roles.Value)
            else "null"
        )
        for each in plan.call.arguments
    )
    clear = call(f"() -> {scope.function(plan.call.function.name)}", *zeros)
    return Entry(
        f"{slot.name.pascal}Entry",
        scope.raw_class(callback.type),
        callback.type.name,
        scope.classes[callback.type.name],
        given,
        accepted,
        f"Values.address({names[slot.token]})" if slot.token else "0",
        values,
        per_object=bool(callback.kept_by),
        clear=str(clear) if slot.can_be_cleared else "null",
    )
