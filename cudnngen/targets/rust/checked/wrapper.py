"""One checked function: each role adds to its parameters, its body and its result."""

from typing import NamedTuple, assert_never

from cudnngen import ir, roles
from cudnngen.roles import Argument, Call, Length
from cudnngen.targets.rust.checked.callbacks import closure_type
from cudnngen.targets.rust.checked.scope import Scope, query_name

NULL = "ptr::null_mut()"


class Returned(NamedTuple):
    c_name: str
    type: str
    value: str


class Wrapper:
    """All that can fail comes before the call, and leaves a local for it."""

    def __init__(self, call: Call, scope: Scope) -> None:
        self.call = call
        self.scope = scope
        self.names = scope.parameters(call.arguments)
        self.parameters: list[str] = []
        self.before: list[str] = []  # Each after those that it needs.
        self.locals: dict[str, str] = {}  # By the expression that they hold.
        self.turns: list[str] = []  # Iterables of what other threads must wait for.
        self.after: list[str] = []  # Calls that lack their last argument: its success.
        self.results: list[Returned] = []
        self.arguments = [self.add(each) for each in call.arguments]

    def add(self, argument: Argument) -> str:
        """Account for a parameter, and give what to pass for it."""
        parameter, _, role = argument
        name = self.names[parameter.name]
        if isinstance(role, roles.Input):
            self.parameters.append(f"{name}: {self.accepted(parameter, role)}")
            return self.input(name, parameter, role)
        if isinstance(role, roles.Output):
            passed, type_, value = self.output(name, role)
            self.results.append(Returned(parameter.name, type_, value))
            return passed
        return self.hidden(name, role)

    def accepted(self, parameter: ir.Parameter, role: roles.Input) -> str:
        scope = self.scope
        match role:
            case roles.Value(type=type_) | roles.Foreign(type=type_):
                return scope.type(type_)
            case roles.Object(handle=handle, mutated=mutated, nullable=nullable):
                borrowed = f"&{'mut ' * mutated}{scope.classes[handle]}"
                return f"Option<{borrowed}>" if nullable else borrowed
            case roles.Objects(handle=handle):
                return f"&[&{scope.classes[handle]}]"
            case roles.InArray(element=element):
                return f"&[{scope.type(element)}]"
            case roles.InRecord(type=type_):
                return f"&{scope.type(type_)}"
            case roles.InString():
                return "&str"
            case roles.Element(nullable=True):
                return "Option<f64>"
            case roles.Scale() | roles.Element():
                return "f64"
            case roles.Memory():
                return scope.type(parameter.type)
            case roles.Callback():
                return f"Option<Box<{closure_type(role, scope)}>>"
        assert_never(role)

    def input(self, name: str, parameter: ir.Parameter, role: roles.Input) -> str:
        match role:
            case roles.Value(type=type_):
                self.require_listed(name, type_, f"&[{name}]")
                return name
            case roles.Foreign() | roles.Memory() | roles.InRecord():
                return name
            case roles.Object():
                return self.object(name, parameter, role)
            case roles.InArray() | roles.Objects():
                return self.array(name, role)
            case roles.InString():
                self.let(name, f"call.string({label(name)}, {name})?")
                return f"{name}.as_ptr()"
            case roles.Scale(data_type=data_type):
                is_double = f"library::scales_by_double({self.value(data_type)})"
                self.let(f"mut {name}", f"Number::scale({name}, {is_double})")
                return f"{name}.pointer()"
            case roles.Element(data_type=data_type, nullable=nullable):
                encoding = f"library::encoding({self.value(data_type)})"
                number = f"Number::encode(call, {label(name)}, {name}, {encoding})"
                if not nullable:
                    self.let(f"mut {name}", f"{number}?")
                    return f"{name}.pointer()"
                self.let(f"mut {name}", f"{name}.map(|{name}| {number}).transpose()?")
                return f"{name}.as_mut().map_or({NULL}, Number::pointer)"
            case roles.Callback():
                self.let("installing", f"SLOT.install({name})")
                self.after.append("installing.finish(")
                return "installing.is_some.then_some(forward)"
        assert_never(role)

    def require_listed(self, name: str, type_: ir.Type, values: str) -> None:
        """The library need not expect other values. A status is only described."""
        enum = self.scope.api.definition(type_)
        if isinstance(enum, ir.Enum) and enum.name != self.scope.roles.statuses.type:
            self.scope.listed[enum.name] = enum
            self.before.append(f"call.listed({label(name)}, {values})?;")

    def object(self, name: str, parameter: ir.Parameter, role: roles.Object) -> str:
        inner = f"Some(&{name}.0)"
        if role.nullable:
            inner = f"{name}.as_ref().map(|it| &it.0)"
        if self.scope.takes_turns(role.handle):
            self.turns.append(inner)
        if self.needs_sole_use(role) and not self.call.uses_device_memory:
            check = f".0.unshared(call, {label(name)})"
            if role.nullable:
                self.let(name, f"{name}.map(|it| it{check}.map(|()| it)).transpose()?")
            else:
                self.before.append(f"{name}{check}?;")
        if role.rewritten:
            self.after.append(f"{name}.0.rewritten(")
        else:
            self.require_intact(name, role)
        if role.kept_by:
            keeper = self.names[role.kept_by]
            self.after.append(f'{keeper}.0.replace("{parameter.name}", {inner}, ')
        if role.nullable:
            return f"{name}.as_ref().map_or({NULL}, |it| it.as_raw())"
        return f"{name}.as_raw()"

    def require_intact(self, name: str, role: roles.Object | roles.Objects) -> None:
        if role.handle in self.scope.rewritable:
            check = f".0.intact(call, {label(name)})"
            if isinstance(role, roles.Objects) or role.nullable:
                check = f".iter().try_for_each(|it| it{check})"
            self.before.append(f"{name}{check}?;")

    def needs_sole_use(self, role: roles.Object) -> bool:
        return role.mutated and role.handle in self.scope.aliased

    def array(self, name: str, role: roles.InArray | roles.Objects) -> str:
        if role.length:
            needed = self.length(role.length)
            self.before.append(f"call.length({label(name)}, {name}, {needed})?;")
        if isinstance(role, roles.InArray):
            self.require_listed(name, role.element, name)
            return f"values::padded({name}).as_mut_ptr()"
        self.require_intact(name, role)
        if self.scope.takes_turns(role.handle):
            self.turns.append(f"{name}.iter().map(|it| &it.0)")
        return f"Vec::from_iter({name}.iter().map(|it| it.as_raw())).as_mut_ptr()"

    def hidden(self, name: str, role: roles.Hidden) -> str:
        match role:
            case roles.Count(value=value, least=least, most=most):
                about = name
                if isinstance(value, roles.LengthOf):
                    about = f"the length of {self.names[value.array]}"
                allowed = f"{least}..={'usize::MAX' if most is None else most}"
                size = self.length(value)
                self.let(name, f"call.count({label(about)}, {size}, {allowed})?")
                return name
            case roles.ReturnedCount():
                self.let(f"mut {name}", "0")
                return f"&mut {name}"
            case roles.UserData() | roles.Null():
                return NULL
        assert_never(role)

    def output(self, name: str, role: roles.Output) -> tuple[str, str, str]:
        """What to pass, then the type and the value of the result."""
        scope, start, passed, value = self.scope, NULL, f"&mut {name}", name
        match role:
            case roles.Out():
                start, type_ = "Default::default()", scope.type(role.type)
            case roles.OutForeign():
                type_ = scope.type(role.type)
            case roles.OutAddress():
                type_ = "*mut c_void"
            case roles.OutArray(element=element, returned=returned):
                capacity = self.length(role.capacity)
                count = self.names[returned] if returned else capacity
                start = f"unsafe {{ values::room(call, {capacity}) }}?"
                passed, type_ = f"{name}.as_mut_ptr()", f"Vec<{scope.type(element)}>"
                value = f"values::filled({name}, {capacity}, {count})"
            case roles.OutString():
                capacity = self.length(role.capacity)
                start = f"unsafe {{ values::room(call, {capacity}) }}?"
                passed, type_ = f"{name}.as_mut_ptr()", "String"
                value = f"values::text(&{name})"
            case roles.OutElement(data_type=data_type):
                found = f"library::encoding({self.value(data_type)})"
                known = f"Number::encoding(call, {label(name)}, {found})?"
                start, passed, type_ = "Number::default()", f"{name}.pointer()", "f64"
                value = f"{name}.decode({self.local('encoding', known)})"
            case roles.Created(handle=handle):
                type_ = scope.classes[handle]
                value = f"unsafe {{ {type_}::created(call, {name}) }}?"
            case roles.Borrowed(handle=handle, owner=owner):
                kind = scope.classes[handle]
                type_ = f"Option<{kind}>"
                value = f"{kind}::lent_by(&{self.names[owner]}.0, {name})"
            case _:
                assert_never(role)
        self.let(f"mut {name}", start)
        return passed, type_, value

    def length(self, length: Length) -> str:
        """A `usize`."""
        match length:
            case roles.LengthOf(array=array):
                size = f"{self.names[array]}.len()"
            case roles.SumOf(array=array):
                name = self.names[array]
                size = self.local("sum", f"call.sum({label(name)}, {name})?")
            case roles.ValueOf(parameter=parameter):
                name = self.names[parameter]
                size = self.local("size", f"call.size({label(name)}, {name})?")
            case roles.Asked(query=query, descriptor=descriptor):
                about = f"the {query.output} of {self.names[descriptor]}"
                checked = f"call.size({label(about)}, {self.value(length)})?"
                size = self.local("size", checked)
        less = getattr(length, "less", 0)
        return f"{size}.saturating_sub({less})" if less else size

    def value(self, source: roles.DataTypeOf) -> str:
        if isinstance(source, roles.ValueOf):
            return self.names[source.parameter]
        descriptor = self.names[source.descriptor]
        return self.local(
            "asked", f"queries::{query_name(source.query)}({descriptor})?"
        )

    def local(self, name: str, expression: str) -> str:
        """Evaluates an expression once, however many arguments need it."""
        if expression not in self.locals:
            taken = {*self.names.values(), *self.locals.values()}
            while name in taken:
                name += "_too"
            self.locals[expression] = name
            self.let(name, expression)
        return self.locals[expression]

    def let(self, pattern: str, expression: str) -> None:
        self.before.append(f"let {pattern} = {expression};")


def label(name: str) -> str:
    return '"' + name.replace("r#", "") + '"'
