"""One checked method: each role adds to its parameters, its body and its result."""

from typing import NamedTuple, assert_never

from cudnngen import ir, roles
from cudnngen.roles import Argument, Call, Length
from cudnngen.targets.java.checked.scope import Plain, Scope, Unsupported, query_name
from cudnngen.targets.java.literals import BITS

# The Parser writes no overload that has one of these beside an array of handles.
NOT_WITH_OBJECTS = (
    roles.Borrowed,
    roles.Created,
    roles.InString,
    roles.OutAddress,
    roles.OutForeign,
)


class Result(NamedTuple):
    type: str
    name: str
    value: str


class Wrapper:
    """Locals that stand for an input end in `_`; an output's has its own name."""

    def __init__(self, call: Call, scope: Scope) -> None:
        self.call = call
        self.scope = scope
        self.names = scope.parameters(call.arguments)
        self.parameters: list[str] = []
        self.locals: dict[str, str] = {}  # Each after those that it needs.
        self.kept: list[str] = []
        self.afterwards: list[str] = []
        self.results: list[Result] = []
        self.callback: tuple[str, roles.Callback] | None = None
        passed = {each.parameter.name: self.add(each) for each in call.arguments}
        # What a later argument needed in a local is passed from there.
        self.arguments = [
            local if (local := f"{self.names[c_name]}_") in self.locals else code
            for c_name, code in passed.items()
        ]

    def add(self, argument: Argument) -> str:
        """Account for a parameter, and give what to pass for it."""
        name, role = self.names[argument.parameter.name], argument.role
        if isinstance(role, roles.Input):
            self.parameters.append(f"{self.accepted(role)} {name}")
            if keeper := getattr(role, "kept_by", None):
                slot = argument.parameter.name
                self.kept.append(f'call.keep({self.names[keeper]}, "{slot}", {name});')
            return self.input(argument, name, role)
        if isinstance(role, roles.Output):
            buffer, type_, value = self.output(name, role)
            self.locals[name] = buffer
            self.results.append(Result(type_, name, value))
            return name
        return self.hidden(name, role)

    def accepted(self, role: roles.Input) -> str:
        scope = self.scope
        match role:
            case roles.Value(type=type_):
                return scope.plain(type_).java
            case roles.Object(handle=handle):
                return scope.classes[handle]
            case roles.Objects(handle=handle):
                return f"List<{scope.classes[handle]}>"
            case roles.Foreign(type=type_):
                return scope.raw_class(type_)
            case roles.InArray(element=element):
                return array_type(scope.plain(element))
            case roles.InRecord(type=type_):
                return scope.record(type_)[0]
            case roles.InString():
                return "String"
            case roles.Scale():
                return "double"
            case roles.Element():
                return "Number"
            case roles.Memory():
                return "DeviceMemory"
            case roles.Callback(type=type_):
                assert isinstance(type_, ir.Named)
                return scope.classes[type_.name]
        assert_never(role)

    def input(self, argument: Argument, name: str, role: roles.Input) -> str:
        scope, label = self.scope, f'"{name}"'
        match role:
            case roles.Value(type=type_):
                return scope.plain(type_).to_raw(name, name)
            case roles.Object(rewritten=True) if self.call.returns == "status":
                return f"call.rewrite({name}, {label})"
            case roles.Object() if scope.roles.finalizes(self.call):
                return f"call.finish({name}, {label})"
            case roles.Object(nullable=nullable):
                return f"call.use{'Optional' * nullable}({name}, {label})"
            case roles.Objects():
                if any(
                    isinstance(a.role, NOT_WITH_OBJECTS) for a in self.call.arguments
                ):
                    raise Unsupported("the raw layer has no overload that fits it")
                return f"call.useAll({name}, {self.count(argument)}, {label})"
            case roles.Foreign():
                return name
            case roles.InArray(element=element):
                plain, count = scope.plain(element), self.count(argument)
                if plain.is_enum:
                    return f"call.enumerators({name}, {count}, {label})"
                return f"new {plain.pointer}(call.room({count})).put({name})"
            case roles.InRecord(type=type_):
                block = self.records(scope.record(type_)[1], "1")
                return f"Values.given({name}, {label}).writeTo({block})"
            case roles.InString():
                return f"call.text({name}, {label})"
            case roles.Scale(data_type=data_type):
                width = f"Queries.scaling({self.evaluated(data_type)})"
                return f"call.element({name}, {width}, {label})"
            case roles.Element(data_type=data_type, nullable=nullable):
                encode = "optionalElement" if nullable else "element"
                return f"call.{encode}({name}, {self.encoding(data_type)}, {label})"
            case roles.Memory():
                return self.memory(argument, name, role)
            case roles.Callback():
                self.callback = name, role
                return f"{name} == null ? null : {self.call.name.pascal}Entry.POINTER"
        assert_never(role)

    def count(self, argument: Argument) -> str:
        """The local that holds the length of an input array, once it is checked."""
        name, role = self.names[argument.parameter.name], argument.role
        assert isinstance(role, roles.InArray | roles.Objects)
        local = f"{name}_length"
        if local not in self.locals:
            is_list = self.accepted(role).startswith("List")
            found = (
                f'Values.given({name}, "{name}").{"size()" if is_list else "length"}'
            )
            if role.length:
                found = f'Values.length({found}, {self.length(role.length)}, "{name}")'
            self.locals[local] = found
        return local

    def memory(self, argument: Argument, name: str, role: roles.Memory) -> str:
        used = "null"
        if role.extent:
            used = f"() -> {self.question(role.extent)}"
        elif role.size:
            used = f"() -> {self.hoisted(role.size)}"
        convert = "optionalMemory" if role.nullable else "memory"
        pointer = f'call.{convert}({name}, "{name}", {used})'
        class_ = self.scope.raw_class(argument.parameter.type)
        return pointer if class_ == "Pointer" else f"new {class_}({pointer})"

    def hidden(self, name: str, role: roles.Hidden) -> str:
        match role:
            case roles.Count(type=type_, value=value, least=least, most=most):
                if isinstance(value, roles.LengthOf):
                    name = f"the length of {self.names[value.array]}"
                primitive, cast = self.scope.plain(type_).primitive, ""
                if (bits := BITS[primitive]) < 32:
                    largest, cast = (1 << bits - 1) - 1, f"({primitive}) "
                    most = min(most or largest, largest)
                bounds = f"{least}, {most or 'Integer.MAX_VALUE'}"
                return (
                    f'{cast}Values.count({self.evaluated(value)}, {bounds}, "{name}")'
                )
            case roles.ReturnedCount(type=type_):
                self.locals[name] = numbers(self.scope.plain(type_), "1")
                return name
            case roles.UserData(type=type_) | roles.Null(type=type_):
                return f"({self.scope.raw_class(type_)}) null"
        assert_never(role)

    def output(self, name: str, role: roles.Output) -> tuple[str, str, str]:
        """What the library writes to, the type of the result, and its value."""
        scope = self.scope
        match role:
            case roles.Out(type=type_):
                if plain := scope.plain_or_none(type_):
                    value = plain.from_raw(f"{name}.get()")
                    return numbers(plain, "1"), plain.java, value
                class_, raw = scope.record(type_)
                return self.records(raw, "1"), class_, f"{class_}.fromRaw({name})"
            case roles.OutForeign(type=type_):
                raw = scope.raw_class(type_)
                return f"new {raw}()", raw, f"{name}.isNull() ? null : {name}"
            case roles.OutAddress(within=within):
                whole = self.names[within] if within else "null"
                value = f"Region.returned({name}, {whole})"
                return "new Pointer()", "DeviceMemory", value
            case roles.OutArray():
                return self.output_array(name, role)
            case roles.OutString(capacity=capacity):
                buffer = f"new BytePointer(call.room({self.length(capacity)} + 1L, 1))"
                return buffer, "String", f"Values.text({name})"
            case roles.OutElement(data_type=data_type):
                encoding = self.encoding(data_type)
                buffer = f'call.slot({encoding}, "{name}")'
                return buffer, "Number", f"{encoding}.read({name})"
            case roles.Created(handle=handle) | roles.Borrowed(handle=handle):
                class_ = scope.classes[handle]
                value = f"{class_}.fromOwnedRaw({name})"
                if isinstance(role, roles.Borrowed):
                    owner = self.names[role.owner]
                    value = f"Call.borrowed({name}.address(), {owner}, {class_}::new)"
                elif kinds := scope.kinds_of(handle):
                    kind = self.names[kinds.parameter]
                    value = f"{class_}.ATTRIBUTES.created({value}, {kind})"
                return f"new {scope.raw_class(ir.Named(handle))}()", class_, value
        assert_never(role)

    def output_array(self, name: str, role: roles.OutArray) -> tuple[str, str, str]:
        count = capacity = self.length(role.capacity)
        if role.returned:
            count = f"Values.filled({self.names[role.returned]}.get(), {capacity})"
        plain = self.scope.plain_or_none(role.element)
        if plain is None:
            class_, raw = self.scope.record(role.element)
            element = f"{class_}.fromRaw({name}.getPointer(index))"
            value = f"Values.list({count}, index -> {element})"
            return self.records(raw, capacity), f"List<{class_}>", value
        if plain.is_enum:
            element = plain.from_raw(f"{name}.get(index)")
            value = f"Values.list({count}, index -> {element})"
        else:
            value = f"{name}_values"
            self.afterwards.append(f"var {value} = new {plain.java}[{count}];")
            self.afterwards.append(f"{name}.get({value});")
        return numbers(plain, capacity), array_type(plain), value

    def records(self, raw: str, count: str) -> str:
        return f"new {raw}(call.room({count}, Loader.sizeof({raw}.class)))"

    def encoding(self, data_type: roles.DataTypeOf) -> str:
        return f"Queries.encoding({self.evaluated(data_type)})"

    def length(self, length: Length) -> str:
        """An `int` that is never negative."""
        value = self.evaluated(length)
        if isinstance(length, roles.ValueOf | roles.Asked):
            label = (
                self.names[length.parameter]
                if isinstance(length, roles.ValueOf)
                else f"a length in {self.names[length.descriptor]}"
            )
            value, checked = f"{value}_count", f'Values.count({value}, "{label}")'
            self.locals[value] = checked
        less = getattr(length, "less", 0)
        return f"Math.max({value} - {less}, 0)" if less else value

    def evaluated(self, number: Length) -> str:
        match number:
            case roles.Asked(query=query):
                question = self.question(number)
                local = f"asked_{self.scope.roles.namer.split(query.output).camel}"
                while self.locals.setdefault(local, question) != question:
                    local += "_too"
                return local
            case roles.ValueOf(parameter=parameter):
                return self.hoisted(parameter)
            case roles.LengthOf(array=array):
                return self.count(self.call.argument(array))
            case roles.SumOf(array=array):
                name, count = self.names[array], self.count(self.call.argument(array))
                return f'Values.total({count}, index -> {name}[index], "{name}")'
        assert_never(number)

    def question(self, asked: roles.Asked) -> str:
        name = self.names[asked.descriptor]
        return f'Queries.{query_name(asked.query)}({name}, "{name}")'

    def hoisted(self, c_name: str) -> str:
        """A number that the caller passed, checked, for other arguments to use."""
        name, role = self.names[c_name], self.call.argument(c_name).role
        assert isinstance(role, roles.Value)
        checked = self.scope.plain(role.type).to_raw(name, name)
        if checked == name:
            return name
        self.locals.setdefault(f"{name}_", checked)
        return f"{name}_"


def numbers(plain: Plain, count: str) -> str:
    return f"new {plain.pointer}(call.room({count}))"


def array_type(element: Plain) -> str:
    if element.java == "boolean":
        raise Unsupported("JavaCPP cannot copy an array of bool")
    return f"List<{element.java}>" if element.is_enum else f"{element.java}[]"
