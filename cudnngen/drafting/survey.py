"""A header as it looks to one who has no profile."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from cudnngen import ir
from cudnngen.profiles import Profile
from cudnngen.profiles.roles_section import RolesSection
from cudnngen.roles.library_facts import Library
from cudnngen.roles.names import Namer
from cudnngen.roles.signature import target
from cudnngen.schema import Texts

STREAM = re.compile("stream(_t)?$", re.IGNORECASE)


def split(name: str) -> tuple[str, ...]:
    return Namer("").split(name).words


def first_words(names: Iterable[tuple[str, ...]]) -> list[str]:
    """Those that all of the names share."""
    columns = map(set, zip(*names, strict=False))
    return [each.pop() for each in takewhile(lambda each: len(each) == 1, columns)]


class Survey(Library):
    def __init__(self, api: ir.Api) -> None:
        self.prefix = prefix_of(api)
        # A struct that is complete may still be the library's to make and destroy.
        pointers = Texts(
            each.name
            for each in api.typedefs
            if isinstance(each.type, ir.Pointer)
            and isinstance(api.definition(each.type.to), ir.Record)
        )
        section = RolesSection(prefix=self.prefix, handles=pointers)
        super().__init__(api, Profile(), section)

    def words(self, name: str) -> tuple[str, ...]:
        return self.namer.short(name).words

    def parameters(self) -> Iterator[tuple[ir.Function, ir.Parameter]]:
        return ((f, each) for f in self.api.functions for each in f.parameters)

    def resolved(self, type_: ir.Type) -> ir.Type:
        return ir.with_const(self.api.resolve(type_), False)

    def members(self, type_: ir.Type | None) -> tuple[ir.Enumerator, ...]:
        enum = type_ and self.api.definition(type_)
        return enum.enumerators if isinstance(enum, ir.Enum) else ()

    @cached_property
    def returned(self) -> Counter[str]:
        """How many functions return each enum that has a 0."""
        return Counter(
            each.returns.name
            for each in self.api.functions
            if isinstance(each.returns, ir.Named)
            and any(member.value == 0 for member in self.members(each.returns))
        )

    @cached_property
    def status(self) -> ir.Named | None:
        """The enum that most functions return, if a fair share of them do."""
        for name, count in self.returned.most_common(1):
            if count * 5 >= len(self.functions):
                return ir.Named(name)
        return None

    @cached_property
    def taken_handles(self) -> list[str]:
        """The handle types that some function takes by value."""
        taken = (self.handle_of(each.type) for _, each in self.parameters())
        return list(dict.fromkeys(each.name for each in taken if each))

    @cached_property
    def streams(self) -> list[str]:
        return [e for e in self.taken_handles if STREAM.search(e)]

    def getters(self) -> Iterator[tuple[ir.Function, str, ir.Parameter]]:
        """Each `getX(handle, &x)`, with the handle's type and the output."""
        for function in self.api.functions:
            if len(function.parameters) == 2 and "get" in self.words(function.name):
                subject, output = function.parameters
                if (handle := self.handle_of(subject.type)) and target(output):
                    yield function, handle.name, output


def prefix_of(api: ir.Api) -> str:
    """The commonest first word, and those after it that are in the library's name."""
    names = [split(each.name) for each in api.functions]
    firsts = Counter(words[0] for words in names if len(words) > 1)
    for first, count in firsts.most_common(1):
        if count > 1 and count * 3 > len(names):
            shared = first_words(words for words in names if words[0] == first)
            runs = ("".join(shared[:end]) for end in range(len(shared), 1, -1))
            return next((e for e in runs if api.name.lower().startswith(e)), first)
    return ""
