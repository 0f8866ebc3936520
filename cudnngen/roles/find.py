"""The pass itself."""

from collections.abc import Iterable, Iterator

from cudnngen.ir import Api
from cudnngen.profiles import Profile
from cudnngen.roles.calls import call_of
from cudnngen.roles.enums import find_attributes, find_data_types, find_statuses
from cudnngen.roles.lengths import Asked, Query
from cudnngen.roles.library import Library, Unsure
from cudnngen.roles.model import Call, RawOnly, Roles
from cudnngen.roles.names import distinct


def find_roles(api: Api, profile: Profile) -> Roles | None:
    """None for a library whose profile has no roles, which gets no checked layer.

    Pass the API as it is bound, after a target has skipped what it must.
    """
    section = profile.section("roles")
    if not section.values:
        return None
    library = Library(api, profile, section)
    statuses = find_statuses(library)
    if statuses is None:
        return None
    attributes = find_attributes(library)
    wrapped = {each.destroy.name for each in library.handles.values()}
    if attributes:
        wrapped |= {attributes.setter.name, attributes.getter.name}
    excluded = section.table("raw_only")
    calls, raw_only = [], []
    for function in api.functions:
        if reason := excluded.text(function.name):
            raw_only.append(RawOnly(function, reason))
        elif function.name not in wrapped:
            try:
                calls.append(call_of(function, library))
            except Unsure as unsure:
                raw_only.append(RawOnly(function, str(unsure)))
    names = distinct(each.name for each in calls)
    data_types = tuple(find_data_types(library))
    doubles = section.texts("double_types")
    return Roles(
        calls={
            call.function.name: call._replace(name=name)
            for call, name in zip(calls, names, strict=True)
        },
        handles=library.handles,
        statuses=statuses,
        queries=tuple({each.name: each for each in queries_of(calls)}.values()),
        data_types=data_types,
        double_types=tuple(each for each in api.enumerators if each.name in doubles),
        attributes=attributes,
        raw_only=tuple(raw_only),
        namer=library.namer,
    )


def queries_of(calls: Iterable[Call]) -> Iterator[Query]:
    for call in calls:
        for argument in call.arguments:
            yield from (each.query for each in argument.role if isinstance(each, Asked))
