"""Guesses at the conventions that a library keeps."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from cudnngen import ir
from cudnngen.drafting.handles import ENDING, destroyers, numbered_handles
from cudnngen.drafting.survey import Survey, split
from cudnngen.drafting.toml_text import CONVENTIONS, VERBS, Guess, some
from cudnngen.profiles.roles_section import Verb
from cudnngen.roles.signature import TEXT, is_void, target

# "get" would also promise that no device memory is touched, and borrow handles.
LIKELY_VERBS: Mapping[str, Verb] = {
    "set": "set",
    "get": "find",
    "query": "find",
    "find": "find",
    **dict.fromkeys((*ENDING, "abort", "shutdown"), "destroy"),
}
PROMISES = {
    "set": "changes its first handle, which keeps the others",
    "find": "only writes through its pointers that are not const",
    "destroy": "ends something, so that only a destructor may call it",
}
MOST_NAMES = 30  # One exception makes a promise false, so show as many as can be read.
BEWARE = " Beware of {}: before an input, one may be an array."
COUNTING = {"n", "nb", "num", "count", "len", "length"}
RELEASE = re.compile(r"_\d+_\d+$")
ADDRESSING = re.compile("ptr|pointer|addr", re.IGNORECASE)


def verb_guesses(survey: Survey) -> Iterator[Guess]:
    # As no class owns a numbered handle, the verb would leave no way to end one.
    spared = {e for each in numbered_handles(survey) for e in destroyers(each, survey)}
    names = [each for each in survey.functions if each not in spared]
    for word, verb in LIKELY_VERBS.items():
        if named := [each for each in names if word in survey.words(each)]:
            evidence = f"true if each such function {PROMISES[verb]}: {some(named)}."
            yield Guess(VERBS, evidence, {word: verb})
    others = [
        function.name
        for function, each in survey.parameters()
        if survey.handle_of(each.type)
        and LIKELY_VERBS.keys().isdisjoint(survey.words(function.name))
    ]
    if others:
        evidence = (
            "true if no function without one of the verbs below keeps or ends a "
            f"handle, or changes one that threads share: {some(others, MOST_NAMES)}."
        )
        yield Guess(CONVENTIONS, evidence, {"other_verbs_use": True})
    if survey.taken_handles:
        evidence = "true if a handle may move between threads. Only the manual says."
        yield Guess(CONVENTIONS, evidence, {"threads": "exclusive"})


def promise_guesses(survey: Survey) -> Iterator[Guess]:
    """The conventions that are true or false of every parameter of some shape."""

    def promised(
        key: str,
        promise: str,
        fits: Callable[[ir.Function, ir.Parameter], object],
        warning: str = "",
    ) -> Iterator[Guess]:
        found = [each.name for f, each in survey.parameters() if fits(f, each)]
        if key == "strings":
            found += [e.name for e in survey.api.functions if e.returns == TEXT]
        if found:
            evidence = f"true if {promise}: {some(found, MOST_NAMES)}.{warning}"
            yield Guess(CONVENTIONS, evidence, {key: True})

    def is_single(function: ir.Function, parameter: ir.Parameter) -> bool:
        pointed = target(parameter)
        is_fetched = "find" in map(LIKELY_VERBS.get, survey.words(function.name))
        if pointed is None or parameter.array:
            return False
        if pointed.const:
            return survey.is_record(pointed)
        return is_fetched and not is_void(pointed) and pointed != ir.Primitive("char")

    # Outputs usually come last.
    early = [
        first.name
        for function in survey.api.functions
        for place, first in enumerate(function.parameters)
        if is_single(function, first)
        and survey.is_plain(target(first))
        and not all(map(target, function.parameters[place:]))
    ]
    yield from promised(
        "strings",
        "each const char * is a C string, which is not kept, or is static if returned",
        lambda _, each: each.type == TEXT,
    )
    yield from promised(
        "single_pointers",
        "each output of a getter, and each const struct, is one value on the host",
        is_single,
        BEWARE.format(some(early, MOST_NAMES)) if early else "",
    )
    yield from promised(
        "structs_by_value",
        "no pointer in a struct that is passed by value is kept",
        lambda _, each: survey.is_record(each.type),
    )
    yield from promised(
        "user_data",
        "the void * beside a callback is handed back to it",
        lambda function, each: is_void(target(each))
        and any(survey.callback_of(other.type) for other in function.parameters),
    )


def naming_guesses(survey: Survey) -> Iterator[Guess]:
    counts = {
        survey.namer.split(first.name).snake: f"{function.name}.{second.name}"
        for function in survey.api.functions
        for first, second in pairwise(function.parameters)
        if survey.is_integer(first.type)
        and COUNTING.intersection(split(first.name))
        and second.array
        and survey.is_plain(target(second))
    }
    if counts:
        evidence = (
            f"true if each counts the host array after it: {some(counts.values())}."
        )
        yield Guess(CONVENTIONS, evidence, {"counts": sorted(counts)})
    getters = {function.name for function, _, _ in survey.getters()}
    if sized := sorted(each for each in getters if f"{each}Size" in getters):
        evidence = f"true if a getter that ends so sizes each of {some(sized)}."
        yield Guess(CONVENTIONS, evidence, {"size_getter_suffix": "Size"})
    renamed = {
        each.function: ending[1]
        for each in survey.api.aliases
        if (ending := re.fullmatch(rf"{each.name}_(v\d+)", each.function))
    }
    stamped = list(filter(RELEASE.search, survey.functions))
    if renamed:
        evidence = f"macros drop this from {some(renamed)}."
        yield Guess(CONVENTIONS, evidence, {"unspoken": sorted(set(renamed.values()))})
    elif 2 * len(stamped) > len(survey.functions):
        evidence = f"the release's numbers end {some(stamped)}. This drops them."
        yield Guess(CONVENTIONS, evidence, {"unspoken": ["[0-9]", "[0-9][0-9]"]})


def integer_guesses(survey: Survey) -> Iterator[Guess]:
    wide = dict.fromkeys(
        each.type.name
        for _, each in survey.parameters()
        if isinstance(each.type, ir.Named | ir.Primitive)
        and survey.is_address(each.type) is None
    )
    if addresses := list(filter(ADDRESSING.search, wide)):
        evidence = "as wide as a pointer, and named like one."
        yield Guess(CONVENTIONS, evidence, {"addresses": addresses})
    if numbers := [each for each in wide if each not in addresses]:
        evidence = "as wide as a pointer. Keep those that hold no address or handle."
        yield Guess(CONVENTIONS, evidence, {"numbers": numbers})
