"""Guesses at how a library reports a failure."""

from collections.abc import Iterator

from cudnngen import ir
from cudnngen.drafting.survey import Survey, first_words, split
from cudnngen.drafting.toml_text import CONVENTIONS, STATUSES, TOP, Guess
from cudnngen.roles.enums import BUFFER, declared_as
from cudnngen.roles.signature import TEXT

MOST_CATEGORIES = 24


def status_guesses(survey: Survey, status: ir.Named) -> Iterator[Guess]:
    members = survey.members(status)
    success = next(each.name for each in members if each.value == 0)
    evidence = (
        f"{survey.returned[status.name]} of {len(survey.functions)} functions return "
        f"it, and 0 is {success}. The checked layer needs it."
    )
    yield Guess(TOP, evidence, {"status_type": status.name})
    enum = survey.resolved(status)
    names = list(survey.functions)
    describers = [e for e in names if declared_as(e, TEXT, [enum], survey)]
    # Of `GetErrorName` and `GetErrorString`, the second explains.
    for name in sorted(describers, key=lambda each: "name" in split(each))[:1]:
        yield Guess(STATUSES, "it turns a status into text.", {"describe": name})
    fillers = [e for e in names if declared_as(e, None, BUFFER, survey)]
    for name in [each for each in fillers if "error" in split(each)][:1]:
        evidence = "it fills a buffer, and is named for errors."
        yield Guess(STATUSES, evidence, {"last_error": name})
    failures = list({e.value: e.name for e in members if e.value}.values())
    if 1 < len(failures) <= MOST_CATEGORIES:
        evidence = "each gets an error class. Keep those that a program would catch."
        yield Guess(STATUSES, evidence, {"categories": failures})
    if len(failures) > 1 and (shared := first_words(map(split, failures))):
        evidence = f"the name of each failure starts with '{' '.join(shared)}'."
        yield Guess(CONVENTIONS, evidence, {"enumerator_prefix": len(shared)})
