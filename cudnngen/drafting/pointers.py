"""Guesses at what single pointers are for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import to_builtins

from cudnngen import ir
from cudnngen.drafting.habits import LIKELY_VERBS
from cudnngen.drafting.handles import MAKING, pointer_mode_guesses
from cudnngen.drafting.survey import Survey, split
from cudnngen.drafting.toml_text import DATA_TYPES, PARAMETERS, Guess, Values
from cudnngen.profiles import builtin_profiles
from cudnngen.roles.signature import CHARACTERS, is_void, target

Kind: TypeAlias = Literal["size", "factor", "moded factor", "memory"]
FACTS: dict[Kind, tuple[str, Values]] = {
    "size": ("named like one size that is written.", {"role": "out"}),
    "factor": ("named like a factor on the host.", {"role": "factor"}),
    "moded factor": (
        "named like a factor, which follows the pointer mode.",
        {"role": "factor", "follows_mode": True},
    ),
    "memory": (
        "data beside a stream, or a handle that has one, may be on the device. "
        "Remove any that is on the host, or that follows a pointer mode.",
        {"role": "memory", "direction": "in,out"},  # What is const is only read.
    ),
}
FACTORS = ("alpha", "beta")
SIZING = {"size", "bytes"}
# Such a function prepares the device's work, and does none.
PREPARING = {*LIKELY_VERBS, *MAKING, "plan"}


def data_type_guesses(survey: Survey) -> Iterator[Guess]:
    """A `void *` takes its type from an enum, which a built-in profile may know."""
    taken = {
        e.name for _, each in survey.parameters() for e in survey.members(each.type)
    }
    known = [
        {name: rule for name, rule in roles.data_types.items() if name in taken}
        for profile in builtin_profiles().values()
        if (roles := profile.roles)
    ]
    if types := max(known, key=len):
        values = {
            name: {key: value for key, value in to_builtins(rule).items() if value}
            for name, rule in types.items()
        }
        yield Guess(DATA_TYPES, "a built-in profile gives these their sizes.", values)


def pointer_guesses(survey: Survey) -> Iterator[Guess]:
    """One guess for the parameters that have the same kind in the same functions."""
    queues, has_mode = queue_types(survey), any(pointer_mode_guesses(survey))
    functions: dict[tuple[Kind, str], list[str]] = defaultdict(list)
    for function, each in survey.parameters():
        is_queued = not queues.isdisjoint(types_taken(function))
        is_work = is_queued and PREPARING.isdisjoint(survey.words(function.name))
        if kind := kind_of(each, is_work, has_mode, survey):
            functions[kind, each.name].append(function.name)
    uses = Counter(each.name for _, each in survey.parameters() if target(each))
    names: dict[tuple[Kind, tuple[str, ...]], list[str]] = defaultdict(list)
    for (kind, name), owners in functions.items():
        names[kind, () if len(owners) == uses[name] > 3 else tuple(owners)].append(name)
    for kind, (evidence, facts) in FACTS.items():
        for reach in [reach for each, reach in names if each == kind]:
            where: Values = {"functions": reach} if reach else {}
            values = {**where, "names": names[kind, reach], **facts}
            yield Guess(PARAMETERS, evidence, values)


def kind_of(
    parameter: ir.Parameter, is_work: bool, has_mode: bool, survey: Survey
) -> Kind | None:
    pointed = target(parameter)
    if pointed is None or parameter.array or pointed == CHARACTERS:
        return None
    is_sized = SIZING.intersection(split(parameter.name))
    if is_sized and survey.is_integer(pointed) and not pointed.const:
        return "size"
    if parameter.name.startswith(FACTORS) and pointed.const:
        return "moded factor" if has_mode else "factor"
    is_data = is_void(pointed) or is_numeric(pointed, survey)
    return "memory" if is_work and is_data else None


def is_numeric(type_: ir.Type, survey: Survey) -> bool:
    """A number, or a few of one type, as in a complex number."""
    held = {
        ir.with_const(each, False)
        for each in survey.api.held_by_value(type_)
        if not survey.is_record(each)
    }
    return len(held) == 1 and isinstance(held.pop(), ir.Primitive)


def types_taken(function: ir.Function) -> list[str]:
    return [e.type.name for e in function.parameters if isinstance(e.type, ir.Named)]


def queue_types(survey: Survey) -> set[str]:
    """The streams, and the first parameter of each `setStream(handle, stream)`."""
    found = set(survey.streams)
    for function in survey.api.functions:
        match types_taken(function):
            case [handle, stream] if stream in survey.streams:
                if "set" in survey.words(function.name):
                    found.add(handle)
    return found
