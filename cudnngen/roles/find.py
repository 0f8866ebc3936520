"""The pass itself."""

from collections.abc import Iterable, Iterator

from cudnngen.ir import Api, Pointer
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.roles_format1 import own_rules
from cudnngen.roles.calls import call_of
from cudnngen.roles.enums import find_attributes, find_data_types, find_statuses
from cudnngen.roles.lengths import Asked, Query
from cudnngen.roles.library_facts import Library, Unsure
from cudnngen.roles.model import Call, RawOnly, Roles
from cudnngen.roles.names import Name, distinct
from cudnngen.roles.parameters import Null, Out
from cudnngen.roles.signature import can_be


def find_roles(api: Api, profile: Profile) -> Roles | None:
    """None for a library whose profile has no roles, which gets no checked layer."""
    profile.require("roles")
    section = profile.roles
    if section is None:
        return None
    library = Library(api, profile, section)
    statuses = find_statuses(library)
    if statuses is None:
        return None
    attributes = find_attributes(library)
    wrapped = {each.destroy.name for each in library.handles.values()}
    if attributes:
        wrapped |= {attributes.setter.name, attributes.getter.name}
    calls, raw_only = [], []
    for function in api.functions:
        if reason := section.raw_only.get(function.name):
            raw_only.append(RawOnly(function, reason))
        elif function.name not in wrapped:
            try:
                calls.append(call_of(function, library))
            except Unsure as unsure:
                raw_only.append(RawOnly(function, str(unsure)))
    every = [*calls, *variants_of(calls, library)]
    names = distinct(each.name for each in every)
    every = [e._replace(name=name) for e, name in zip(every, names, strict=True)]
    return Roles(
        calls={each.function.name: each for each in every[: len(calls)]},
        variants=tuple(every[len(calls) :]),
        handles=library.handles,
        statuses=statuses,
        queries=tuple(dict.fromkeys(queries_of(calls))),
        data_types=tuple(find_data_types(library)),
        double_types=tuple(
            e for e in api.enumerators if e.name in section.double_types
        ),
        attributes=attributes,
        raw_only=tuple(raw_only),
        namer=library.namer,
    )


def variants_of(calls: Iterable[Call], library: Library) -> Iterator[Call]:
    """A variant leaves out single outputs, which no other role depends on."""
    by_name = {each.function.name: each for each in calls}
    for variant in library.section.variants:
        if call := by_name.get(variant.function):
            arguments = tuple(
                (
                    each._replace(role=Null(Pointer(each.role.type)))
                    if each.parameter.name in variant.null
                    and isinstance(each.role, Out)
                    else each
                )
                for each in call.arguments
            )
            name = Name((*call.name.words, *library.namer.split(variant.suffix).words))
            if arguments != call.arguments:
                yield call._replace(name=name, arguments=arguments, note=variant.note)


def queries_of(calls: Iterable[Call]) -> Iterator[Query]:
    for call in calls:
        for argument in call.arguments:
            parts = vars(argument.role).values()
            yield from (each.query for each in parts if isinstance(each, Asked))


def misfits(api: Api, profile: Profile) -> Iterator[str]:
    """The rules whose role fits none of the parameters that they name."""
    if profile.roles is None:
        return
    library = Library(api, profile, profile.roles)
    for rule in own_rules(profile.roles, profile.format):
        owners = (each for each in api.parameter_lists if matches(each, rule.functions))
        reached = [each for owner in owners for each in api.parameter_lists[owner]]
        for glob in rule.names:
            found = [each for each in reached if matches(each.name, [glob])]
            if (
                found
                and rule.role
                and not any(can_be(rule.role, e, library) for e in found)
            ):
                yield f"roles: the type of '{glob}' cannot have the role {rule.role}"
