"""A first profile for a header, in which every guess is switched off."""

from collections.abc import Iterator
from itertools import chain

from cudnngen.drafting import habits, handles, identity, toml_text
from cudnngen.drafting.pointers import data_type_guesses, pointer_guesses
from cudnngen.drafting.statuses import status_guesses
from cudnngen.drafting.survey import Survey
from cudnngen.drafting.toml_text import (
    PARAMETERS,
    ROLES,
    TOP,
    Guess,
    assignments,
    explanation,
    switched_off,
)
from cudnngen.drafting.wheel import wheel_guesses
from cudnngen.ir import Api
from cudnngen.profiles.profile import FORMAT
from cudnngen.sources import Source

INTRODUCTION = (
    "A draft of a profile. Each guess is switched off. Check it against the library's "
    "manual, and then uncomment its lines or delete them: a wrong one can make a safe "
    "Rust function unsound. See cudnngen's docs/adding-a-library.md."
)
NO_STATUS = (
    "A checked layer needs a status that is an enum with a 0. These functions do not "
    "seem to return one, so there are no guesses at roles."
)
NOTHING_SAFE = (
    "Only the functions in this list can be safe in Rust. Add each of those that "
    "`cudnngen profile --safe` shows, once you have read it in the manual."
)
TABLES = (
    TOP,
    ROLES,
    toml_text.STATUSES,
    toml_text.CONVENTIONS,
    toml_text.VERBS,
    toml_text.LIFETIMES,
    toml_text.POINTER_MODES,
    toml_text.DATA_TYPES,
    toml_text.HAZARDS,
    toml_text.REVIEW,
    PARAMETERS,
)


def draft_of(api: Api, source: Source) -> str:
    """The options of `source` that a profile can hold are facts, and stay on."""
    options = {
        "name": source.name,
        "library": source.lib,
        "bind": source.bind,
        "skip": source.skip,
        "defines": source.define,
    }
    given = {key: value for key, value in options.items() if value}
    guesses = [
        each
        for each in chain(guesses_for(api), wheel_guesses(api, source))
        if each.table != TOP or given.keys().isdisjoint(each.values)
    ]
    blocks = [explanation(INTRODUCTION), [*assignments({"format": FORMAT, **given})]]
    for table in TABLES:
        own = [lines_of(each) for each in guesses if each.table == table]
        # The heading stays on, so that any guess below it can be switched on alone.
        if own and table not in (TOP, PARAMETERS):
            own[0].insert(0, f"[{table}]")
        blocks += own
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def lines_of(guess: Guess) -> list[str]:
    if guess.is_certain:
        return [*explanation(guess.evidence), *assignments(guess.values)]
    heading = [f"[[{PARAMETERS}]]"] if guess.table == PARAMETERS else []
    lines = switched_off(chain(heading, assignments(guess.values)))
    return [*explanation(f"Review: {guess.evidence}"), *lines]


def guesses_for(api: Api) -> Iterator[Guess]:
    survey = Survey(api)
    yield from identity.name_guesses(survey)
    yield from identity.version_guesses(survey)
    if survey.status is None:
        yield Guess(TOP, NO_STATUS, {}, is_certain=True)
        return
    yield from status_guesses(survey, survey.status)
    yield Guess(toml_text.REVIEW, NOTHING_SAFE, {"safe": []}, is_certain=True)
    if survey.prefix:
        evidence = "most names start with it. The checked layer drops it."
        yield Guess(ROLES, evidence, {"prefix": survey.prefix})
    yield from handles.lifetime_guesses(survey)
    yield from handles.numbered_handle_guesses(survey)
    yield from handles.stream_guesses(survey)
    yield from handles.pointer_mode_guesses(survey)
    yield from habits.verb_guesses(survey)
    yield from habits.promise_guesses(survey)
    yield from habits.naming_guesses(survey)
    yield from habits.integer_guesses(survey)
    yield from data_type_guesses(survey)
    yield from pointer_guesses(survey)
