"""What an initialiser macro puts in each member of a struct.

Clang initialises a constant with the macro, and evaluates each member of that. So
designators, left-out braces and conversions all mean what they do in C.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind

from cudnngen import ir
from cudnngen.ir.c_syntax import member_access
from cudnngen.parse import evaluation, libclang
from cudnngen.parse.items import Unsupported
from cudnngen.parse.probes import PREFIX, PRELUDE, Probes

MOST_MEMBERS = 100_000


class Fit(NamedTuple):
    record: ir.Record
    definition: str  # Of a constant that the macro initialises. `@` is its name.
    variable: Cursor  # That definition, compiled.


class Leaf(NamedTuple):
    """A number, an enum, a pointer or an opaque field, at any depth of a record."""

    path: ir.MemberPath
    type: ir.Type | None  # None if it is opaque.
    choices: tuple[ir.MemberPath, ...] = ()  # The members of unions that it lies in.


def initial_values(
    api: ir.Api, probes: Probes, fits: Mapping[str, Fit]
) -> dict[str, tuple[ir.Default, ...] | str]:
    """For each macro, its values other than zero, or why they cannot be bound."""
    if not fits:
        return {}
    readers = {name: Values(api, PREFIX + name, fit) for name, fit in fits.items()}
    lines = PRELUDE + [
        fit.definition.replace("@", PREFIX + n) for n, fit in fits.items()
    ]
    # A macro may have a field's name.
    names = {each.name for record in api.records for each in record.all_fields}
    lines += [f"#undef {name}" for name in sorted(names - {"defined"})]
    lines.append(f"void {PREFIX}(void) {{")
    questions = [question for each in readers.values() for question in each.questions()]
    by_line = dict(enumerate(questions, len(lines) + 1))
    lines += [*(f"{question};" for question in questions), "}"]
    unit = probes.compile(lines)
    body = libclang.children(libclang.children(unit.cursor)[-1])[-1]
    answers = {
        by_line[libclang.position(libclang.get_location(each))[1]]: answer
        for each in libclang.children(body)
        if (answer := libclang.evaluate(each)) is not None
    }
    values: dict[str, tuple[ir.Default, ...] | str] = {}
    for name, reader in readers.items():
        try:
            values[name] = tuple(reader.read(answers))
        except Unsupported as reason:
            values[name] = str(reason)
    return values


class Values:
    """Asks clang about one constant. Each question is a C expression."""

    def __init__(self, api: ir.Api, variable: str, fit: Fit) -> None:
        self.api = api
        self.variable = variable
        self.strings = strings_in(fit.variable)
        every = leaves(api, Leaf((), ir.Named(fit.record.name)))
        self.leaves = {
            variable + member_access(api, fit.record, leaf.path): leaf
            for leaf in islice(every, MOST_MEMBERS + 1)
        }

    def is_pointer(self, leaf: Leaf) -> bool:
        return bool(leaf.type and isinstance(self.api.resolve(leaf.type), ir.Pointer))

    def questions(self) -> Iterator[str]:
        for member, leaf in self.leaves.items():
            yield from (f"!{member}", member)
            if self.is_pointer(leaf):
                yield address_in(member)
                yield from (comparison(member, each) for each in self.strings)

    def read(self, answers: Mapping[str, int | float]) -> Iterator[ir.Default]:
        if len(self.leaves) > MOST_MEMBERS:
            raise Unsupported(f"its struct holds more than {MOST_MEMBERS} values")
        known = [leaf for name, leaf in self.leaves.items() if f"!{name}" in answers]
        if not known:
            raise Unsupported("its values are not constants")
        # Clang evaluates only the member of a union that the macro sets.
        chosen = {choice for leaf in known for choice in leaf.choices}
        decided = {choice[:-1] for choice in chosen}
        for member, leaf in self.leaves.items():
            if any(
                each not in chosen and each[:-1] in decided for each in leaf.choices
            ):
                continue
            value = self.value(member, leaf, answers)
            if value is None:
                shown = member.removeprefix(f"{self.variable}.")
                raise Unsupported(
                    f"its {shown} is no number or string that can be bound"
                )
            if isinstance(value, bytes) or has_bits(value):
                yield ir.Default(leaf.path, value)

    def value(
        self, member: str, leaf: Leaf, answers: Mapping[str, int | float]
    ) -> int | float | bytes | None:
        if leaf.type is None:
            is_zero = answers.get(f"!{member}") and not has_bits(answers.get(member, 0))
            return 0 if is_zero else None
        if self.is_pointer(leaf):
            for literal, text in self.strings.items():
                if answers.get(comparison(member, literal)) == 0:
                    return text
            return answers.get(address_in(member))
        value = answers.get(member)
        if value and isinstance(enum := self.api.definition(leaf.type), ir.Enum):
            return self.api.platform.wrap(int(value), enum.underlying)
        return value


def has_bits(number: float) -> bool:
    return number != 0 or math.copysign(1, number) < 0


def address_in(member: str) -> str:
    return f"(__UINTPTR_TYPE__){member}"


def comparison(member: str, literal: str) -> str:
    return f"__builtin_strcmp((const char *){member}, {literal})"


def strings_in(variable: Cursor) -> dict[str, bytes]:
    """By their spelling, the strings that a pointer may have been given."""
    found = {}
    every = evaluation.descendants(variable)
    literals = libclang.of_kind(every, CursorKind.STRING_LITERAL)
    # `strcmp` would take "a\0b" for "a".
    cut = {
        e.spelling.split("\\000")[0] + '"' for e in literals if "\\000" in e.spelling
    }
    for literal in literals:
        with suppress(Unsupported):
            if literal.spelling not in cut:
                found[literal.spelling] = evaluation.string_value(literal) or b""
    return found


def leaves(api: ir.Api, part: Leaf) -> Iterator[Leaf]:
    path, type_, choices = part
    match type_ and (api.definition(type_) or api.resolve(type_)):
        case ir.Record(all_fields=fields, union=union):
            for each in fields:
                inner, place = None if each.opaque else each.type, (*path, each.name)
                within = (*choices, place) if union else choices
                yield from leaves(api, Leaf(place, inner, within))
        case ir.Array(of=element, length=length):
            for index in range(length):
                yield from leaves(api, Leaf((*path, index), element, choices))
        case _:
            yield part
