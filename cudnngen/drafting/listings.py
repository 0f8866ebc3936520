"""What a profile leaves raw-only, and what it makes safe."""

from collections.abc import Iterator, Mapping

from cudnngen.drafting.choices import Question
from cudnngen.drafting.remedies import Remedies, Remedy
from cudnngen.drafting.toml_text import (
    PARAMETERS,
    assignments,
    explanation,
    switched_off,
)
from cudnngen.errors import InputError
from cudnngen.ir import Api, Function
from cudnngen.ir.c_syntax import declare
from cudnngen.plans import CheckedApi, checked_api
from cudnngen.plans.notes import duties
from cudnngen.profiles import Profile
from cudnngen.roles import RawOnly
from cudnngen.roles.library_facts import Cause
from cudnngen.tomlfile import read_toml

NO_LINE = "No line can cover it"
OBSTACLES: Mapping[Cause, str] = {
    "variadic": f"{NO_LINE}.",
    "result": f"{NO_LINE}: only a status, or a number without outputs, is returned.",
    "callback": f"{NO_LINE}: a callback must return nothing, and take plain data.",
    "destroys": f"{NO_LINE} while the profile gives it the verb destroy.",
    "listed": "The profile says so in raw_only. Remove that line to see what it needs.",
    "element": "It needs a data_type, and that enum's members in [roles.data_types].",
    "misfit": "No added line was found. Correct what the profile says, if it is wrong.",
}
NO_ROLE = "No line was found: none of the usual roles fits that parameter's type."
NOT_REVIEWED = "  // Unsafe until review.safe lists it."
DESTRUCTOR = "  // When one is dropped."


def checked_layer(api: Api, profile: Profile) -> CheckedApi:
    if checked := checked_api(api, profile):
        return checked
    hint = "give a --profile that has [roles], and a status_type that is an enum"
    raise InputError(f"{api.name} has no checked layer", hint)


def prototype(function: Function) -> str:
    text = declare(function.signature, function.name)
    return text.removesuffix(")") + ", ...)" if function.variadic else text


def safe_listing(api: Api, profile: Profile) -> str:
    """The C declaration of each function that its roles let safe Rust reach."""
    checked, remarks = checked_layer(api, profile), {}
    for call in checked.calls:
        names = {each.name: each.name.snake for each in call.arguments}
        if not duties(call._replace(is_reviewed=True), names, checked):
            remarks[call.function] = "" if call.is_reviewed else NOT_REVIEWED
    destructors = [each.destroy for each in checked.roles.handles.values()]
    destructors.append(checked.roles.buffer.free if checked.roles.buffer else None)
    remarks |= dict.fromkeys(filter(None, destructors), DESTRUCTOR)
    return "".join(f"{prototype(each)};{remarks[each]}\n" for each in remarks)


def raw_only_listing(api: Api, profile: Profile) -> str:
    """TOML that can be appended to the profile, where it changes nothing yet."""
    raw_only = checked_layer(api, profile).roles.raw_only
    assert profile.path and profile.roles
    if profile.format == 1:
        hint = "docs/roles.md says how to move to format 2"
        raise InputError(f"{profile.path}: the lines would not fit format 1", hint)
    summary = f"{len(raw_only)} of {len(api.functions)} functions are raw-only."
    own_file = read_toml(profile.path)["roles"]
    within = "roles." if isinstance(own_file, str) else ""
    if raw_only:
        summary += " For each parameter, uncomment the one choice that is true."
        summary += f" The lines are for {profile.file(own_file)}." if within else ""
    remedies = Remedies(api, profile, profile.roles)
    blocks = [
        explanation(summary),
        *(entry(each, remedies.of(each.function), within) for each in raw_only),
    ]
    return "".join("\n" + "\n".join(each) + "\n" for each in blocks)


def entry(raw_only: RawOnly, remedy: Remedy, within: str) -> Iterator[str]:
    yield from explanation(prototype(raw_only.function))
    yield from explanation(f"Raw-only: {raw_only.reason}.")
    if obstacle := remedy.obstacle:
        if str(obstacle) != raw_only.reason:
            yield from explanation(f"Also: {obstacle}.")
        yield from explanation(OBSTACLES.get(obstacle.cause, NO_ROLE))
    for question in remedy.questions:
        yield from lines_of(question, within)


def lines_of(question: Question, within: str) -> Iterator[str]:
    """`within` starts the name of each table, and is left out in a file of roles."""
    subject = question.parameter or "the result"
    for meaning, values, table, _ in question.choices:
        if table != PARAMETERS:
            place = table.removeprefix(within)
            yield from explanation(f"If {subject} is {meaning}, add to [{place}]:")
            yield from switched_off(assignments(values))
    rules = [each for each in question.choices if each.table == PARAMETERS]
    if rules:
        yield f"[[{PARAMETERS.removeprefix(within)}]]"
        yield from assignments({"functions": question.owner, "names": subject})
    for meaning, values, _, _ in rules:
        yield from explanation(f"If it is {meaning}:")
        yield from switched_off(assignments(values))
