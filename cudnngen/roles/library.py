"""What holds for the whole library, and which the rules for one function consult."""

from typing import get_args

from cudnngen.ir import (
    Api,
    Enum,
    Function,
    Named,
    Pointer,
    Primitive,
    Type,
    Typedef,
    with_const,
)
from cudnngen.profiles import Profile
from cudnngen.roles.lengths import ROOM, Query
from cudnngen.roles.model import HandleType, Threads
from cudnngen.roles.names import Name, Namer, distinct
from cudnngen.roles.profile import Exceptions, one_of, required
from cudnngen.tomlfile import Table


class Unsure(Exception):
    """The rules cannot tell a role, so the function stays raw-only. It says why."""


class Library:
    def __init__(self, api: Api, profile: Profile, section: Table) -> None:
        self.api = api
        self.profile = profile
        self.section = section
        self.exceptions = Exceptions(section)
        self.namer = Namer(section.text("prefix") or "", section.texts("unsplit"))
        self.context = section.text("context")
        self.indirect = section.texts("indirect")
        self.functions = {each.name: each for each in api.functions}
        self.pointers = {
            each.name: each for each in api.typedefs if api.is_handle(each)
        }
        described = section.table("descriptors")
        self.descriptors = {name: described.table(name) for name in described.values}
        self.handles = self.paired_handles()
        self.queries: dict[tuple[str, int], Query] = {}

    def handle_of(self, type_: Type) -> Typedef | None:
        """The typedef of a handle, be it this library's or another's."""
        return self.pointers.get(type_.name) if isinstance(type_, Named) else None

    def is_integer(self, type_: Type) -> bool:
        resolved = self.api.resolve(type_)
        return isinstance(resolved, Primitive) and resolved.is_integer

    def is_plain(self, type_: Type) -> bool:
        """Whether it is a number or an enum."""
        resolved = self.api.resolve(type_)
        if isinstance(resolved, Primitive):
            return resolved.name != "void"
        return isinstance(self.api.definition(resolved), Enum)

    def paired_handles(self) -> dict[str, HandleType]:
        """The handle types that one function creates and its namesake destroys."""
        pairs: dict[str, tuple[Function, Function]] = {}
        for destroy in self.functions.values():
            create = self.functions.get(destroy.name.replace("Destroy", "Create"))
            if create is None or create is destroy or len(destroy.parameters) != 1:
                continue
            typedef = self.handle_of(destroy.parameters[0].type)
            made = [each.type for each in create.parameters]
            if typedef and Pointer(Named(typedef.name)) in made:
                pairs[typedef.name] = (create, destroy)
        threads = self.section.table("threads")
        names = distinct(map(self.namer.short, pairs))
        return {
            typedef: HandleType(
                typedef,
                name,
                *pairs[typedef],
                threads=one_of(threads, typedef, get_args(Threads)) or "shared",
                describes=self.described_by(typedef),
            )
            for typedef, name in zip(pairs, names, strict=True)
        }

    def described_by(self, typedef: str) -> str | None:
        if typedef not in self.descriptors:
            return None
        entry = self.descriptors[typedef]
        entry.allow_only(("describes", "data_type", "bytes"))
        return required(entry, "describes")

    def query(self, question: str, position: int = 0) -> Query:
        """The query for an output, which is written as `function.parameter`."""
        if (question, position) not in self.queries:
            self.queries[question, position] = self.new_query(question, position)
        return self.queries[question, position]

    def new_query(self, question: str, position: int) -> Query:
        name, _, output = question.partition(".")
        function = self.functions.get(name)
        if function is None:
            raise Unsure(f"it needs {name}, which is not bound")
        others = {each.name: each for each in function.parameters[1:]}
        answer = others[output].type if output in others else None
        if not (
            isinstance(answer, Pointer)
            and self.is_plain(answer.to)
            and position < ROOM
            and function.returns == Named(self.profile.status_type or "")
            and all(
                isinstance(each.type, Pointer) or self.is_integer(each.type)
                for each in others.values()
            )
        ):
            raise Unsure(f"it needs {question}, which a descriptor cannot be asked")
        words = (*self.namer.short(name).words, *self.namer.split(output).words)
        if others[output].array:
            words = (*words, str(position))
        return Query(
            Name(words), function, output, with_const(answer.to, False), position
        )
