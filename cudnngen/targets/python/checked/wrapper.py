"""One checked function: each role adds to its parameters, its body and its result."""

from typing import assert_never

from cudnngen import ir, roles
from cudnngen.roles import Argument, Call, Length
from cudnngen.roles.names import Namer
from cudnngen.targets.python.checked.code import Code, call, prefixed
from cudnngen.targets.python.checked.scope import Scope, query_name


class Wrapper:
    """Locals that stand for an input end in `_`; an output's has its own name."""

    def __init__(self, function: Call, scope: Scope) -> None:
        self.call = function
        self.scope = scope
        self.names = scope.parameters(function)
        self.parameters: list[Code] = []
        self.locals: dict[str, Code] = {}  # Each after those that it needs.
        self.afterwards: list[Code] = []  # Whether or not the call succeeds.
        self.results: list[tuple[str, str, Code]] = []  # Name, annotation and value.
        self.callback: tuple[str, roles.Callback] | None = None
        passed = {each.parameter.name: self.add(each) for each in function.arguments}
        # What a later argument needed in a local is passed from there.
        self.arguments = [
            local if (local := f"{self.names[c_name]}_") in self.locals else code
            for c_name, code in passed.items()
        ]

    def add(self, argument: Argument) -> Code:
        """Account for a parameter, and give what to pass for it."""
        name, role = self.names[argument.parameter.name], argument.role
        if isinstance(role, roles.Input):
            self.parameters.append(prefixed(f"{name}: ", self.accepted(role)))
            passed = self.input(name, role)
            if keeper := getattr(role, "kept_by", None):
                slot = f'"{argument.parameter.name}"'
                held = (self.names[keeper], slot, name)
                succeeded = "not _status" if self.call.returns == "status" else "True"
                self.afterwards.append(call("_objects.keep", *held, replace=succeeded))
            return passed
        if isinstance(role, roles.Output):
            buffer, annotation, value = self.output(name, role)
            self.locals[name] = buffer
            self.results.append((name, annotation, value))
            return name
        return self.hidden(name, role)

    def accepted(self, role: roles.Input) -> Code:
        scope, nullable = self.scope, " | None" * getattr(role, "nullable", False)
        match role:
            case roles.Value(type=type_) | roles.InRecord(type=type_):
                return scope.annotation(type_)
            case roles.Object(handle=handle):
                return scope.classes[handle] + nullable
            case roles.Objects(handle=handle):
                return f"_t.Sequence[{scope.classes[handle]}]"
            case roles.Foreign(type=type_):
                stream = " | _values.Stream" * (type_ == ir.Named("cudaStream_t"))
                return f"{scope.annotation(type_)}{stream} | int | None"
            case roles.InArray(element=element):
                return f"_t.Iterable[{scope.annotation(element)}]"
            case roles.InString():
                return "str"
            case roles.Scale() | roles.Element():
                return "float" + nullable
            case roles.Memory():
                return "DeviceMemory" + nullable
            case roles.Callback():
                return f"_{self.call.name.pascal}Function | None"
        assert_never(role)

    def input(self, name: str, role: roles.Input) -> Code:
        scope, label = self.scope, f'"{name}"'
        match role:
            case roles.Value(type=type_):
                return self.value(name, type_)
            case roles.Object():
                return self.object(name, role)
            case roles.Objects() | roles.InArray():
                return self.array(name, role)
            case roles.Foreign(type=type_):
                return call("_values.foreign", name, scope.ctype(type_), label)
            case roles.InRecord(type=type_):
                return call("_values.record", name, scope.ctype(type_), label)
            case roles.InString():
                return call("_values.string", name, label)
            case roles.Scale(data_type=data_type):
                return call("_scale", name, self.evaluated(data_type), label)
            case roles.Element(data_type=data_type, nullable=nullable):
                encode = "_values.optional_element" if nullable else "_values.element"
                return call(encode, name, self.encoding(data_type), label)
            case roles.Memory():
                return self.memory(name, role)
            case roles.Callback():
                self.callback = name, role
                return f"{name}_"
        assert_never(role)

    def object(self, name: str, role: roles.Object) -> Code:
        given = (name, self.scope.classes[role.handle], f'"{name}"')
        # No local holds the pointer: a traceback would keep it from being destroyed.
        if role.rewritten and self.call.returns == "status":
            self.afterwards.append(f"{name}._pointer.half_set = _status != 0")
            return call("_opened", *given)
        if self.scope.roles.finalizes(self.call):
            self.afterwards.append(f"{name}._pointer.unfinished &= _status != 0")
            return call("_attributes.complete", *given)
        return call("_objects.optional" if role.nullable else "_pointer", *given)

    def value(self, name: str, type_: ir.Type) -> Code:
        ctype, label = self.scope.ctype(type_), f'"{name}"'
        is_int = ctype in ("_c.c_int", "_c.c_int32")
        if enum := self.scope.enum(type_):
            return call("_enum", name, enum, label, ctype=not is_int and ctype)
        if is_int:
            return call("_int32", name, label)
        is_real = self.scope.annotation(type_) == "float"
        return call(f"_values.{'number' if is_real else 'integer'}", name, ctype, label)

    def array(self, name: str, role: roles.InArray | roles.Objects) -> str:
        length = self.length(role.length) if role.length else None
        if isinstance(role, roles.Objects):
            kind = self.scope.classes[role.handle]
            made = call("_values.objects", name, kind, f'"{name}"', length=length)
        else:
            given = (name, self.scope.ctype(role.element), f'"{name}"')
            enum = self.scope.enum(role.element)
            made = call("_values.array", *given, length=length, kind=enum)
        self.locals[f"{name}_"] = made
        return f"{name}_"

    def memory(self, name: str, role: roles.Memory) -> Code:
        asked = role.extent or role.data_type
        return call(
            "_address",
            name,
            f'"{name}"',
            layout=self.names[asked.descriptor] if asked else None,
            size=self.hoisted(role.size) if role.size else None,
            written=role.direction != "in",
            nullable=role.nullable,
        )

    def hidden(self, name: str, role: roles.Hidden) -> Code:
        match role:
            case roles.Count(type=type_, value=value, least=least, most=most):
                if isinstance(value, roles.LengthOf):
                    name = f"the length of {self.names[value.array]}"
                given = (self.evaluated(value), self.scope.ctype(type_), f'"{name}"')
                return call("_values.count", *given, least=least, most=most)
            case roles.ReturnedCount(type=type_):
                self.locals[name] = f"{self.scope.ctype(type_)}()"
                return name
            case roles.UserData() | roles.Null():
                return "None"
        assert_never(role)

    def output(self, name: str, role: roles.Output) -> tuple[Code, str, Code]:
        """What the library writes to, the annotation of the result, and its value."""
        scope = self.scope
        match role:
            case roles.Out(type=type_) | roles.OutForeign(type=type_):
                ctype, annotation = scope.ctype(type_), scope.annotation(type_)
                value: Code = name if ctype == annotation else f"{name}.value"
                if enum := scope.enum(type_):
                    value = call(enum, value)
                return f"{ctype}()", annotation, value
            case roles.OutAddress():
                return "_c.c_void_p()", "int | None", f"{name}.value"
            case roles.OutArray(element=element, capacity=capacity, returned=returned):
                room = self.length(capacity)
                count = f"{self.names[returned]}.value" if returned else None
                kind = scope.enum(element)
                return (
                    call("_values.room", scope.ctype(element), room),
                    f"tuple[{scope.annotation(element)}, ...]",
                    call("_values.filled", name, room, returned=count, kind=kind),
                )
            case roles.OutString(capacity=capacity):
                buffer = call("_c.create_string_buffer", f"{self.length(capacity)} + 1")
                return buffer, "str", call("_values.text", f"{name}.value")
            case roles.OutElement(data_type=data_type):
                encoding = self.encoding(data_type)
                buffer = call("_values.slot", encoding, f'"{name}"')
                return buffer, "float", call("_values.decoded", name, encoding)
            case roles.Created(handle=handle):
                kind = scope.classes[handle]
                value = call(f"{kind}.from_raw", name, owned=True)
                if kinds := scope.roles.kinds_of(handle):
                    given = call(scope.raw[kinds.type], self.hoisted(kinds.parameter))
                    value = call("_attributes.created", value, given)
                return f"{scope.raw[handle]}()", kind, value
            case roles.Borrowed(handle=handle, owner=owner):
                kind = scope.classes[handle]
                value = call("_objects.borrowed", kind, name, self.names[owner])
                return f"{scope.raw[handle]}()", f"{kind} | None", value
        assert_never(role)

    def encoding(self, data_type: roles.DataTypeOf) -> Code:
        return call("_ENCODINGS.get", self.evaluated(data_type))

    def length(self, length: Length) -> str:
        """An expression that is never negative."""
        value = self.evaluated(length)
        if isinstance(length, roles.ValueOf):
            name = self.names[length.parameter]
            ctype = self.scope.ctype(
                self.call.argument(length.parameter).parameter.type
            )
            self.locals[value] = call("_values.count", name, ctype, f'"{name}"')
        less = getattr(length, "less", 0)
        return f"max({value} - {less}, 0)" if less else value

    def evaluated(self, number: Length) -> str:
        match number:
            case roles.Asked(query=query, descriptor=descriptor):
                name = self.names[descriptor]
                question = call(query_name(query), name, f'"{name}"')
                local = f"_asked_{Namer('').split(query.output).snake}"
                while self.locals.setdefault(local, question) != question:
                    local += "_too"
                return local
            case roles.ValueOf(parameter=parameter):
                return self.hoisted(parameter)
            case roles.LengthOf(array=array):
                return f"len({self.hoisted(array)})"
            case roles.SumOf(array=array):
                return f'_values.total({self.hoisted(array)}, "{self.names[array]}")'
        assert_never(number)

    def hoisted(self, c_name: str) -> str:
        """The local that holds an input, checked, for other arguments to use."""
        name, role = self.names[c_name], self.call.argument(c_name).role
        if f"{name}_" not in self.locals:
            assert isinstance(role, roles.Input)
            passed = self.input(name, role)
            self.locals.setdefault(f"{name}_", passed)
        return f"{name}_"
