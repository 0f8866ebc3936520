"""The names in an API that a profile mentions, and which of them the API lacks.

To have a new key checked, add it to `mentions`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from cudnngen.ir import Api
from cudnngen.profiles.globs import matches
from cudnngen.profiles.profile import Profile
from cudnngen.profiles.roles_format1 import own_rules
from cudnngen.profiles.roles_section import RolesSection

Kind = Literal["declaration", "function", "parameter", "type", "enumerator", "name"]


@dataclass(frozen=True)
class Mention:
    key: str  # Where it is written, such as `trace.hooks.after`.
    kind: Kind
    glob: str  # For a parameter, over `function.parameter`.
    alternatives: tuple[str, ...] = ()  # It is enough that one of these matches.

    def __str__(self) -> str:
        return f"{self.key}: '{self.glob}' matches no {self.kind}"

    def is_in(self, api: Api) -> bool:
        """What was skipped counts, because the header does have it."""
        unbound = (*api.excluded, *(each.name for each in api.skipped))
        owner = self.glob.partition(".")[0] if self.kind == "parameter" else self.glob
        return any(
            matches(name, [self.glob, *self.alternatives])
            for name in names_of(api, self.kind)
        ) or any(matches(name, [owner]) for name in unbound)


def names_of(api: Api, kind: Kind) -> Iterable[str]:
    match kind:
        case "declaration":
            return api.by_name
        case "function":
            return (each.name for each in (*api.functions, *api.aliases))
        case "parameter":
            owners = api.parameter_lists.items()
            return (f"{owner}.{each.name}" for owner, taken in owners for each in taken)
        case "type":
            return (each.name for each in api.types)
        case "enumerator":
            return (each.name for each in api.enumerators)
        case "name":
            return api.names


def listed(key: str, kind: Kind, *globs: str | None) -> list[Mention]:
    return [Mention(key, kind, glob) for glob in globs if glob]


def mentions(profile: Profile) -> Iterator[Mention]:
    yield from listed("skip", "declaration", *profile.skip)
    yield from listed("version_function", "function", profile.version_function)
    for major, late in profile.late.items():
        yield from listed(f"late.{major}.not_for", "function", *late.not_for)
        if needs := late.needs:
            key = f"late.{major}.needs"
            yield from listed(
                f"{key}.version_function", "function", needs.version_function
            )
            for globs in needs.required.values():
                yield from listed(f"{key}.required", "name", *globs)
    yield from listed("status_type", "type", profile.status_type)
    yield from listed("device_parameters", "parameter", *profile.device_parameters)
    yield from trace_mentions(profile)
    if graph := profile.graph:
        patterns = (graph.kind_names, graph.attribute_names, graph.tag_names)
        yield from listed("graph", "enumerator", *patterns)
        if plans := graph.plans:
            notes = (*plans.heuristics, plans.nondeterministic, plans.unsupported)
            calls = (plans.finalize, plans.execute, plans.get_stream, plans.set_stream)
            types = plans.data_types.values()
            yield from listed("graph.plans", "enumerator", *notes, *types)
            yield from listed("graph.plans", "function", *calls)
    if profile.roles:
        yield from roles_mentions(profile.roles, profile.format)


def roles_mentions(roles: RolesSection, format_: int) -> Iterator[Mention]:
    statuses, attributes = roles.statuses, roles.attributes
    questions = (
        q for each in roles.descriptors.values() for q in (each.data_type, each.bytes)
    )
    nulled = (
        f"{each.function}.{name}" for each in roles.variants for name in each.null
    )
    yield from listed("roles.context", "type", roles.context)
    yield from listed("roles.stream", "parameter", roles.stream)
    yield from listed("roles.indirect", "function", *roles.indirect)
    yield from listed("roles.double_types", "enumerator", *roles.double_types)
    yield from listed("roles.statuses", "enumerator", *statuses.categories)
    yield from listed(
        "roles.statuses", "function", statuses.describe, statuses.last_error
    )
    yield from listed("roles.threads", "type", *roles.threads)
    yield from listed("roles.descriptors", "type", *roles.descriptors)
    asked = (*questions, *(each.ask for each in roles.pointer_modes.values()))
    outputs = (each for each in asked if each not in roles.questions)
    yield from listed("roles.descriptors", "parameter", *outputs)
    yield from listed("roles.handles", "type", *roles.handles, *roles.parts)
    for question in roles.questions.values():
        yield from listed("roles.questions", "parameter", question.output)
        yield from listed("roles.questions", "name", question.key, question.type)
    for typedef, mode in roles.pointer_modes.items():
        yield from listed(
            "roles.pointer_modes", "name", typedef, mode.host, mode.device
        )
    if buffer := roles.buffer:
        yield from listed("roles.buffer", "function", buffer.allocate, buffer.free)
        for copy in filter(None, (buffer.upload, buffer.download)):
            yield from listed("roles.buffer", "name", copy.function, copy.kind)
    yield from listed("roles.data_types", "enumerator", *roles.data_types)
    yield from listed("roles.raw_only", "function", *roles.raw_only)
    yield from listed("roles.hazards", "function", *roles.hazards)
    if roles.review:
        yield from listed("roles.review", "function", *roles.review.safe)
    yield from listed("roles.variants", "parameter", *nulled)
    yield from listed("roles.topics", "function", *chain(*roles.topics.values()))
    if attributes:
        yield from listed(
            "roles.attributes", "function", attributes.setter, attributes.getter
        )
        yield from listed(
            "roles.attributes.tags", "name", *chain(*attributes.tags.items())
        )
        named = (*chain(*attributes.required.items()), *attributes.uncounted)
        starts = (f"{start}*" for start in attributes.kinds)
        endings = (f"*{ending}" for ending in chain(*attributes.kinds.values()))
        yield from listed("roles.attributes", "enumerator", *named, *starts, *endings)
    if format_ > 1:
        types = (*roles.conventions.addresses, *roles.conventions.streams)
        yield from listed("roles.conventions", "type", *types)
    for rule in own_rules(roles, format_):
        yield from listed("roles", "name", *rule.functions)
        for name in rule.names:
            first, *others = (
                f"{function}.{name}" for function in rule.functions or ["*"]
            )
            yield Mention("roles", "parameter", first, tuple(others))


def trace_mentions(profile: Profile) -> Iterator[Mention]:
    trace, backend = profile.trace, profile.trace.backend
    yield from listed("trace.missing_status", "name", trace.missing_status)
    yield from listed("trace.stand_in", "type", trace.stand_in)
    yield from listed("trace.hooks.after", "function", *trace.hooks.after)
    yield from listed("trace.like", "function", *trace.like, *trace.like.values())
    yield from listed("trace.descriptors", "type", *trace.descriptors)
    for typedef, descriptor in trace.descriptors.items():
        yield from listed(
            f"trace.descriptors.{typedef}.needs", "name", *descriptor.needs
        )
    yield from listed("trace.backend.executors", "function", *backend.executors)
    yield from listed("trace.backend.operations", "enumerator", backend.operations)
    yield from listed("trace.backend.workspace_size", "name", backend.workspace_size)
    for meaning, globs in backend.attributes.items():
        yield from listed(f"trace.backend.attributes.{meaning}", "enumerator", *globs)


def diff_mentions(profile: Profile) -> Iterator[Mention]:
    """Only a diff can check these, because each may be in just one of its two sides."""
    yield from listed("diff.versions", "name", *profile.diff.versions)
    yield from listed("diff.guards", "name", *profile.diff.guards)
    yield from listed("diff.status_category", "name", profile.diff.status_category)
    for each in profile.diff.replacements:
        yield from listed("diff.replacements", "name", *each.names, each.use)
    for each in profile.diff.families:
        yield from listed("diff.families", "name", *each.names, each.use)


def unmatched(mentioned: Iterable[Mention], apis: Sequence[Api]) -> list[Mention]:
    return [each for each in dict.fromkeys(mentioned) if not any(map(each.is_in, apis))]
