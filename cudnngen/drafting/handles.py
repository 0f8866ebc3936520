"""Guesses at which functions make and destroy handles, and at what handles hold."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cudnngen import ir
from cudnngen.drafting.survey import Survey
from cudnngen.drafting.toml_text import (
    CONVENTIONS,
    HAZARDS,
    LIFETIMES,
    PARAMETERS,
    POINTER_MODES,
    ROLES,
    Guess,
    some,
)
from cudnngen.profiles import builtin_profiles
from cudnngen.profiles.roles_section import Conventions
from cudnngen.roles.library_facts import Library
from cudnngen.roles.signature import target

# The likeliest first.
MAKING = ("create", "new", "open", "init", "instantiate", "load", "alloc", "make")
ENDING = ("destroy", "free", "delete", "close", "unload", "release")


def named_with(
    words: Sequence[str], functions: Sequence[ir.Function], library: Library
) -> list[str]:
    """By the order of the words, and then the shortest name first."""
    names = sorted((each.name for each in functions), key=len)
    found = (e for word in words for e in names if word in library.namer.split(e).words)
    return list(dict.fromkeys(found))


def makers(typedef: str, library: Library) -> list[str]:
    made = ir.Pointer(ir.Named(typedef))
    functions = library.api.functions
    writers = [f for f in functions if any(e.type == made for e in f.parameters)]
    several = named_with(["all"], writers, library)  # These fill an array.
    return [e for e in named_with(MAKING, writers, library) if e not in several]


def destroyers(typedef: str, library: Library) -> list[str]:
    takers = [
        each
        for each in library.api.functions
        if len(each.parameters) == 1
        and ir.with_const(target(each.parameters[0]) or each.parameters[0].type, False)
        == ir.Named(typedef)
    ]
    return named_with(ENDING, takers, library)


def lifetime_guesses(survey: Survey) -> Iterator[Guess]:
    creators: dict[str, str] = {}  # By handle type.
    pairs = [
        (destroy, create, typedef)
        for typedef in survey.pointers
        for destroy in destroyers(typedef, survey)[:1]
        for create in makers(typedef, survey)[:1]
    ]
    # A pair such as `Destroy` and `Create` is also part of longer names.
    for destroy, create, typedef in sorted(pairs, key=lambda pair: len(pair[0])):
        if typedef not in creators:
            section = replace(
                survey.section, conventions=Conventions({destroy: create})
            )
            paired = dict(Library(survey.api, survey.profile, section).lifetimes())
            creators |= {name: pair[0].name for name, pair in paired.items()}
            evidence = f"by their names, they end and make {some([typedef, *paired])}."
            yield Guess(LIFETIMES, evidence, {destroy: create})
    if complete := [each for each in survey.section.handles if each in creators]:
        evidence = "they point to complete structs, but are made and ended as handles."
        yield Guess(ROLES, evidence, {"handles": complete})
    for typedef, creator in creators.items():
        yield from other_maker_guesses(typedef, creator, survey)
    unpaired = [
        each
        for each in survey.taken_handles
        if each not in (*creators, *survey.section.handles)
        and not survey.pointers[each].foreign
    ]
    if unpaired:
        evidence = (
            "no two functions seem to make and destroy these. They get no class, and "
            "a function that takes one is unsafe."
        )
        yield Guess(CONVENTIONS, evidence, {"unowned": unpaired})


def other_maker_guesses(typedef: str, creator: str, survey: Survey) -> Iterator[Guess]:
    if others := [each for each in makers(typedef, survey) if each != creator]:
        names = dict.fromkeys(
            each.name
            for name in others
            for each in survey.functions[name].parameters
            if target(each) == ir.Named(typedef)
        )
        values = {"functions": others, "names": list(names), "role": "created"}
        yield Guess(
            PARAMETERS, f"by name, each makes one {typedef}, as {creator} does.", values
        )


def numbered_handles(survey: Survey) -> list[str]:
    return [
        each.name
        for each in survey.api.typedefs
        if survey.is_integer(each.type)
        and makers(each.name, survey)
        and destroyers(each.name, survey)
    ]


def numbered_handle_guesses(survey: Survey) -> Iterator[Guess]:
    """An integer passes for a plain number, so any value would do in a safe call."""
    numbered = numbered_handles(survey)
    takers = {
        function.name: f"{each.name} must be alive, and in use by no other thread."
        for function, each in survey.parameters()
        if isinstance(each.type, ir.Named) and each.type.name in numbered
    }
    if takers:
        evidence = (
            f"{some(numbered)} seems to be a handle. An integer gets no class, "
            "so its functions must stay unsafe."
        )
        yield Guess(HAZARDS, evidence, takers)
    for typedef in numbered:
        made = ir.Named(typedef)
        outputs = [(f, each) for f, each in survey.parameters() if target(each) == made]
        values = {
            "functions": list(dict.fromkeys(function.name for function, _ in outputs)),
            "names": list(dict.fromkeys(each.name for _, each in outputs)),
            "role": "out",
        }
        yield Guess(PARAMETERS, f"true if each writes just one {typedef}.", values)


def stream_guesses(survey: Survey) -> Iterator[Guess]:
    if not survey.streams:
        return
    yield Guess(CONVENTIONS, "named as streams.", {"streams": survey.streams})
    for function, handle, output in survey.getters():
        if target(output) in [ir.Named(each) for each in survey.streams]:
            values = {"context": handle, "stream": f"{function.name}.{output.name}"}
            yield Guess(ROLES, f"{handle} can be asked for its stream.", values)
            break
    foreign = {each for each in survey.streams if survey.pointers[each].foreign}
    sources = Counter(
        roles.buffers_from
        for profile in builtin_profiles().values()
        if (roles := profile.roles) and foreign.intersection(roles.conventions.streams)
    )
    for libraries, _ in sources.most_common(1):
        evidence = (
            "the library takes their stream, so its calls may take their buffers."
        )
        yield Guess(ROLES, evidence, {"buffers_from": libraries})


def pointer_mode_guesses(survey: Survey) -> Iterator[Guess]:
    modes = {}
    for function, handle, output in survey.getters():
        members = {survey.words(e.name)[-1]: e for e in survey.members(target(output))}
        if {"host", "device"} <= members.keys():
            modes[handle] = {
                "ask": f"{function.name}.{output.name}",
                "host": members["host"].name,
                "device": members["device"].name,
            }
    for handle, mode in modes.items():
        evidence = f"{handle} has a mode that is either host or device."
        yield Guess(POINTER_MODES, evidence, {handle: mode})
