"""What a wrapper does around the real call, as C statements."""

from collections.abc import Iterator

from cudnngen import roles as role
from cudnngen.errors import InputError
from cudnngen.ir import VOID, Function, Named, Parameter, Pointer, Type, with_const
from cudnngen.ir.c_syntax import declare
from cudnngen.profiles.trace_section import Event
from cudnngen.targets.naming import escape_names
from cudnngen.targets.trace.hooks import Descriptor
from cudnngen.targets.trace.traced_library import TracedLibrary
from cudnngen.targets.trace.type_table import Types

LOCALS = ("trace", "trace_function", "trace_real", "trace_result", "trace_is_double")
DIRECTIONS = {"in": "TRACE_IN", "out": "TRACE_OUT", "in,out": "TRACE_IN_OUT"}


class Wrapper:
    def __init__(self, function: Function, known: TracedLibrary, types: Types) -> None:
        self.known, self.types = known, types
        self.roles = known.roles_of(function)
        # A parameter must not hide a type or the function itself. `names` maps its
        # label, which is its name in the header, to its name in the wrapper.
        reserved = {*LOCALS, *known.api.by_name}
        self.names = escape_names([each.name for each in function.parameters], reserved)
        parameters = (p.replace(name=self.names[p.name]) for p in function.parameters)
        self.function = function.replace(parameters=tuple(parameters))
        self.forwarded = ", ".join(self.names.values())

        returns = with_const(function.returns, False)
        is_void = with_const(known.api.resolve(returns), False) == VOID
        statuses = known.roles.statuses if known.roles else None
        self.has_status = statuses is not None and returns == Named(statuses.type)
        self.may_be_missing = self.has_status and known.missing_status is not None
        self.result = None if is_void else declare(returns, "trace_result")
        self.failure = "false"
        if statuses and self.has_status:
            self.failure = f"trace_result != {statuses.success.value}"

        handles = known.handles.values()
        self.creates = next((h for h in handles if h.create == function), None)
        ends = (h for h in handles if not h.is_destroyed_by_pointer)  # It is cleared.
        self.destroys = next((h for h in ends if h.destroy == function), None)
        attributes = known.attributes
        self.is_setter = attributes is not None and function == attributes.setter
        self.is_getter = attributes is not None and function == attributes.getter

        self.before = [*self.scale_width(), *self.accesses(), *self.destruction()]
        if known.queues_work(function):
            self.before += self.timer()
        self.after = [*self.creation(), *self.changes()]
        self.arguments = list(map(self.argument, self.names, self.function.parameters))
        self.outcome = [*self.results(), *self.culprits()]

    def misfit(self, key: str, problem: str) -> InputError:
        place = f"{self.known.profile.path}: trace.{key}"
        return InputError(f"{place}: {self.function.name} {problem}")

    def named(self, label: str) -> str:
        """A parameter that a role refers to. A role may be another function's."""
        if label not in self.names:
            raise self.misfit("like", f"has no parameter {label}, as its model does")
        return self.names[label]

    def row_of(self, type_: Type) -> str:
        return f"&{self.types.row(type_).symbol}"

    def descriptor(self, label: str | None) -> Descriptor | None:
        match self.roles.get(label or ""):
            case role.Object(handle=handle) | role.Objects(handle=handle):
                return self.known.descriptors.get(handle)
        return None

    def is_backend(self, handle: role.HandleType | None) -> bool:
        backend = self.known.backend
        return bool(backend and handle and handle.typedef == backend.handle)

    def hook(self, typedef: str, event: Event, argument: str) -> Iterator[str]:
        descriptor = self.known.descriptors.get(typedef)
        if descriptor and event in descriptor.hooks:
            yield step("TRACE_HOOK", descriptor.hooks[event], argument)

    # Before the real call.

    def scale_width(self) -> Iterator[str]:
        scales = (each for each in self.roles.values() if isinstance(each, role.Scale))
        if (scale := next(scales, None)) is None:
            return
        width = "false"
        if isinstance(asked := scale.data_type, role.Asked) and (
            descriptor := self.descriptor(asked.descriptor)
        ):
            described = f"&{descriptor.symbol}", self.names[asked.descriptor]
            width = step("trace_scales_by_double", *described)
        yield f"bool trace_is_double = {width}"

    def accesses(self) -> Iterator[str]:
        for label in self.names:
            memory = self.roles.get(label)
            if isinstance(memory, role.Memory) and memory.touched:
                yield self.access(label, memory)
        backend = self.known.backend
        if backend and self.function.name in backend.executors:
            descriptors = self.parameters_of(backend.handle)
            if len(descriptors) < 2:
                lack = f"takes no plan and variant pack of type {backend.handle}"
                raise self.misfit("backend.executors", lack)
            yield step("trace_execution", *descriptors[:2])

    def access(self, label: str, memory: role.Memory) -> str:
        direction = DIRECTIONS[memory.direction]
        if memory.blend and memory.direction == "out":
            direction = f"trace_blended({self.named(memory.blend)}, trace_is_double)"
        what = f'"{label}"', direction, self.names[label]
        if memory.descriptor and (descriptor := self.descriptor(memory.descriptor)):
            layout = f"&{descriptor.symbol}", self.names[memory.descriptor]
            match self.roles[memory.descriptor]:
                case role.Objects(counter=counter):
                    count = self.named(counter) if counter else "0"
                    return step("trace_described_by_each", *what, *layout, count)
            return step("trace_described", *what, *layout)
        kind = '"workspace"' if memory.workspace else '"buffer"'
        size = self.names[memory.size] if memory.size else "TRACE_NO_SIZE"
        return step("trace_sized", *what, kind, size)

    def destruction(self) -> Iterator[str]:
        if self.destroys:
            for hook in self.hook(self.destroys.typedef, "destroy", self.forwarded):
                yield f"if ({self.forwarded}) {hook}"
        if self.is_backend(self.destroys):
            yield f"trace_backend_destroy({self.forwarded})"

    def parameters_of(self, typedef: str) -> list[str]:
        return [
            each.name
            for each in self.function.parameters
            if with_const(each.type, False) == Named(typedef)
        ]

    def timer(self) -> list[str]:
        timers = [
            step("trace_start_timer", f"trace_stream_of_{typedef}", name)
            for typedef in self.known.queues
            for name in self.parameters_of(typedef)
        ]
        return timers[:1]

    # After it succeeds.

    def created(self, handle: role.HandleType) -> str:
        made = Pointer(Named(handle.typedef))
        return next(p.name for p in self.function.parameters if p.type == made)

    def creation(self) -> Iterator[str]:
        if self.creates:
            made = self.created(self.creates)
            yield from self.hook(self.creates.typedef, "create", made)
            if self.is_backend(self.creates):
                kind = self.function.parameters[0].name
                yield f"trace_backend_create(*{made}, {kind})"

    def changes(self) -> Iterator[str]:
        if hook := self.known.hook_names.after.get(self.function.name):
            yield step("TRACE_HOOK", hook, self.forwarded)
        for label, each in self.roles.items():
            if isinstance(each, role.Object) and each.mutated:
                for hook in self.hook(each.handle, "size", self.names[label]):
                    yield f"if ({self.names[label]}) {hook}"
        if self.known.backend and self.is_setter:
            yield step("trace_backend_set", self.forwarded)
        if self.known.backend and self.is_getter:
            source, name, _, capacity, count, values = self.names.values()
            yield step("trace_backend_get", source, name, capacity, count, values)
        if (last := self.known.last_error) and last.name == self.function.name:
            yield f"trace_restore_error({self.forwarded})"
        if self.destroys and self.destroys.typedef in self.known.queues:
            # This may have waited for the GPU, and the program may reset it next.
            yield "trace_collect_times()"

    # For the recorder.

    def argument(self, label: str, parameter: Parameter) -> str:
        key, name, type_ = f'"{label}"', parameter.name, parameter.type
        if (self.is_setter or self.is_getter) and isinstance(type_, Pointer):
            return self.attribute_argument(key, parameter)
        pointed = type_.to if isinstance(type_, Pointer) else type_
        match self.roles.get(label):
            case role.Scale():
                return step("trace_scale", key, name, "trace_is_double")
            case role.InRecord(by_value=False):
                return step("trace_value", key, self.row_of(pointed), name)
            case role.InString():
                return step("trace_string", key, name)
            case role.OutString(capacity=role.ValueOf() as capacity):
                return step("trace_output_string", key, name, self.length(capacity))
            case (
                role.InArray() | role.Objects()
            ) as array if array.counter or isinstance(array.length, role.Fixed):
                count = self.length(array.length, array.counter)
                return step("trace_input_array", key, self.row_of(pointed), name, count)
            case role.OutArray(
                capacity=room, counter=counter, returned=returned
            ) if counter or isinstance(room, role.Fixed):
                count = self.length(room, counter)
                if returned:
                    count = step("TRACE_RETURNED", self.named(returned), count)
                element = self.row_of(pointed)
                return step("trace_output_array", key, element, name, count)
            case (
                role.Out()
                | role.OutForeign()
                | role.OutAddress()
                | role.ReturnedCount()
                | role.Created()
                | role.Borrowed()
            ):
                return step("trace_output", key, self.row_of(pointed), name)
        return step("trace_value", key, self.row_of(type_), f"&{name}")

    def length(self, length: role.Length | None, counter: str | None = None) -> str:
        if isinstance(length, role.Fixed):
            return str(length.count)
        if isinstance(length, role.ValueOf):
            counter = length.parameter
        assert counter is not None
        count = f"(int64_t){self.named(counter)}"
        if isinstance(length, role.ValueOf | role.LengthOf) and length.less:
            return f"{count} - {length.less}"
        return count

    def attribute_argument(self, key: str, parameter: Parameter) -> str:
        _, _, tag, capacity, *pointers = self.names.values()
        values = key, f"trace_tagged({tag})", parameter.name
        if self.is_setter:
            return step("trace_input_array", *values, capacity)
        if parameter.name == pointers[-1]:
            count = step("TRACE_RETURNED", pointers[0], capacity)
            return step("trace_output_array", *values, count)
        assert isinstance(parameter.type, Pointer)
        return step("trace_output", key, self.row_of(parameter.type.to), parameter.name)

    def results(self) -> Iterator[str]:
        call = self.known.call(self.function.name)
        key = '"status"' if self.has_status else '"result"'
        if call and call.returns == "text":
            yield step("trace_string", key, "trace_result")
        elif self.result:
            type_ = self.row_of(self.function.returns)
            yield step("trace_value", key, type_, "&trace_result")
        if self.creates:
            yield lifetime("created", self.creates, f"*{self.created(self.creates)}")
        if self.destroys:
            yield lifetime("destroyed", self.destroys, self.forwarded)

    def culprits(self) -> Iterator[str]:
        """The shapes behind a failure, where no access gives them."""
        backend = self.known.backend
        if self.destroys or not self.has_status:
            return
        if backend and self.function.name not in backend.executors:
            for name in self.parameters_of(backend.handle)[:1]:
                yield f"if (trace.failed) {step('trace_backend_culprit', name)}"
        roles = self.roles.values()
        accessed = {each.descriptor for each in roles if isinstance(each, role.Memory)}
        for label, each in self.roles.items():
            is_input = isinstance(each, role.Object) and not each.mutated
            if is_input and label not in accessed and (kind := self.descriptor(label)):
                what = f'"{label}"', f"&{kind.symbol}", self.names[label]
                yield f"if (trace.failed) {step('trace_culprit', *what)}"


def lifetime(event: str, handle: role.HandleType, value: str) -> str:
    noted = step("trace_lifetime", f'"{event}"', f'"{handle.typedef}"', value)
    return f"if (!trace.failed) {noted}"


def step(function: str, *arguments: str) -> str:
    return f"{function}({', '.join(['&trace', *arguments])})"
