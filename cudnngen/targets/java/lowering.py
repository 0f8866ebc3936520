"""An API rewritten in the few forms of C that JavaCPP's Parser always reads right.

Each type is replaced by one that is passed and laid out the same way. Typedefs are
resolved, and names are those of `cpp_name`. The preset's rules are gathered on the way.
"""

from dataclasses import replace

from cudnngen import ir
from cudnngen.targets.api_queries import named_fields
from cudnngen.targets.bindings import Bindings
from cudnngen.targets.java.classes import is_class, is_void_handle
from cudnngen.targets.java.literals import java_primitive
from cudnngen.targets.java.members import methods
from cudnngen.targets.java.names import Names, cpp_name
from cudnngen.targets.java.rules import Rule

# Outside a function's parameters, every pointer to a pointer is a PointerPointer.
POINTERS = ir.Typedef(name="pointer_array", type=ir.Pointer(ir.Pointer(ir.VOID)))
POINTER_ARRAY = ir.Named(POINTERS.name)
# Without a cast, JavaCPP gives a callback `jlong` for this, which is another C++ type.
LONG = Rule(
    "long", value_types=('@Cast("long") long',), pointer_types=("CLongPointer",)
)


def pointer_class(type_: ir.Primitive) -> str:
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
        pointers = Rule(POINTERS.name, cast=True, value_types=("PointerPointer",))
        self.rules = [pointers, LONG]
        # Lowered and invented types, each after those that it needs.
        self.types: dict[str, ir.Declaration] = {POINTERS.name: POINTERS}
        self.arguments: dict[ir.Type, ir.Type] = {}  # A few types recur in an API.
        self.handles: dict[ir.Type, str] = {}  # The first typedef of each pointer.
        self.typedefs: dict[str, ir.Type] = {}  # What each is lowered to.
        for each in self.api.typedefs:  # Each comes after those that it uses.
            if is_void_handle(self.api, each):
                self.typedefs[each.name] = ir.Pointer(ir.Named(cpp_name(each.name)))
            elif not each.signature:
                self.typedefs[each.name] = self.value(each.type)

    def run(self) -> ir.Api:
        for each in self.api.types:
            if lowered := self.declare(each):
                self.types[lowered.name] = lowered
        functions = [self.function(each) for each in methods(self.api)]
        return replace(self.api, declarations=(*self.types.values(), *functions))

    def value(self, type_: ir.Type) -> ir.Type:
        """The type of a field, a result, or a callback's parameter."""
        match type_:
            case ir.Primitive(name="ssize_t"):
                return ir.Primitive("ptrdiff_t")  # Windows has no ssize_t.
            case ir.Array(of=element):
                return type_.replace(of=self.value(element))
            case ir.Pointer():
                target = self.pointee(type_)
                return POINTER_ARRAY if self.is_address(target) else ir.Pointer(target)
            case ir.Named(name=name):
                return self.typedefs.get(name) or ir.Named(cpp_name(name))
        return ir.with_const(type_, False)

    def pointee(self, pointer: ir.Pointer) -> ir.Type:
        """A pointer to an array becomes one to its first element."""
        target = self.value(pointer.to)
        while isinstance(target, ir.Array):
            target = target.of
        is_plain = isinstance(self.original(target) or target, ir.Primitive | ir.Enum)
        return ir.with_const(target, is_plain and self.api.resolve(pointer.to).const)

    def original(self, lowered: ir.Type) -> ir.Declaration | None:
        name = self.c_names.get(lowered.name) if isinstance(lowered, ir.Named) else None
        return self.api.by_name[name] if name else None

    def is_callback(self, lowered: ir.Type) -> bool:
        declaration = self.original(lowered)
        return isinstance(declaration, ir.Typedef) and bool(declaration.signature)

    def is_address(self, lowered: ir.Type) -> bool:
        is_pointer = isinstance(lowered, ir.Pointer) or lowered == POINTER_ARRAY
        return is_pointer or self.is_callback(lowered)

    def number(self, lowered: ir.Type) -> ir.Primitive | None:
        if isinstance(enum := self.original(lowered), ir.Enum):
            return enum.underlying
        if isinstance(lowered, ir.Primitive) and lowered.name != "void":
            return lowered
        return None

    def argument(self, function: ir.Function, parameter: ir.Parameter) -> ir.Type:
        """A function's parameter, for which Java has several overloads."""
        if parameter.type not in self.arguments:
            self.arguments[parameter.type] = self.host_argument(parameter.type)
        lowered = self.arguments[parameter.type]
        if not isinstance(lowered, ir.Pointer):
            return lowered
        if self.profile.is_device_memory(function, parameter):
            if number := self.number(lowered.to):
                element = ir.Named(self.device_number(number), lowered.to.const)
                return ir.Pointer(element)
            declared = self.api.resolve(parameter.type)
            if isinstance(declared, ir.Pointer) and isinstance(declared.to, ir.Pointer):
                return ir.Pointer(ir.VOID)  # Java must not read or write its elements.
        return lowered

    def host_argument(self, type_: ir.Type) -> ir.Type:
        lowered = self.value(type_)
        if lowered in self.handles:
            return ir.Named(self.handles[lowered])
        pointer = self.api.resolve(type_)
        if isinstance(pointer, ir.Pointer) and not self.is_callback(lowered):
            target = self.pointee(pointer)
            if isinstance(target, ir.Pointer):
                return ir.Pointer(ir.Named(self.handle(target)))
        return lowered

    def handle(self, pointer: ir.Pointer) -> str:
        """A typedef for a pointer, so that a rule can cover pointers to it."""
        if pointer in self.handles:
            return self.handles[pointer]
        target = ir.with_const(pointer.to, False)
        assert isinstance(target, ir.Primitive | ir.Named)
        name = f"pointer_to_{target.name.replace(' ', '_')}"
        if name not in self.types:
            self.types[name] = ir.Typedef(name=name, type=ir.Pointer(target))
            self.rules.append(Rule.for_handle(name, self.class_for(target)))
        return name

    def device_number(self, number: ir.Primitive) -> str:
        """A typedef for numbers on the device, with no overload for Java arrays."""
        name = f"device_{number.name.replace(' ', '_')}"
        if name not in self.types:
            plain = ir.with_const(number, False)
            self.types[name] = ir.Typedef(name=name, type=plain)
            classes = (pointer_class(number),)
            self.rules.append(Rule(name, cast=True, pointer_types=classes))
        return name

    def class_for(self, target: ir.Type) -> str:
        """The Java class of a pointer to this lowered type."""
        plain = self.number(target) or target
        if isinstance(plain, ir.Primitive):
            return pointer_class(plain)
        assert isinstance(plain, ir.Named)
        return self.names.classes[self.c_names[plain.name]]

    def declare(self, declaration: ir.TypeDeclaration) -> ir.Declaration | None:
        name = cpp_name(declaration.name)
        match declaration:
            case ir.Enum():
                return declaration.replace(name=name, enumerators=())
            case ir.Record():
                return self.record(declaration)
            case ir.Typedef(signature=signature) if signature:
                return declaration.replace(name=name, type=self.callback(signature))
            case _ if is_class(self.api, declaration):
                return ir.Opaque(name=name)
            case ir.Typedef() if self.api.is_handle(declaration):
                pointer = self.value(declaration.type)
                assert isinstance(pointer, ir.Pointer)
                if self.handles.setdefault(pointer, name) == name:
                    self.rules.append(Rule.for_handle(name, self.class_for(pointer.to)))
                    return ir.Typedef(name=name, type=pointer)
        return None

    def record(self, record: ir.Record) -> ir.Record:
        """Its stored fields become one flat list, since each has its own offset."""
        stored = () if record.fields else named_fields(self.api, record)
        return record.replace(
            name=cpp_name(record.name),
            fields=tuple(map(self.field, record.fields)),
            stored_fields=tuple(map(self.field, stored)),
        )

    def field(self, field: ir.Field) -> ir.Field:
        type_ = self.member(self.value(field.type))
        name = self.names.cpp_fields[field.name]
        if field.anonymous and isinstance(type_, ir.Named):
            name = (
                f"whole_{type_.name}"  # Two anonymous members may each have an anon1.
            )
        return field.replace(name=name, type=type_)

    def member(self, lowered: ir.Type) -> ir.Type:
        """Callbacks in an array get a typedef, whose rule makes it a PointerPointer."""
        if not isinstance(lowered, ir.Array):
            return lowered
        element = lowered.of
        if not (isinstance(element, ir.Named) and self.is_callback(element)):
            return lowered.replace(of=self.member(element))
        name = f"element_{element.name}"
        if name not in self.types:
            self.types[name] = ir.Typedef(name=name, type=element)
            one, all_ = (self.class_for(element),), ("PointerPointer",)
            self.rules.append(
                Rule(name, cast=True, value_types=one, pointer_types=all_)
            )
        return lowered.replace(of=ir.Named(name))

    def callback(self, signature: ir.FunctionType) -> ir.Pointer:
        def passed(type_: ir.Type) -> ir.Type:
            # JavaCPP hands a callback the wrong address for a function pointer.
            lowered = self.value(type_)
            return ir.Pointer(ir.VOID) if self.is_callback(lowered) else lowered

        names = self.names.parameters(signature.parameters)
        parameters = (
            ir.Parameter(names[p.name], passed(p.type)) for p in signature.parameters
        )
        return ir.Pointer(ir.FunctionType(passed(signature.returns), tuple(parameters)))

    def function(self, function: ir.Function) -> ir.Function:
        names = self.names.parameters(function.parameters)
        return ir.Function(
            name=cpp_name(function.name),
            label=function.symbol,
            returns=self.value(function.returns),
            parameters=tuple(
                ir.Parameter(names[each.name], self.argument(function, each))
                for each in function.parameters
            ),
        )
