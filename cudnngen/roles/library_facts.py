"""What holds for the whole library, and which the rules for one function consult."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, TypeAlias

from cudnngen import ir
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.roles_section import ParameterRule, RolesSection, Verb
from cudnngen.roles.lengths import ROOM, Query
from cudnngen.roles.model import HandleType
from cudnngen.roles.names import Name, Namer, distinct

POINTER_SIZED = ("intptr_t", "uintptr_t")


Cause: TypeAlias = Literal[
    "role",  # What a parameter is for is unknown.
    "length",  # It is an array, and how long it is is unknown.
    "element",  # It is a `void *`, and the type that it points to is unknown.
    "lifetime",  # It is a handle that has no class.
    "verb",  # It is a handle, and what the function does to it is unknown.
    "destroys",  # The function may end an object that a class owns.
    "callback",  # A callback's own parameters or result have no role.
    "result",
    "variadic",
    "listed",  # In the profile's `raw_only`.
    "misfit",  # No wrapper can honour what the profile or a type says.
]


class Unsure(Exception):
    """A role is not proven, so the function stays raw-only. The message says why."""

    def __init__(
        self, reason: str, cause: Cause = "misfit", parameter: str | None = None
    ) -> None:
        super().__init__(reason)
        self.cause = cause
        self.parameter = parameter


class Library:
    def __init__(self, api: ir.Api, profile: Profile, section: RolesSection) -> None:
        self.api = api
        self.profile = profile
        self.section = section
        self.conventions = section.conventions
        prefix = section.prefix if profile.format == 1 else section.prefix.rstrip("_")
        self.namer = Namer(prefix, section.unsplit)
        self.functions = {self.usual_name(each): each for each in api.functions}
        self.functions |= {each.name: each for each in api.functions}
        self.pointers = {
            each.name: each
            for each in api.typedefs
            if api.is_handle(each)
            or (
                isinstance(each.type, ir.Pointer)
                and matches(each.name, section.handles)
            )
        }
        self.enumerators = {each.name: each for each in api.enumerators}
        self.queries: dict[tuple[str, int], Query] = {}
        self.handles = self.paired_handles()
        self.destroyers = {destroy.name for _, (_, destroy) in self.lifetimes()}
        self.rules_by_name = self.indexed_rules()
        # If a setter takes `float *color`, a getter's `float *color` is an array too.
        self.set_as_arrays = {
            (each.name, ir.with_const(each.type.to, False))
            for function in self.functions.values()
            if self.verb_of(function) == "set"
            for each in function.parameters
            if isinstance(each.type, ir.Pointer) and self.is_plain(each.type.to)
        }

    def usual_name(self, function: ir.Function) -> str:
        """The name that the profile knows it by, should it be the twin of another."""
        twins = self.conventions.twins
        suffix = next(filter(function.name.endswith, twins), "")
        return function.name.removesuffix(suffix)

    def indexed_rules(self) -> dict[str, list[ParameterRule]]:
        """The profile's rules, in order, under each parameter name that they match."""
        names = {
            each.name for taken in self.api.parameter_lists.values() for each in taken
        }
        found = defaultdict(list)
        for rule in self.section.parameters:
            is_exact = all(each.isidentifier() for each in rule.names)
            for name in rule.names if is_exact else names:
                if is_exact or matches(name, rule.names):
                    found[name].append(rule)
        return found

    def rules_for(self, function: str, parameter: str) -> Iterator[ParameterRule]:
        for rule in self.rules_by_name.get(parameter, ()):
            if matches(function, rule.functions):
                yield rule

    def verb_of(self, function: ir.Function) -> Verb | None:
        if function.name in self.destroyers:  # A type may have several.
            return "destroy"
        verbs, words = self.conventions.verbs, self.namer.short(function.name).words
        other: Verb | None = "use" if self.conventions.other_verbs_use else None
        return next((verbs[word] for word in words if word in verbs), other)

    def name_of(self, function: ir.Function) -> Name:
        """Without the words that the manual leaves out, unless they set it apart."""
        whole = self.namer.short(self.usual_name(function))
        unspoken = self.conventions.unspoken
        spoken = Name(tuple(e for e in whole.words if not matches(e, unspoken)))
        return spoken if spoken.words and spoken not in self.whole_names else whole

    @cached_property
    def whole_names(self) -> set[Name]:
        return set(map(self.namer.short, self.functions))

    def remark(self, table: Mapping[str, str], function: ir.Function) -> str | None:
        """The text under the first glob that matches the function."""
        name = self.usual_name(function)
        found = (text for glob, text in table.items() if matches(name, [glob]))
        return " ".join(next(found, "").split()) or None

    def is_reviewed(self, function: ir.Function) -> bool:
        review = self.section.review
        return review is None or self.usual_name(function) in review.safe

    def is_unowned(self, typedef: ir.Typedef) -> bool:
        """Whether it is a handle that has no class, and that is passed on trust."""
        is_listed = matches(typedef.name, self.conventions.unowned)
        return typedef.name not in self.handles and (typedef.foreign or is_listed)

    def handle_of(self, type_: ir.Type | None) -> ir.Typedef | None:
        """The typedef of a handle, be it this library's or another's."""
        return self.pointers.get(type_.name) if isinstance(type_, ir.Named) else None

    def callback_of(self, type_: ir.Type) -> ir.Typedef | None:
        found = self.api.by_name[type_.name] if isinstance(type_, ir.Named) else None
        return found if isinstance(found, ir.Typedef) and found.signature else None

    def is_integer(self, type_: ir.Type | None) -> bool:
        resolved = type_ and self.api.resolve(type_)
        return isinstance(resolved, ir.Primitive) and resolved.is_integer

    def is_plain(self, type_: ir.Type | None) -> bool:
        """Whether it is a number or an enum."""
        resolved = type_ and self.api.resolve(type_)
        if isinstance(resolved, ir.Primitive):
            return resolved.name != "void"
        return resolved is not None and isinstance(
            self.api.definition(resolved), ir.Enum
        )

    def is_record(self, type_: ir.Type | None) -> bool:
        return type_ is not None and isinstance(self.api.definition(type_), ir.Record)

    def names_data_types(self, type_: ir.Type) -> bool:
        enum = self.api.definition(type_)
        known = {*self.section.data_types, *self.section.double_types}
        members = enum.enumerators if isinstance(enum, ir.Enum) else ()
        return any(each.name in known for each in members)

    def is_address(self, type_: ir.Type) -> bool | None:
        """Whether an integer holds an address. None if nothing proves either way."""
        if isinstance(type_, ir.Named):
            is_wide = self.api.size_of(type_) >= self.api.platform.pointer_size
            if not (is_wide and self.is_integer(type_)):
                return False
        elif not (isinstance(type_, ir.Primitive) and type_.name in POINTER_SIZED):
            return False
        if matches(type_.name, self.conventions.addresses):
            return True
        return False if matches(type_.name, self.conventions.numbers) else None

    def may_hold_address(self, type_: ir.Type) -> bool:
        if isinstance(record := self.api.definition(type_), ir.Record):
            return any(self.may_hold_address(each.type) for each in record.fields)
        resolved = self.api.resolve(type_)
        if isinstance(resolved, ir.Array):
            return self.may_hold_address(resolved.of)
        return isinstance(resolved, ir.Pointer) or self.is_address(type_) is not False

    def lifetimes(self) -> Iterator[tuple[str, tuple[ir.Function, ir.Function]]]:
        """The handle types that one function creates and its namesake destroys."""
        for ending, beginning in self.conventions.lifetimes.items():
            for destroy in self.functions.values():
                create = self.functions.get(destroy.name.replace(ending, beginning))
                if create is None or create is destroy or len(destroy.parameters) != 1:
                    continue
                taken = destroy.parameters[0].type
                pointed = taken.to if isinstance(taken, ir.Pointer) else taken
                typedef = self.handle_of(pointed)
                made = [each.type for each in create.parameters]
                if typedef and ir.Pointer(ir.Named(typedef.name)) in made:
                    yield typedef.name, (create, destroy)

    def paired_handles(self) -> dict[str, HandleType]:
        section = self.section
        pairs: dict[str, tuple[ir.Function | None, ir.Function | None]]
        pairs = dict(self.lifetimes())
        pairs |= {e: (None, None) for e in self.pointers if matches(e, section.parts)}
        described = {name: each.describes for name, each in section.descriptors.items()}
        names = distinct(map(self.namer.short, pairs))
        return {
            typedef: HandleType(
                typedef,
                name,
                *pairs[typedef],
                threads=section.threads.get(typedef, self.conventions.threads),
                describes=described.get(typedef),
                stream=self.stream_query() if typedef == section.context else None,
                is_stream=matches(typedef, self.conventions.streams),
            )
            for typedef, name in zip(pairs, names, strict=True)
        }

    def stream_query(self) -> Query | None:
        question = self.section.stream or ""
        try:
            query = self.query(question)
        except Unsure:
            return None
        asked = self.handle_of(query.function.parameters[0].type)
        fits = asked and asked.name == self.section.context
        return query if fits and self.handle_of(query.type) else None

    def query(self, question: str, position: int = 0) -> Query:
        """The query for an output, which is written as `function.parameter`."""
        if (question, position) not in self.queries:
            self.queries[question, position] = self.new_query(question, position)
        return self.queries[question, position]

    def new_query(self, question: str, position: int) -> Query:
        if question in self.section.questions:
            return self.attribute_query(question)
        name, _, output = question.partition(".")
        function = self.functions.get(name)
        if function is None:
            raise Unsure(f"it needs {name}, which is not bound")
        parameters = function.parameters
        is_of_handle = parameters and isinstance(parameters[0].type, ir.Named)
        others = {e.name: e for e in (parameters[1:] if is_of_handle else parameters)}
        answer = others[output].type if output in others else None
        if not (
            isinstance(answer, ir.Pointer)
            and (self.is_plain(answer.to) or question == self.section.stream)
            and position < ROOM
            and function.returns == ir.Named(self.profile.status_type or "")
            and all(
                isinstance(each.type, ir.Pointer) or self.is_integer(each.type)
                for each in others.values()
            )
        ):
            raise Unsure(f"it needs {question}, which a descriptor cannot be asked")
        words = (*self.namer.short(name).words, *self.namer.split(output).words)
        if others[output].array:
            words = (*words, str(position))
        return Query(
            Name(words), function, output, ir.with_const(answer.to, False), position
        )

    def attribute_query(self, name: str) -> Query:
        """The getter is `f(handle, key, void *output, size, size_t *written)`."""
        question = self.section.questions[name]
        getter, _, output = question.output.partition(".")
        function, key = self.functions.get(getter), self.enumerators.get(question.key)
        taken = [each.name for each in function.parameters] if function else []
        type_ = ir.Named(question.type)
        if not (
            function
            and key
            and len(taken) in (4, 5)
            and taken[2] == output
            and question.type in self.api.by_name
            and self.is_plain(type_)
        ):
            raise Unsure(f"it needs {name}, which a descriptor cannot be asked")
        return Query(self.namer.split(name), function, output, type_, key=key)
