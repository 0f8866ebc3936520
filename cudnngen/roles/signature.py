"""One function, with what the profile states about its parameters."""

from functools import cached_property
from typing import Any

from cudnngen.ir import Function, Parameter, Pointer, Primitive, Type
from cudnngen.profiles.roles_section import Facts, LengthRule, RoleName
from cudnngen.roles.lengths import Asked
from cudnngen.roles.library_facts import Library, Unsure
from cudnngen.roles.model import HandleType

NO_FACTS, NO_LENGTH = Facts(), LengthRule()
CHARACTERS = Primitive("char", const=True)
TEXT = Pointer(CHARACTERS)
BYTES = ("void", "char", "unsigned char", "uint8_t")


class Signature:
    def __init__(self, function: Function, library: Library) -> None:
        self.library = library
        self.conventions = library.conventions
        self.function = function
        self.name = library.usual_name(function)
        self.parameters = function.parameters
        self.by_name = {each.name: each for each in function.parameters}
        self.facts = {e.name: stated(self.name, e, library) for e in self.parameters}
        self.verb = library.verb_of(function)
        self.handles: dict[str, HandleType] = {}
        self.descriptors: dict[str, HandleType] = {}  # Of memory; alone or in an array.
        self.has_foreign = False
        for each in function.parameters:
            pointed = target(each)
            typedef = library.handle_of(pointed or each.type)
            if meant := library.handles.get(self.facts[each.name].handle or ""):
                self.handles[each.name] = meant
            elif typedef and typedef.foreign and typedef.name not in library.handles:
                self.has_foreign = True
            elif typedef and (handle := library.handles.get(typedef.name)):
                if pointed is None:
                    self.handles[each.name] = handle
                if handle.describes and (pointed is None or pointed.const):
                    self.descriptors[each.name] = handle
        own = [name for name in self.handles if not self.is_context(name)]
        self.has_context = len(own) < len(self.handles)
        # The object that a setter or a getter is about.
        self.subject = next(iter(own or self.handles), None)

    @cached_property
    def sizes(self) -> dict[str, str]:
        """The sizes in bytes, by what they measure: in lower case, and singular."""
        return {
            each.name.lower().removesuffix(suffix).removesuffix("s"): each.name
            for each in self.parameters
            for suffix in self.conventions.size_suffixes
            if each.name.lower().endswith(suffix) and each.type == Primitive("size_t")
        }

    def is_context(self, name: str) -> bool:
        handle = self.handles.get(name)
        return handle is not None and handle.typedef == self.library.section.context

    def is_device_memory(self, parameter: Parameter) -> bool:
        return self.library.profile.is_device_memory(self.function, parameter)

    def is_nullable(self, name: str) -> bool:
        return bool(self.facts[name].nullable)

    def length_rule(self, parameter: Parameter) -> LengthRule:
        return self.facts[parameter.name].length or NO_LENGTH

    def keeper_of(self, parameter: Parameter) -> str | None:
        """A setter's subject holds on to what it is given, except to the context."""
        if keeper := self.facts[parameter.name].kept_by:
            return self.named(keeper).name
        name = parameter.name
        is_given = name != self.subject and not self.is_context(name)
        return self.subject if self.verb == "set" and is_given else None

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
        if not (asked and handle and asked.name == handle.typedef):
            raise Unsure(f"{descriptor} cannot be asked for {question}")
        return Asked(query, descriptor)

    def ask_about(self, descriptor: str | None, *, size: bool = False) -> Asked | None:
        """Ask a descriptor of memory for its data type or its size, if it can tell."""
        if descriptor not in self.handles or descriptor not in self.descriptors:
            return None
        known = self.library.section.descriptors[self.handles[descriptor].typedef]
        question = known.bytes if size else known.data_type
        return self.ask(descriptor, question) if question else None


def stated(function: str, parameter: Parameter, library: Library) -> Facts:
    """Each fact from the first rule that states it.

    A rule with a role speaks only of parameters whose type can have that role.
    """
    facts: dict[str, Any] = {}
    for rule in library.rules_for(function, parameter.name):
        is_cast = rule.handle in library.handles and is_void(target(parameter))
        if rule.role is None or is_cast or can_be(rule.role, parameter, library):
            for key in Facts.__struct_fields__:
                if (value := getattr(rule, key)) is not None:
                    facts.setdefault(key, value)
    return Facts(**facts) if facts else NO_FACTS


def can_be(role: RoleName, parameter: Parameter, library: Library) -> bool:
    pointed = target(parameter)
    typedef = library.handle_of(pointed or parameter.type)
    is_own = typedef is not None and typedef.name in library.handles
    if pointed is None:
        by_value = {
            "value": library.is_plain(parameter.type),
            "address": library.is_integer(parameter.type),
            "object": is_own,
            "foreign": typedef is not None and not is_own,
            "callback": library.callback_of(parameter.type) is not None,
            "record": library.is_record(parameter.type),
            "memory": bool(library.is_address(parameter.type)),
            # A plain 0 is no `bool` in Rust, and no `short` in Java.
            "unused": library.is_integer(parameter.type)
            and library.api.size_of(parameter.type) >= 4
            and library.profile.format > 1,
        }
        return by_value.get(role, False)
    is_data = library.is_plain(pointed) or library.is_record(pointed)
    match role:
        case "memory":
            return is_data or isinstance(pointed, Primitive | Pointer)
        case "foreign":
            return is_void(pointed) or is_address_output(parameter)
        case "factor":
            return pointed.const and (is_data or is_void(pointed))
        case "strings":
            return isinstance(pointed, Pointer) and pointed.to == CHARACTERS
        case "bytes":
            return isinstance(pointed, Primitive) and pointed.name in BYTES
        case "arguments":
            return is_address_output(parameter)
        case "buffer":
            return is_address_output(parameter) or bool(library.is_address(pointed))
        case "scale":
            return is_void(pointed) and pointed.const
        case "element" | "user_data":
            return is_void(pointed)
        case "array":
            return is_data or is_own
        case "record":
            return library.is_record(pointed)
        case "string" | "lines":
            return pointed == CHARACTERS
        case "out":
            is_address = is_address_output(parameter) or (typedef and not is_own)
            return not pointed.const and bool(is_data or is_address or pointed == TEXT)
        case "created" | "borrowed":
            return is_own and not pointed.const
    return role == "unused"


def target(parameter: Parameter) -> Type | None:
    return parameter.type.to if isinstance(parameter.type, Pointer) else None


def is_void(type_: Type | None) -> bool:
    return isinstance(type_, Primitive) and type_.name == "void"


def is_address_output(parameter: Parameter) -> bool:
    pointed = target(parameter)
    return isinstance(pointed, Pointer) and is_void(pointed.to)
