"""An API restated in the few shapes of C that JavaCPP's Parser is sure to read right.

Each type is replaced by one that is passed and laid out alike: typedefs are resolved,
and names are those of `cpp_name`. The rules that the preset needs are gathered on the
way.
"""

from dataclasses import dataclass, replace

from cudnngen.ir import (
    VOID,
    Alias,
    Api,
    Array,
    Declaration,
    Enum,
    Function,
    FunctionType,
    Named,
    Opaque,
    Parameter,
    Pointer,
    Primitive,
    Record,
    Type,
    Typedef,
    with_const,
)
from cudnngen.targets.bindings import Bindings
from cudnngen.targets.java.literals import java_primitive
from cudnngen.targets.java.names import Names, cpp_name
from cudnngen.targets.java.rules import Rule

# Outside a function's parameters, every pointer to a pointer is a PointerPointer.
POINTERS = Typedef(name="pointer_array", type=Pointer(Pointer(VOID)))


@dataclass(frozen=True)
class Lowered:
    api: Api
    rules: list[Rule]


def is_void_handle(api: Api, declaration: Declaration) -> bool:
    """Such a typedef has no tag to be named by, so it is a class of its own."""
    match declaration:
        case Typedef(type=Pointer(to=target)):
            return with_const(api.resolve(target), False) == VOID
    return False


def is_class(api: Api, declaration: Declaration) -> bool:
    if isinstance(declaration, Typedef):
        return bool(declaration.signature) or is_void_handle(api, declaration)
    return isinstance(declaration, Opaque | Record)


def pointer_class(type_: Primitive) -> str:
    """JavaCPP's class for a pointer to numbers."""
    match type_.name:
        case "void":
            return "Pointer"
        case "bool":
            return "BoolPointer"
        case "long" | "unsigned long":
            return "CLongPointer"
        case "size_t" | "ssize_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t":
            return "SizeTPointer"
    return f"{java_primitive(type_).title()}Pointer"


class Lowering:
    def __init__(self, bindings: Bindings, names: Names) -> None:
        self.api = bindings.api
        self.profile = bindings.profile
        self.names = names
        self.c_names = {cpp_name(each.name): each.name for each in self.api.types}
        self.rules: list[Rule] = []
        self.invented: dict[str, Typedef] = {}
        self.arguments: dict[Type, Type] = {}  # A few types recur throughout an API.
        self.handles: dict[Type, str] = {}  # The first typedef for each opaque pointer.

    def run(self) -> Lowered:
        types = [lowered for each in self.api.types if (lowered := self.declare(each))]
        functions = [self.function(each) for each in callables(self.api)]
        array = Rule(POINTERS.name, cast=True, value_types=("PointerPointer",))
        declarations = (POINTERS, *types, *self.invented.values(), *functions)
        return Lowered(
            replace(self.api, declarations=declarations), [array, *self.rules]
        )

    def value(self, type_: Type) -> Type:
        """The type of a field, a result, or a callback's parameter."""
        match type_:
            case Primitive(name="ssize_t"):
                return Primitive("ptrdiff_t")  # Windows has no ssize_t.
            case Array(of=element):
                return replace(type_, of=self.value(element))
            case Pointer():
                target = self.pointee(type_)
                return (
                    Named(POINTERS.name) if self.is_address(target) else Pointer(target)
                )
            case Named(name=name):
                declaration = self.api.by_name[name]
                if is_void_handle(self.api, declaration):
                    return Pointer(Named(cpp_name(name)))
                if isinstance(declaration, Typedef) and not declaration.signature:
                    return self.value(declaration.type)
                return Named(cpp_name(name))
        return with_const(type_, False)

    def pointee(self, pointer: Pointer) -> Type:
        """A pointer to an array becomes one to its first element."""
        target = self.value(pointer.to)
        while isinstance(target, Array):
            target = target.of
        holds_numbers = isinstance(target, Primitive) or isinstance(
            self.original(target), Enum
        )
        return with_const(target, holds_numbers and self.api.resolve(pointer.to).const)

    def original(self, lowered: Type) -> Declaration | None:
        name = self.c_names.get(lowered.name) if isinstance(lowered, Named) else None
        return self.api.by_name[name] if name else None

    def is_callback(self, lowered: Type) -> bool:
        declaration = self.original(lowered)
        return isinstance(declaration, Typedef) and bool(declaration.signature)

    def is_address(self, lowered: Type) -> bool:
        is_pointer = isinstance(lowered, Pointer) or lowered == Named(POINTERS.name)
        return is_pointer or self.is_callback(lowered)

    def number(self, lowered: Type) -> Primitive | None:
        if isinstance(enum := self.original(lowered), Enum):
            return enum.underlying
        if isinstance(lowered, Primitive) and lowered.name != "void":
            return lowered
        return None

    def argument(self, function: Function, parameter: Parameter) -> Type:
        """A function's parameter, for which Java has several overloads."""
        if parameter.type not in self.arguments:
            self.arguments[parameter.type] = self.host_argument(parameter.type)
        lowered = self.arguments[parameter.type]
        if not isinstance(lowered, Pointer):
            return lowered
        number = self.number(lowered.to)
        if number and self.profile.is_device_memory(function, parameter):
            return Pointer(Named(self.device_number(number), lowered.to.const))
        return lowered

    def host_argument(self, type_: Type) -> Type:
        lowered = self.value(type_)
        if lowered in self.handles:
            return Named(self.handles[lowered])
        pointer = self.api.resolve(type_)
        if isinstance(pointer, Pointer) and not self.is_callback(lowered):
            target = self.pointee(pointer)
            if isinstance(target, Pointer):
                return Pointer(Named(self.handle(target)))
        return lowered

    def handle(self, pointer: Pointer) -> str:
        """A name for a pointer, whose address C may take as an output or an array."""
        if pointer in self.handles:
            return self.handles[pointer]
        target = with_const(pointer.to, False)
        assert isinstance(target, Primitive | Named)
        name = f"pointer_to_{target.name.replace(' ', '_')}"
        if name not in self.invented:
            self.invented[name] = Typedef(name=name, type=Pointer(target))
            plain = self.number(target) or target
            java = (
                pointer_class(plain)
                if isinstance(plain, Primitive)
                else self.java_class(plain.name)
            )
            self.rules.append(Rule.for_handle(name, java))
        return name

    def device_number(self, number: Primitive) -> str:
        """A Java array or Buffer cannot be on the device, so these get no overload."""
        name = f"device_{number.name.replace(' ', '_')}"
        if name not in self.invented:
            self.invented[name] = Typedef(name=name, type=with_const(number, False))
            classes = (pointer_class(number),)
            self.rules.append(Rule(name, cast=True, pointer_types=classes))
        return name

    def java_class(self, lowered_name: str) -> str:
        return self.names.classes[self.c_names[lowered_name]]

    def declare(
        self, declaration: Enum | Opaque | Record | Typedef
    ) -> Declaration | None:
        name = cpp_name(declaration.name)
        match declaration:
            case Enum():
                return replace(declaration, name=name, enumerators=())
            case Record():
                return self.record(declaration)
            case Typedef(signature=signature) if signature:
                return replace(declaration, name=name, type=self.callback(signature))
            case _ if is_class(self.api, declaration):
                return Opaque(name=name)
            case Typedef() if self.api.is_handle(declaration):
                pointer = self.value(declaration.type)
                assert isinstance(pointer, Pointer) and isinstance(pointer.to, Named)
                if self.handles.setdefault(pointer, name) == name:
                    java = self.java_class(pointer.to.name)
                    self.rules.append(Rule.for_handle(name, java))
                    return Typedef(name=name, type=pointer)
        return None

    def record(self, record: Record) -> Record:
        fields = tuple(
            replace(
                each, name=self.names.cpp_fields[each.name], type=self.value(each.type)
            )
            for each in record.fields
        )
        return replace(record, name=cpp_name(record.name), fields=fields)

    def callback(self, signature: FunctionType) -> Pointer:
        def passed(type_: Type) -> Type:
            # JavaCPP hands a callback the wrong address for a function pointer.
            lowered = self.value(type_)
            return Pointer(VOID) if self.is_callback(lowered) else lowered

        names = self.names.parameters(signature.parameters)
        parameters = (
            Parameter(names[p.name], passed(p.type)) for p in signature.parameters
        )
        return Pointer(FunctionType(passed(signature.returns), tuple(parameters)))

    def function(self, declaration: Function | Alias) -> Function:
        function = function_of(self.api, declaration)
        names = self.names.parameters(function.parameters)
        return Function(
            name=cpp_name(declaration.name),
            label=function.symbol,
            returns=self.value(function.returns),
            parameters=tuple(
                Parameter(names[each.name], self.argument(function, each))
                for each in function.parameters
            ),
        )


def callables(api: Api) -> list[Function | Alias]:
    return [*api.functions, *api.aliases]


def function_of(api: Api, declaration: Function | Alias) -> Function:
    if isinstance(declaration, Function):
        return declaration
    function = api.by_name[declaration.function]
    assert isinstance(function, Function)
    return function
