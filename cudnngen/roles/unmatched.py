"""Names in a profile's roles that the API lacks, which are likely slips."""

from collections.abc import Iterable, Iterator

from cudnngen.ir import Api
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.roles_format1 import assumed_in_format1
from cudnngen.profiles.roles_section import ParameterRule
from cudnngen.roles.library_facts import Library, parameter_lists
from cudnngen.roles.signature import can_be


def unmatched_in_roles(api: Api, profile: Profile) -> Iterator[str]:
    """One message for each."""
    section = profile.roles
    if section is None:
        return
    library = Library(api, profile, section)
    statuses, attributes = section.statuses, section.attributes
    questions = [
        q for e in section.descriptors.values() for q in (e.data_type, e.bytes)
    ]
    declarations: dict[str, Iterable[str | None]] = {
        "context": [section.context],
        "stream": [section.stream],
        "indirect": section.indirect,
        "double_types": section.double_types,
        "statuses": [*statuses.categories, statuses.describe, statuses.last_error],
        "threads": section.threads,
        "descriptors": [*section.descriptors, *questions],
        "data_types": section.data_types,
        "raw_only": section.raw_only,
        "hazards": section.hazards,
        "variants": [
            f"{e.function}.{name}" for e in section.variants for name in e.null
        ],
        "topics": [glob for globs in section.topics.values() for glob in globs],
        "conventions": [*section.conventions.addresses, *section.conventions.numbers],
    }
    if attributes:
        pairs = (*attributes.tags.items(), *attributes.required.items())
        declarations["attributes"] = [
            *(attributes.setter, attributes.getter, *attributes.uncounted),
            *(name for pair in pairs for name in pair),
            *(f"{start}*" for start in attributes.kinds),
            *(f"*{end}" for endings in attributes.kinds.values() for end in endings),
        ]
    if profile.format == 1:  # Its conventions are not the user's own words.
        del declarations["conventions"]
    places = [
        f"{owner}.{e.name}" for owner, taken in parameter_lists(api) for e in taken
    ]
    for key, globs in declarations.items():
        for glob in filter(None, globs):
            if not any(
                matches(e, [glob]) for e in (places if "." in glob else api.names)
            ):
                yield f"roles.{key}: {glob} matches nothing"
    for rule in section.parameters:
        if profile.format > 1 or rule not in assumed_in_format1().parameters:
            yield from unmatched_in_rule(rule, library)


def unmatched_in_rule(rule: ParameterRule, library: Library) -> Iterator[str]:
    lists = list(parameter_lists(library.api))
    for glob in rule.functions:
        if not any(matches(owner, [glob]) for owner, _ in lists):
            yield f"roles: {glob} matches no function"
    reached = [
        e for owner, taken in lists if matches(owner, rule.functions) for e in taken
    ]
    for glob in rule.names if reached else ():
        found = [each for each in reached if matches(each.name, [glob])]
        place = f"{glob} of {', '.join(rule.functions)}"
        if not found:
            yield f"roles: {place} matches no parameter"
        elif rule.role and not any(can_be(rule.role, each, library) for each in found):
            yield f"roles: {place} is of a type that cannot have the role {rule.role}"
