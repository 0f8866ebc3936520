"""From the roles of a call to its steps: their order, and the temporaries they need."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import NamedTuple, assert_never

from cudnngen import roles as role
from cudnngen.ir import VOID, Named, Pointer, Type
from cudnngen.plans import results as result
from cudnngen.plans import steps as step
from cudnngen.plans.results import Result
from cudnngen.plans.steps import Amount, Slot, Step
from cudnngen.roles import Argument, Call, Length, Name, Roles
from cudnngen.roles.names import unused


class Plan(NamedTuple):
    call: Call
    steps: tuple[Step, ...]
    results: tuple[Result, ...]
    variables: tuple[Name, ...]  # The C parameters, then the temporaries. All differ.
    # These must be evaluated where their step stands. The others are used once, by
    # `Invoke` or a result, so a language may write their steps there as expressions.
    pinned: frozenset[Name]
    slots: tuple[Slot, ...]


class Planner:
    """Each parameter is prepared once, after whatever it depends on."""

    def __init__(
        self,
        call: Call,
        roles: Roles,
        aliased: Container[str],
        slot_names: set[str],
        requirements: Sequence[step.Require | step.RequireRelease],
    ) -> None:
        self.requirements = requirements
        self.slot_names = slot_names  # Of the whole library.
        self.call, self.roles, self.aliased = call, roles, aliased
        self.arguments = {each.parameter.name: each for each in call.arguments}
        self.variables = [each.name for each in call.arguments]
        self.taken = {"".join(name.words) for name in self.variables}
        self.steps: list[Step] = []
        self.results: list[Result] = []
        self.passed: dict[str, Name | Type] = {}  # By C name.
        self.known: dict[Length | str, Name] = {}  # Lengths, answers and the token.
        self.pinned: set[Name] = set()
        self.owned: list[step.Own | step.OwnBuffer] = []
        self.registered: list[step.KeepRegistered] = []

    def plan(self) -> Plan:
        call, handles = self.call, self.roles.handles
        if call.mode:
            self.require_mode(call.mode)
        arguments = tuple(map(self.prepared, self.arguments))
        self.steps += self.requirements
        for needed in self.requirements:
            if isinstance(needed, step.RequireRelease):
                self.pinned.add(needed.argument)
            elif needed.only_if:
                self.pinned.add(needed.only_if[0])
        keeps = [
            self.keep(keeper, each)
            for each in call.inputs
            if isinstance(each.role, role.Object | role.Memory | role.Foreign)
            and (keeper := each.role.kept_by)
        ]
        if keeps or self.registered:  # Refuse all that can be refused before keeping.
            self.pinned.update(each for each in arguments if isinstance(each, Name))
        created = {each.into for each in self.owned}
        if keeps or self.registered or self.results[1:]:
            self.pinned |= created
        earlier = [each for each in keeps if each.owner not in created]
        exclusive = tuple(
            each
            for each in call.inputs
            if isinstance(each.role, role.Object | role.Objects)
            and handles[each.role.handle].threads != "shared"
        )
        word = "status" if call.returns == "status" else "result"
        returned = None if call.returns == "nothing" else self.temporary(word)
        self.steps += [*earlier, step.Invoke(returned, arguments, exclusive)]
        if returned and call.returns == "status":
            self.check(returned)
        elif returned:
            type_ = call.function.returns if call.returns == "value" else None
            self.results.append(result.ReturnedResult(returned, type_))
        self.steps += [*self.owned, *(e for e in keeps if e.owner in created)]
        self.steps += [*map(self.release, earlier), *self.registered]
        order = self.variables.index
        return Plan(
            call,
            tuple(self.steps),
            tuple(sorted(self.results, key=lambda each: order(each.name))),
            tuple(self.variables),
            frozenset(self.pinned),
            tuple(each.slot for each in self.registered),
        )

    def require_mode(self, mode: role.PointerMode) -> None:
        found = self.asked(mode.asked, is_amount=False)
        handle = self.name(mode.asked.descriptor)
        self.steps.append(step.RequireMode(found, mode.needed.name, handle))

    def check(self, status: Name) -> None:
        used = [each for each in self.steps if isinstance(each, step.UseObject)]
        rewritten = (each.argument for each in used if each.purpose == "rewrite")
        finalized = (each.argument for each in used if each.purpose == "finalize")
        self.steps += [step.NoteSetting(each, status) for each in rewritten]
        self.steps += [step.CheckStatus(status), *map(step.NoteFinalized, finalized)]

    def keep(self, keeper: str, value: Argument) -> step.Keep:
        """A setter of one part has its own keys: `child` may be left or right."""
        _, name, owner = self.arguments[keeper]
        key = value.parameter.name
        if isinstance(owner, role.Object) and not owner.rewritten:
            key = f"{self.call.function.name}.{key}"
        return step.Keep(name, key, value)

    def release(self, keep: step.Keep) -> step.ReleaseOthers:
        is_memory = isinstance(keep.value.role, role.Memory)
        address = self.needed(keep.value.parameter.name) if is_memory else None
        return step.ReleaseOthers(keep.owner, keep.key, keep.value, address)

    def name(self, c_name: str) -> Name:
        return self.arguments[c_name].name

    def temporary(self, *words: str) -> Name:
        self.variables.append(unused(Name(words), self.taken))
        return self.variables[-1]

    def prepared(self, c_name: str) -> Name | Type | int:
        """What to pass for a parameter."""
        if c_name not in self.passed:
            argument = self.arguments[c_name]
            if isinstance(argument.role, role.Null):
                return 0 if argument.role.is_integer else argument.parameter.type
            if isinstance(argument.role, role.UserData):
                return self.token() or argument.parameter.type
            made: step.Input | step.Room | step.ToCount
            if isinstance(argument.role, role.Count):
                made = self.counted(argument.name, argument.role)
            elif isinstance(argument.role, role.Output | role.ReturnedCount):
                made = self.room(argument.name, argument.role)
                self.pinned.add(made.into)
            else:
                made = self.converted(argument, argument.role)
            self.steps.append(made)
            self.passed[c_name] = made.into
        return self.passed[c_name]

    def needed(self, c_name: str) -> Name:
        """A prepared parameter that a second step reads."""
        variable = self.prepared(c_name)
        assert isinstance(variable, Name)
        self.pinned.add(variable)
        return variable

    def checked(self, c_name: str, before: str) -> Name:
        """An object that the step of another parameter asks, and so must come after."""
        order = list(self.arguments).index
        (self.prepared if order(c_name) < order(before) else self.needed)(c_name)
        return self.name(c_name)

    def counted(self, name: Name, count: role.Count) -> step.ToCount:
        length = count.value
        array = self.name(length.array) if isinstance(length, role.LengthOf) else None
        amount = self.amount(length, name)
        return step.ToCount(name, amount, count.type, count.least, count.most, array)

    def converted(self, argument: Argument, given: role.Input) -> step.Input:
        name, c_name = argument.name, argument.parameter.name

        def into(suffix: str) -> Name:
            return self.temporary(*name.words, suffix)

        match given:
            case role.Value():
                return step.CheckValue(name, name, given.type)
            case role.Object():
                return self.object(into("raw"), name, given)
            case role.Objects():
                size = self.measured(c_name)
                return step.UseObjects(into("array"), name, given.handle, size)
            case role.InArray():
                size = self.measured(c_name)
                return step.CopyArray(into("array"), name, given.element, size)
            case role.Foreign():
                return step.UseForeign(into("raw"), name, given.type, given.is_stream)
            case role.InRecord():
                return step.CopyRecord(into("raw"), name, given)
            case role.InNumber():
                return step.CopyNumber(into("raw"), name, given.type)
            case role.InBytes():
                if given.counter:
                    self.measured(c_name)
                return step.CopyBytes(into("copy"), name)
            case role.InStrings():
                return step.CopyStrings(into("array"), name, self.measured(c_name))
            case role.KernelArguments():
                return step.CopyKernelArguments(into("array"), name)
            case role.InString():
                return step.CopyString(into("bytes"), name)
            case role.Scale():
                data_type = self.data_type(given.data_type)
                return step.EncodeScale(into("bytes"), name, data_type)
            case role.Element(nullable=nullable):
                data_type = self.data_type(given.data_type)
                return step.EncodeElement(into("bytes"), name, data_type, nullable)
            case role.Memory():
                asked = given.extent or given.data_type
                address = into("address")
                layout = self.checked(asked.descriptor, c_name) if asked else None
                return step.UseMemory(
                    *(address, name, given, argument.parameter.type),
                    descriptor=layout,
                    size=self.size_of(name, given),
                    queue=self.queue(c_name) if given.touched else None,
                )
            case role.Callback():
                return self.callback(into("registration"), name, given)
        assert_never(given)

    def size_of(self, name: Name, memory: role.Memory) -> Name | None:
        if (span := memory.span) is None:
            return self.needed(memory.size) if memory.size else None
        sides = (span.rows, span.columns, span.stride)
        rows, columns, stride = (self.needed(e) if e else 1 for e in sides)
        transposed = self.needed(span.transposed) if span.transposed else None
        kind = span.element
        element = kind if isinstance(kind, int) else self.needed(kind.parameter)
        into = self.temporary(*name.words, "bytes")
        shape = rows, columns, stride, transposed
        is_in_bytes = isinstance(kind, role.BytesIn)
        self.steps.append(step.MeasureSpan(into, *shape, element, is_in_bytes))
        return into

    def object(self, into: Name, name: Name, given: role.Object) -> step.UseObject:
        is_sole = given.mutated and given.handle in self.aliased
        is_sole &= not self.call.uses_device_memory  # There it is the caller's duty.
        if given.rewritten and self.call.returns == "status":
            return step.UseObject(into, name, given, "rewrite", is_sole)
        if self.roles.finalizes(self.call):
            return step.UseObject(into, name, given, "finalize", is_sole)
        return step.UseObject(into, name, given, "read", is_sole)

    def queue(self, memory: str) -> Name | None:
        handles = self.roles.handles
        for c_name, (_, _, given) in self.arguments.items():
            if isinstance(given, role.Foreign) and given.is_stream:
                return self.needed(c_name)
            handle = handles[given.handle] if isinstance(given, role.Object) else None
            if handle and (handle.stream or handle.is_stream):
                return self.checked(c_name, before=memory)
        return None

    def token(self) -> Name | None:
        """The callbacks of one call share its user data, and so one token."""
        given = [each.role for each in self.call.arguments]
        tokens = (token_of(each) for each in given if isinstance(each, role.Callback))
        if not any(tokens) or not any(isinstance(e, role.UserData) for e in given):
            return None
        if "token" not in self.known:
            self.steps.append(step.NewToken(self.remembered("token", "token")))
        return self.known["token"]

    def callback(self, into: Name, name: Name, given: role.Callback) -> step.Register:
        token = self.token() if token_of(given) else None
        clearable = role.Value | role.Callback | role.UserData | role.Null
        slot = Slot(
            unused(Name((*self.call.name.words, *name.words)), self.slot_names),
            given,
            token_of(given) if token else None,
            all(isinstance(each.role, clearable) for each in self.call.arguments),
        )
        owner = self.arguments[given.kept_by] if given.kept_by else None
        self.registered.append(step.KeepRegistered(into, slot, owner and owner.name))
        if owner is None or isinstance(owner.role, role.Created):
            return step.Register(into, name, slot, token, None)
        self.prepared(owner.parameter.name)
        return step.Register(into, name, slot, token, owner.name)

    def room(self, name: Name, output: role.Output | role.ReturnedCount) -> step.Room:
        """Make room for an output, and add the result that reads it."""
        returns = self.results.append
        match output:
            case role.ReturnedCount():
                return step.Allocate(name, output.type)
            case role.Out() | role.OutForeign():
                returns(result.ValueResult(name, output.type))
                return step.Allocate(name, output.type)
            case role.OutAddress():
                within = self.name(output.within) if output.within else None
                returns(result.AddressResult(name, within))
                return step.Allocate(name, Pointer(VOID))
            case role.OutArray(element=element, returned=count):
                capacity = self.amount(output.capacity, name)
                returned = self.name(count) if count else None
                returns(result.ArrayResult(name, element, capacity, returned))
                return step.AllocateArray(name, element, capacity)
            case role.OutString():
                returns(result.TextResult(name))
                return step.AllocateText(name, self.amount(output.capacity, name))
            case role.OutBytes(returned=count):
                capacity = self.amount(output.capacity, name)
                returned = self.name(count) if count else None
                returns(result.BytesResult(name, capacity, returned))
                return step.AllocateBytes(name, capacity)
            case role.OutText():
                returns(result.PointedTextResult(name))
                return step.Allocate(name, output.type)
            case role.CreatedBuffer():
                raw, size = self.temporary(*name.words, "raw"), self.needed(output.size)
                self.owned.append(step.OwnBuffer(name, raw, output.type, size))
                returns(result.BufferResult(name))
                return step.Allocate(raw, output.type)
            case role.OutElement():
                data_type = self.data_type(output.data_type)
                returns(result.ElementResult(name, data_type))
                return step.AllocateElement(name, data_type)
            case role.Created(handle=handle):
                raw = self.temporary(*name.words, "raw")
                kinds = self.roles.kinds_of(handle)
                is_creator = self.call.function is self.roles.handles[handle].create
                kind = self.needed(kinds.parameter) if kinds and is_creator else None
                if kind:
                    self.pinned.add(name)
                self.owned.append(step.Own(name, raw, handle, kind))
                returns(result.OwnedResult(name, handle))
                return step.Allocate(raw, Named(handle))
            case role.Borrowed(handle=handle):
                owner = self.name(output.owner)
                returns(result.BorrowedResult(name, handle, owner, output.nullable))
                return step.Allocate(name, Named(handle))
        assert_never(output)

    def measured(self, c_name: str) -> Name:
        """The length of an input array, once it has been checked."""
        if role.LengthOf(c_name) not in self.known:
            _, name, array = self.arguments[c_name]
            if isinstance(array, role.InBytes):
                into = self.remembered(role.LengthOf(c_name), *name.words, "length")
                self.steps.append(step.MeasureBytes(into, name))
                return into
            assert isinstance(array, role.InArray | role.Objects | role.InStrings)
            expected = self.amount(array.length, name) if array.length else None
            element = array.element if isinstance(array, role.InArray) else None
            into = self.remembered(role.LengthOf(c_name), *name.words, "length")
            self.steps.append(step.Measure(into, name, element, expected))
        return self.known[role.LengthOf(c_name)]

    def amount(self, length: Length, user: Name) -> Amount:
        if length in self.known:
            return self.known[length]
        match length:
            case role.Fixed():
                return length.count
            case role.Asked() | role.AskedOfLibrary():
                return self.asked(length, is_amount=True)
            case role.LengthOf(less=0):
                return self.measured(length.array)
            case role.SumOf(array=array):
                size, name = self.measured(array), self.name(array)
                into = self.remembered(length, *name.words, "sum")
                self.steps.append(step.Sum(into, name, size))
            case role.ValueOf(less=0):
                value = self.needed(length.parameter)
                into = self.remembered(length, "capacity")
                self.steps.append(step.ToAmount(into, value))
            case role.LengthOf() | role.ValueOf():
                whole = self.amount(replace(length, less=0), user)
                into = self.remembered(length, *user.words, "size")
                self.steps.append(step.Shorten(into, whole, length.less))
        return into

    def data_type(self, source: role.DataTypeOf) -> Name:
        if isinstance(source, role.ValueOf):
            return self.needed(source.parameter)
        return self.known.get(source) or self.asked(source, is_amount=False)

    def asked(self, asked: role.Asked | role.AskedOfLibrary, is_amount: bool) -> Name:
        query, descriptor = asked.query, None
        words = (
            query.name if query.key else self.roles.namer.split(query.output)
        ).words
        if isinstance(asked, role.Asked):
            descriptor = self.name(asked.descriptor)
            words = (*descriptor.words, *words)
        into = self.remembered(asked, *words)
        self.steps.append(step.Ask(into, query, descriptor, is_amount))
        return into

    def remembered(self, what: Length | str, *words: str) -> Name:
        self.known[what] = self.temporary(*words)
        self.pinned.add(self.known[what])
        return self.known[what]


def token_of(callback: role.Callback) -> Name | None:
    """Its user data. None if it has several untyped pointers, which is unclear."""
    found = [e.name for e in callback.arguments if isinstance(e.role, role.UserData)]
    return found[0] if len(found) == 1 else None
