"""A plan as a Java method."""

from typing import assert_never

from cudnngen import ir, roles
from cudnngen.plans import Plan, results, steps
from cudnngen.plans.notes import documented
from cudnngen.roles import Argument, Name
from cudnngen.roles.signature import TEXT, is_void
from cudnngen.targets.java.checked.entries import entry
from cudnngen.targets.java.checked.parameter_types import parameter_type
from cudnngen.targets.java.checked.scope import STYLE, Scope, Unsupported, query_name
from cudnngen.targets.java.checked.value_classes import constants_of, result_class
from cudnngen.targets.java.literals import BITS
from cudnngen.targets.layout import Code, between, call
from cudnngen.targets.naming import escape_names
from cudnngen.targets.speller import Encoded, Speller

USES = {"read": "use", "rewrite": "hold", "finalize": "useComplete"}
ARRAYS = roles.Objects | roles.InStrings | roles.KernelArguments


class Method(Speller):
    """The Java variable `call` holds handles and buffers until C returns."""

    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.scope = scope
        given = [each.role for each in plan.call.arguments]
        # JavaCPP has two overloads. One takes each pointer to a pointer as an array,
        # and a string as a String. The other takes it as the address of one value.
        self.takes_arrays = any(isinstance(each, ARRAYS) for each in given)
        super().__init__(plan, scope.variables(plan.variables))
        function = plan.call.function
        self.name = scope.methods[plan.call.name]
        self.declarations = [f"{each.type} {each.name}" for each in self.parameters]
        self.streams = [
            self.names[name]
            for _, name, role in plan.call.inputs
            if isinstance(role, roles.Foreign) and role.is_stream
        ]
        self.entries = [entry(each, plan, scope) for each in plan.slots]
        self.result = result_class(plan, self.results, scope)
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

    def with_owned_streams(self) -> dict[str, str]:
        """The declarations of a second overload, and what it passes on for each."""
        return dict(
            (
                (f"Supplier<{type_}> {name}", f"{name}.get()")
                if name in self.streams
                else (f"{type_} {name}", name)
            )
            for name, type_ in self.parameters
        )

    def write(self, statement: Code) -> None:
        self.body.append(" " * 12 + STYLE.lay_out(between("", statement, ";"), 12))

    def assign(self, name: str, value: Code) -> None:
        self.write(between(f"var {name} = ", value))

    def accepted(self, argument: Argument) -> str:
        return parameter_type(argument, self.call, self.scope)

    def look_up(self, step: steps.Lookup) -> None:
        read, label = self.read, self.label
        value: Code
        match step:
            case steps.Ask():
                value = self.question(step.query, step.descriptor)
                if step.is_amount:
                    value = call("Values.count", value, label(step.into))
            case steps.ToAmount():
                value = call("Values.count", read(step.value), label(step.value))
            case steps.Measure(array=array, element=element, expected=expected):
                plain = self.scope.plain_or_none(element) if element else None
                is_list = plain is None or plain.is_enum
                given = self.checked("Values.given", array)
                value = f"{given}.{'size()' if is_list else 'length'}"
                if expected is not None:
                    value = call("Values.length", value, read(expected), label(array))
            case steps.MeasureBytes():
                value = f"{self.checked('Values.given', step.data)}.length"
            case steps.MeasureSpan():
                bits = read(step.element)
                if step.is_in_bytes:
                    bits = f"8L * Math.max({bits}, 0)"
                elif isinstance(step.element, Name):
                    bits = call("Queries.bits", bits)
                swap = f"{read(step.transposed)} != 0" if step.transposed else "false"
                sides = map(read, (step.rows, step.columns, step.stride))
                value = call("Values.span", *sides, swap, bits)
            case steps.Sum(array=array):
                each = f"index -> {self.names[array]}[index]"
                value = call("Values.total", read(step.length), each, label(array))
            case steps.Shorten():
                value = f"Math.max({read(step.amount)} - {step.less}, 0)"
            case steps.ToCount():
                value = self.count(step)
            case steps.NewToken():
                value = "Slot.newToken()"
        self.define(step.into, value)

    def convert(self, step: steps.Input) -> None:
        scope, given, name = self.scope, step.argument, self.names[step.argument]
        value: Code
        match step:
            case steps.CheckValue(into=into):
                plain = scope.plain(step.type)
                if into not in self.plan.pinned:
                    self.expressions[into] = plain.to_raw(name, name)
                elif check := plain.check(name, name):
                    self.write(check)
                    self.expressions[into] = plain.unwrapped(name)
                return
            case steps.UseObject():
                use = "useOptional" if step.role.nullable else USES[step.purpose]
                value = self.checked(f"call.{use}", given)
            case steps.UseObjects():
                value = self.checked("call.useAll", given, self.read(step.length))
            case steps.UseForeign():
                self.expressions[step.into] = name
                return
            case steps.UseMemory():
                value = self.memory(step)
            case steps.CopyArray() if not scope.plain_or_none(step.element):
                room = self.room(step.element, self.read(step.length))
                # A lambda's parameters may not hide the method's.
                free = escape_names(["it", "raw"], {*self.names.values()})
                it, raw = free["it"], free["raw"]
                each = f"({it}, {raw}) -> {self.written(step.element, it, raw)}"
                value = self.checked("Values.records", given, room, each)
            case steps.CopyArray() if scope.plain(step.element).is_enum:
                value = self.checked("call.enumerators", given, self.read(step.length))
            case steps.CopyArray():
                value = f"{self.room(step.element, self.read(step.length))}.put({name})"
            case steps.CopyRecord(role=record):
                value = name if record.nullable else self.checked("Values.given", given)
                if len({*scope.record(record.type)}) > 1:
                    room = self.room(record.type, "1")
                    opening = f"{name} == null ? null : " * record.nullable
                    value = call(f"{opening}{value}.writeTo", room)
            case steps.CopyNumber():
                number = scope.plain(step.type).to_raw(name, name)
                value = f"{self.room(step.type, '1')}.put({number})"
            case steps.CopyBytes():
                value = self.checked("call.bytes", given)
            case steps.CopyStrings():
                value = self.checked("call.texts", given, self.read(step.length))
            case steps.CopyKernelArguments():
                value = call("KernelArguments.copy", "call", name, self.label(given))
            case steps.CopyString() if self.takes_arrays:
                value = self.checked("Values.string", given)
            case steps.CopyString():
                value = self.checked("call.text", given)
            case steps.EncodeScale():
                width = call("Queries.scaling", self.read(step.data_type))
                value = self.checked("call.element", given, width)
            case steps.EncodeElement():
                encode = "call.optionalElement" if step.nullable else "call.element"
                value = self.checked(encode, given, self.encoding(step))
            case steps.Register(into=into):
                class_ = f"{step.slot.name.pascal}Entry"
                token, owner = self.or_null(step.token), self.or_null(step.owner)
                details = f"{class_}.SLOT", name, token, owner, self.label(given)
                self.define(into, call("call.register", *details))
                self.expressions[into] = f"{name} == null ? null : {class_}.POINTER"
                return
        self.define(step.into, value)

    def written(self, type_: ir.Type, value: str, raw: str) -> str:
        class_, raw_class = self.scope.record(type_)
        return (
            f"{raw}.put({value})" if class_ == raw_class else f"{value}.writeTo({raw})"
        )

    def count(self, step: steps.ToCount) -> Code:
        primitive, most, cast = self.scope.plain(step.type).primitive, step.most, ""
        if (bits := BITS[primitive]) < 32:
            largest, cast = (1 << bits - 1) - 1, f"({primitive}) "
            most = min(most or largest, largest)
        bounds = str(step.least), str(most or "Integer.MAX_VALUE")
        amount, label = self.read(step.amount), self.count_label(step)
        return call(f"{cast}Values.count", amount, *bounds, label)

    def memory(self, step: steps.UseMemory) -> Code:
        used = f"() -> {self.read(step.size)}" if step.size else "null"
        if step.descriptor and (extent := step.role.extent):
            asked = f"() -> {self.question(extent.query, step.descriptor)}"
            descriptor = self.call.argument(extent.descriptor).role
            if isinstance(descriptor, roles.Object) and descriptor.nullable:
                asked = f"{self.names[step.descriptor]} == null ? {used} : {asked}"
            used = asked
        take = "call.optionalMemory" if step.role.nullable else "call.memory"
        pointer = call(take, self.names[step.argument], self.label(step.argument), used)
        scope, type_ = self.scope, step.type
        if not isinstance(type_, ir.Pointer):
            return between("", pointer, ".address()")
        if isinstance(type_.to, ir.Pointer):
            parameter = self.parameter_of(step.argument)
            if not scope.profile.is_device_memory(self.call.function, parameter):
                raise Unsupported(f"device_parameters lacks {parameter.name}")
        elif not is_void(type_.to):
            return call(f"new {scope.raw_class(type_)}", pointer)
        return pointer

    def allocate(self, step: steps.Room) -> None:
        room: Code
        is_pointer = isinstance(step, steps.Allocate) and self.scope.is_pointer(
            step.type
        )
        match step:
            case steps.Allocate() if self.takes_arrays and is_pointer:
                room = "new PointerPointer<Pointer>(call.room(1))"
            case steps.Allocate(type=ir.Pointer(to=target)):
                room = "new Pointer()" if is_void(target) else "new BytePointer()"
            case steps.Allocate() if is_pointer:
                room = f"new {self.scope.raw_class(step.type)}()"
            case steps.Allocate():
                room = self.output(step.type, "1")
            case steps.AllocateArray():
                room = self.output(step.element, self.read(step.capacity))
            case steps.AllocateText() | steps.AllocateBytes():
                size = f"{self.read(step.capacity)} + 1L"
                room = call("new BytePointer", call("call.room", size, "1"))
            case steps.AllocateElement():
                room = call("call.slot", self.encoding(step), self.label(step.into))
        self.define(step.into, room)

    def output(self, element: ir.Type, count: Code) -> Code:
        """A struct that cannot be copied is itself returned, so it must last."""
        if not self.scope.plain_or_none(element):
            class_, raw = self.scope.record(element)
            if class_ == raw:
                return f"Values.zeroed(new {raw}(Math.max({count}, Call.ROOM)))"
        return self.room(element, count)

    def room(self, element: ir.Type, count: Code) -> Code:
        if plain := self.scope.plain_or_none(element):
            return call(f"new {plain.pointer}", call("call.room", count))
        raw = self.scope.record(element)[1]
        size = f"Loader.sizeof({raw}.class)"
        return call(f"new {raw}", call("call.room", count, size))

    def act(self, step: steps.Action) -> None:
        names, scope = self.names, self.scope
        match step:
            case steps.Keep():
                self.write(call(f"{names[step.owner]}.resource.keep", *self.kept(step)))
            case steps.Require(only_if=only_if):
                loader = f"{scope.names.package.name}.loader.Native.LIBRARY"
                require = f'{loader}.require("{step.library}")'
                if only_if:
                    value, enumerator = self.read(only_if[0]), scope.function(
                        only_if[1]
                    )
                    require = f"if ({value} == {enumerator}) {require}"
                self.write(require)
            case steps.RequireRelease(enum=enum, least=least):
                given = self.read(step.argument)
                check = f'Failures.requireValue("{enum}", {given})'
                self.write(f"if ({given} >= {least}) {check}")
            case steps.Invoke(into=into):
                passed = self.passed(step, self.null)
                native = call(scope.function(self.call.function.name), *passed)
                self.write(between(f"var {names[into]} = " if into else "", native))
            case steps.RequireMode():
                modes = next(e for e in scope.enums if step.needed in constants_of(e))
                class_ = scope.classes[modes.name]
                needed = f"{class_}.{constants_of(modes)[step.needed]}"
                found = f"{class_}.of({names[step.mode]})"
                self.write(call("Values.mode", found, needed, self.label(step.handle)))
            case steps.OwnBuffer():
                getter = "address" if scope.is_pointer(step.type) else "get"
                details = f"{names[step.raw]}.{getter}()", names[step.size]
                self.define(step.into, call("DeviceBuffer.fromOwnedRaw", *details))
            case steps.NoteSetting():
                failed = f"{names[step.status]} != 0"
                self.write(f"{names[step.object]}.resource.halfSet = {failed}")
            case steps.CheckStatus():
                self.write(call("call.check", names[step.status]))
            case steps.NoteFinalized():
                self.write(f"{names[step.object]}.resource.unfinished = false")
            case steps.Own(into=into):
                class_ = scope.classes[step.handle]
                raw = names[step.raw]
                if self.takes_arrays:
                    raw = f"new {scope.raw_class(ir.Named(step.handle))}({raw}.get(0))"
                self.define(into, f"{class_}.fromOwnedRaw({raw})")
                if step.kind and scope.kinds_of(step.handle):
                    note = f"{class_}.ATTRIBUTES.noteKind"
                    self.write(call(note, names[into], names[step.kind]))
            case steps.ReleaseOthers(unless_null=address):
                condition = f"if (!{names[address]}.isNull()) " if address else ""
                release = f"{condition}{names[step.owner]}.resource.releaseOthers"
                self.write(call(release, *self.kept(step)))
            case steps.KeepRegistered():
                owner = self.or_null(step.owner)
                self.write(call(f"{names[step.registration]}.keep", owner))

    def null(self, type_: ir.Type) -> str:
        target = type_.to if isinstance(type_, ir.Pointer) else type_
        if (
            target is not type_
            and self.scope.is_pointer(target)
            and not self.takes_arrays
        ):
            is_text = target == TEXT
            return (
                f"({'BytePointer' if is_text else self.scope.raw_class(target)}) null"
            )
        return f"({self.scope.raw_class(type_)}) null"

    def returned(self, result: results.Result) -> tuple[str, Code]:
        scope, name = self.scope, self.names[result.name]
        match result:
            case results.ValueResult() if scope.is_pointer(result.type):
                return scope.raw_class(result.type), f"{name}.isNull() ? null : {name}"
            case results.ValueResult():
                if plain := scope.plain_or_none(result.type):
                    return plain.java, plain.from_raw(f"{name}.get()")
                return scope.record(result.type)[0], scope.from_raw(result.type, name)
            case results.AddressResult():
                within = self.or_null(result.within)
                return "DeviceMemory", call("Region.returned", name, within)
            case results.ArrayResult():
                return self.array(name, result)
            case results.BytesResult():
                room = f"new byte[{self.filled(result)}]"
                return "byte[]", call("Values.copied", room, f"{name}::get")
            case results.BufferResult():
                return "DeviceBuffer", self.read(result.name)
            case (
                results.TextResult()
                | results.PointedTextResult()
                | results.ReturnedResult(type=None)
            ):
                return "String", f"Values.text({name})"
            case results.ElementResult():
                return "Number", f"{self.encoding(result)}.read({name})"
            case results.OwnedResult():
                return scope.classes[result.handle], self.read(result.name)
            case results.BorrowedResult():
                class_, owner = scope.classes[result.handle], self.names[result.owner]
                details = f"{name}.address()", owner, f"{class_}::new"
                lent = call("Call.borrowed", *details)
                return class_, lent if result.nullable else call("Values.found", lent)
            case results.ReturnedResult(type=type_):
                assert type_ is not None
                return scope.plain(type_).java, scope.plain(type_).from_raw(name)
        assert_never(result)

    def filled(self, result: results.ArrayResult | results.BytesResult) -> Code:
        count = self.read(result.capacity)
        if result.returned:
            return call("Values.filled", f"{self.names[result.returned]}.get()", count)
        return count

    def array(self, name: str, result: results.ArrayResult) -> tuple[str, Code]:
        count = self.filled(result)
        plain = self.scope.plain_or_none(result.element)
        if plain is None:
            class_ = self.scope.record(result.element)[0]
            element = self.scope.from_raw(result.element, f"{name}.getPointer(index)")
            return f"List<{class_}>", call("Values.list", count, f"index -> {element}")
        if plain.is_enum:
            element = plain.from_raw(f"{name}.get(index)")
            return plain.sequence, call("Values.list", count, f"index -> {element}")
        room = f"new {plain.java}[{count}]"
        return plain.sequence, call("Values.copied", room, f"{name}::get")

    def or_null(self, variable: Name | None) -> str:
        return self.names[variable] if variable else "null"

    def question(self, query: roles.Query, descriptor: Name | None) -> Code:
        ask = f"Queries.{query_name(query)}"
        return self.checked(ask, descriptor) if descriptor else call(ask)

    def encoding(self, element: Encoded) -> Code:
        return call("Queries.encoding", self.read(element.data_type))
