"""One function, as the rules look at it."""

from functools import cached_property

from cudnngen.ir import Function, Parameter, Pointer, Primitive, Type
from cudnngen.roles.lengths import Asked
from cudnngen.roles.library import Library, Unsure
from cudnngen.roles.model import HandleType

# The first of these among a function's words tells what it does to its arguments.
SETTERS = frozenset(("set", "restore", "finalize", "build"))
FILLERS = frozenset(("derive", "init", "make", "copy"))
GETTERS = frozenset(("get", "query", "find"))
VERBS = SETTERS | FILLERS | GETTERS | {"create", "destroy"}


class Signature:
    def __init__(self, function: Function, library: Library) -> None:
        self.library = library
        self.exceptions = library.exceptions
        self.function = function
        self.name = function.name
        self.parameters = function.parameters
        self.by_name = {each.name: each for each in function.parameters}
        self.pointers = [p for p in self.parameters if isinstance(p.type, Pointer)]
        self.words = library.namer.short(function.name).words
        self.verb = next((word for word in self.words if word in VERBS), None)
        self.handles: dict[str, HandleType] = {}
        self.descriptors: dict[str, HandleType] = {}  # Of memory; alone or in an array.
        self.has_foreign = False
        for each in function.parameters:
            pointed = target(each)
            typedef = library.handle_of(pointed or each.type)
            if typedef and typedef.foreign:
                self.has_foreign = True
            elif typedef and (handle := library.handles.get(typedef.name)):
                if pointed is None:
                    self.handles[each.name] = handle
                if handle.describes and (pointed is None or pointed.const):
                    self.descriptors[each.name] = handle
        own = [n for n, each in self.handles.items() if each.typedef != library.context]
        self.has_context = len(own) < len(self.handles)
        # The object that a setter or a getter is about.
        self.subject = next(iter(own or self.handles), None)

    @cached_property
    def sizes(self) -> dict[str, str]:
        """The sizes in bytes, by what they measure: in lower case, and singular."""
        sizes = {}
        for each in self.parameters:
            stem, size, unit = each.name.lower().partition("size")
            if size and unit in ("", "inbytes") and each.type == Primitive("size_t"):
                sizes[stem.removesuffix("s")] = each.name
        return sizes

    def is_device_memory(self, parameter: Parameter) -> bool:
        return self.library.profile.is_device_memory(self.function, parameter)

    def is_nullable(self, name: str) -> bool:
        return bool(self.exceptions.nullable.get(self.name, name))

    def keeper_of(self, parameter: Parameter) -> str | None:
        """A setter's subject holds on to what it is given, except to the context."""
        if keeper := self.exceptions.kept.get(self.name, parameter.name):
            return self.named(keeper).name
        handle = self.handles.get(parameter.name)
        is_context = handle and handle.typedef == self.library.context
        if self.verb in SETTERS and parameter.name != self.subject and not is_context:
            return self.subject
        return None

    def words_of(self, parameter: Parameter) -> tuple[str, ...]:
        return self.library.namer.split(parameter.name).words

    def before(self, parameter: Parameter) -> list[Parameter]:
        """The parameters that precede one, nearest first."""
        position = list(self.by_name).index(parameter.name)
        return list(reversed(self.parameters[:position]))

    def named(self, name: str) -> Parameter:
        """A parameter that the profile refers to."""
        if name not in self.by_name:
            raise Unsure(f"the profile relies on a parameter {name}, which it lacks")
        return self.by_name[name]

    def ask(self, descriptor: str, question: str, position: int = 0) -> Asked:
        query = self.library.query(question, position)
        asked = self.library.handle_of(query.function.parameters[0].type)
        handle = self.handles.get(descriptor)
        fits = asked and handle and asked.name == handle.typedef
        if not fits or self.is_nullable(descriptor):
            raise Unsure(f"{descriptor} cannot be asked for {question}")
        return Asked(query, descriptor)

    def ask_about(self, descriptor: str, fact: str) -> Asked | None:
        """Ask a descriptor of memory for its "data_type" or "bytes", if it can tell."""
        if descriptor not in self.handles or self.is_nullable(descriptor):
            return None
        question = self.library.descriptors[self.handles[descriptor].typedef].text(fact)
        return self.ask(descriptor, question) if question else None


def target(parameter: Parameter) -> Type | None:
    return parameter.type.to if isinstance(parameter.type, Pointer) else None


def is_void(type_: Type | None) -> bool:
    return isinstance(type_, Primitive) and type_.name == "void"


def is_address_output(parameter: Parameter) -> bool:
    pointed = target(parameter)
    return isinstance(pointed, Pointer) and is_void(pointed.to)
