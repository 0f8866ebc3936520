"""What would cover a raw-only function. Each line is tried before it is suggested."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from cudnngen import ir
from cudnngen.drafting.choices import Choice, Question, question_for
from cudnngen.drafting.toml_text import LIFETIMES, PARAMETERS
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.roles_section import ParameterRule, RolesSection
from cudnngen.roles.calls import call_of, check_wrappable
from cudnngen.roles.library_facts import Library, Unsure
from cudnngen.schema import convert

Answer: TypeAlias = tuple[Question, Choice]


class Trial(Library):
    """The library, as if some more rules stood at the end of its profile."""

    added: Sequence[ParameterRule] = ()

    def rules_for(self, function: str, parameter: str) -> Iterator[ParameterRule]:
        yield from super().rules_for(function, parameter)
        for rule in self.added:
            if parameter in rule.names and matches(function, rule.functions):
                yield rule


class Remedy(NamedTuple):
    """One answer to each question covers the function, unless there is an obstacle."""

    questions: Sequence[Question] = ()
    obstacle: Unsure | None = None


class Remedies:
    def __init__(self, api: ir.Api, profile: Profile, section: RolesSection) -> None:
        self.section = section
        self.libraries: dict[str, Trial] = {}  # By the conventions that are added.
        self.api, self.profile = api, profile

    def of(self, function: ir.Function) -> Remedy:
        answers: list[Answer] = []
        while doubt := self.doubt(function, answers):
            question = question_for(doubt, function, self.library(answers))
            tried = ((question, each) for each in question.choices)
            answer = next((e for e in tried if self.helps(function, answers, e)), None)
            if answer is None:
                return Remedy(obstacle=doubt)
            answers.append(answer)
        places = range(len(answers))
        return Remedy([self.narrowed(function, answers, each) for each in places])

    def helps(
        self, function: ir.Function, answers: Sequence[Answer], answer: Answer
    ) -> bool:
        """Whether the doubt gives way to none, or to one about something else."""
        if answer in answers:
            return False
        before, after = (self.doubt(function, e) for e in (answers, [*answers, answer]))
        assert before
        if after is None or after.parameter != before.parameter:
            return True
        return answer[1].table == LIFETIMES and after.cause != "lifetime"

    def narrowed(
        self, function: ir.Function, answers: Sequence[Answer], place: int
    ) -> Question:
        """One of the questions, with only the choices that do cover the function."""
        before, (question, _), after = (
            answers[:place],
            answers[place],
            answers[place + 1 :],
        )
        covering = (
            each
            for each in question.choices
            if not self.doubt(function, [*before, (question, each), *after])
        )
        return question._replace(choices=tuple(covering))

    def doubt(self, function: ir.Function, answers: Sequence[Answer]) -> Unsure | None:
        library = self.library(answers)
        try:
            check_wrappable(function, library)
            if all(each.destroy is not function for each in library.handles.values()):
                call_of(function, library)
        except Unsure as doubt:
            return doubt
        return None

    def library(self, answers: Sequence[Answer]) -> Trial:
        general = [choice for _, choice in answers if choice.table != PARAMETERS]
        if (key := repr(general)) not in self.libraries:
            section = self.section
            for choice in general:
                section = with_convention(section, choice)
            self.libraries[key] = Trial(self.api, self.profile, section)
        library = self.libraries[key]
        library.added = [rule_of(*e) for e in answers if e[1].table == PARAMETERS]
        return library


def with_convention(section: RolesSection, choice: Choice) -> RolesSection:
    changes = choice.values
    if choice.table == LIFETIMES:
        changes = {"lifetimes": {**section.conventions.lifetimes, **changes}}
    return replace(section, conventions=replace(section.conventions, **changes))


def rule_of(question: Question, choice: Choice) -> ParameterRule:
    place = {"functions": question.owner, "names": question.parameter}
    return convert({**place, **choice.values}, ParameterRule)
