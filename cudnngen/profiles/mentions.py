"""The names in an API that a profile mentions, and which of them the API lacks.

To have a new key checked, add it to `mentions`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cudnngen.ir import Api
from cudnngen.profiles.globs import matches
from cudnngen.profiles.profile import Profile

Kind = Literal["declaration", "function", "parameter", "type", "enumerator", "name"]


@dataclass(frozen=True)
class Mention:
    key: str  # Where it is written, such as `trace.hooks.after`.
    kind: Kind
    glob: str  # For a parameter, over `function.parameter`.

    def __str__(self) -> str:
        return f"{self.key}: '{self.glob}' matches no {self.kind}"

    def is_in(self, api: Api) -> bool:
        """What was skipped counts, because the header does have it."""
        unbound = (*api.excluded, *(each.name for each in api.skipped))
        owner = self.glob.partition(".")[0] if self.kind == "parameter" else self.glob
        return any(
            matches(name, [self.glob]) for name in names_of(api, self.kind)
        ) or any(matches(name, [owner]) for name in unbound)


def names_of(api: Api, kind: Kind) -> Iterable[str]:
    match kind:
        case "declaration":
            return api.by_name
        case "function":
            return (each.name for each in (*api.functions, *api.aliases))
        case "parameter":
            return (f"{f.name}.{p.name}" for f in api.functions for p in f.parameters)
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
    yield from listed("status_type", "type", profile.status_type)
    yield from listed("device_parameters", "parameter", *profile.device_parameters)
    yield from trace_mentions(profile)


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
    for each in profile.diff.replacements:
        yield from listed("diff.replacements", "name", *each.names, each.use)


def unmatched(mentioned: Iterable[Mention], apis: Sequence[Api]) -> list[Mention]:
    return [each for each in dict.fromkeys(mentioned) if not any(map(each.is_in, apis))]
