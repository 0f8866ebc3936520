"""The pass itself."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from cudnngen.ir import Api
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.roles_format1 import own_rules
from cudnngen.roles.buffers import find_buffer
from cudnngen.roles.calls import call_of, check_wrappable
from cudnngen.roles.enums import find_attributes, find_data_types, find_statuses
from cudnngen.roles.lengths import Asked, AskedOfLibrary, Query
from cudnngen.roles.library_facts import Library, Unsure
from cudnngen.roles.model import Call, RawOnly, Roles
from cudnngen.roles.names import Name, distinct
from cudnngen.roles.parameters import Argument, Memory, Null, Object, Out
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
    buffer = find_buffer(library)
    wrapped = {each.destroy.name for each in library.handles.values() if each.destroy}
    if buffer:
        wrapped.add(buffer.free.name)
    if attributes:
        wrapped |= {attributes.setter.name, attributes.getter.name}
    calls, raw_only = [], []
    for function in api.functions:
        try:
            check_wrappable(function, library)
            if function.name not in wrapped:
                calls.append(call_of(function, library))
        except Unsure as unsure:
            raw_only.append(RawOnly(function, str(unsure)))
    every = [*calls, *variants_of(calls, library), *device_variants(calls, library)]
    names = distinct(each.name for each in every)
    every = [e._replace(name=name) for e, name in zip(every, names, strict=True)]
    doubles = (each for each in api.enumerators if each.name in section.double_types)
    return Roles(
        calls={each.function.name: each for each in every[: len(calls)]},
        variants=tuple(every[len(calls) :]),
        handles=library.handles,
        statuses=statuses,
        queries=tuple(dict.fromkeys(queries_of(every))),
        data_types=tuple(find_data_types(library)),
        double_types=tuple(doubles),
        attributes=attributes,
        buffer=buffer,
        raw_only=tuple(raw_only),
        namer=library.namer,
    )


def variants_of(calls: Iterable[Call], library: Library) -> Iterator[Call]:
    """A variant leaves out single outputs, and inputs that may be null."""
    by_name = {each.function.name: each for each in calls}
    for variant in library.section.variants:
        if call := by_name.get(variant.function):
            arguments = tuple(nulled(each, variant.null) for each in call.arguments)
            name = Name((*call.name.words, *library.namer.split(variant.suffix).words))
            if arguments != call.arguments:
                yield call._replace(name=name, arguments=arguments, note=variant.note)


def device_variants(calls: Iterable[Call], library: Library) -> Iterator[Call]:
    """A call for the host's pointer mode, again for the device's."""
    for call in calls:
        if call.mode:
            twin = call_of(call.function, library, on_device=True)
            if twin.mode != call.mode:
                yield twin._replace(name=Name((*call.name.words, "on", "device")))


def nulled(argument: Argument, names: Container[str]) -> Argument:
    parameter, _, role = argument
    is_optional = (
        isinstance(role, Object | Memory) and role.nullable and not role.kept_by
    )
    if parameter.name in names and (is_optional or isinstance(role, Out)):
        return argument._replace(role=Null(parameter.type))
    if isinstance(role, Memory) and role.descriptor in names:
        undescribed = replace(role, descriptor=None, extent=None, data_type=None)
        return argument._replace(role=undescribed)
    return argument


def queries_of(calls: Iterable[Call]) -> Iterator[Query]:
    for call in calls:
        for argument in call.arguments:
            parts = vars(argument.role).values()
            yield from (e.query for e in parts if isinstance(e, Asked | AskedOfLibrary))
        if call.mode:
            yield call.mode.asked.query


def misfits(api: Api, profile: Profile) -> Iterator[str]:
    """What the profile names, and which has the wrong type for its purpose."""
    if profile.roles is None:
        return
    library = Library(api, profile, profile.roles)
    statuses, rules = find_statuses(library), profile.roles.statuses
    if statuses is None:
        yield "roles: a checked layer needs a status_type that is an enum with a 0"
        return
    if rules.describe in library.functions and not statuses.describe:
        yield f"roles: {rules.describe} must take a status and return a const char *"
    if rules.last_error in library.functions and not statuses.last_error:
        yield f"roles: {rules.last_error} must take a char * and a size_t"
    if profile.roles.buffer and not find_buffer(library):
        yield "roles: the functions of [buffer] do not have the types that it needs"
    for rule in own_rules(profile.roles, profile.format):
        owners = (each for each in api.parameter_lists if matches(each, rule.functions))
        reached = [each for owner in owners for each in api.parameter_lists[owner]]
        for glob in rule.names:
            found = [each for each in reached if matches(each.name, [glob])]
            role = rule.role
            if (
                found
                and role
                and not rule.handle
                and not any(can_be(role, e, library) for e in found)
            ):
                yield f"roles: the type of '{glob}' cannot have the role {rule.role}"
