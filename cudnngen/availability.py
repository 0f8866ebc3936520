"""Which releases have each name of an API, by its profile's history."""

from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.ir.api import with_dependents
from cudnngen.profiles import Profile
from cudnngen.profiles.history import Delta, Meaning, Version, read_history

Dated = TypeVar("Dated", bound=ir.Item)


class Gap(NamedTuple):
    """Releases that lack a name, or in which it means something else."""

    name: str
    start: Version
    end: Version  # The first release after them.
    # How a call passes an enumerator. The enum is "" if no value is to be refused.
    enum: str = ""
    value: int = 0


def spelled(version: Version) -> str:
    """9.10.0 is the whole of 9.10."""
    return ".".join(map(str, version if any(version[2:]) else version[:2]))


class Availability:
    """It is empty for a library, or a major version, that has no history."""

    def __init__(self, api: ir.Api, profile: Profile) -> None:
        self.api, self.title = api, profile.title or api.name
        self.deltas: list[Delta] = []
        if profile.history and len(api.version) == 3:
            history = read_history(profile.file(profile.history))
            self.deltas = history.leading_to(api.version)
            if self.deltas and self.deltas[-1].numbers != api.version:
                self.deltas.append(history.delta_of(api))

    @cached_property
    def timelines(self) -> dict[str, list[tuple[Version, Meaning | None]]]:
        """For each name, what it means from which release on. None is absence."""
        found: dict[str, list[tuple[Version, Meaning | None]]] = {}
        for delta in self.deltas:
            # A minor release is recorded by its first patch that has a wheel.
            is_first = not any(
                e.numbers[:2] == delta.numbers[:2] and e.numbers < delta.numbers
                for e in self.deltas
            )
            version = (*delta.numbers[:2], 0) if is_first else delta.numbers
            news = {**delta.added, **delta.changed, **dict.fromkeys(delta.removed)}
            for name, meaning in news.items():
                found.setdefault(name, []).append((version, meaning))
        return found

    @cached_property
    def arrivals(self) -> dict[str, Version]:
        names = self.api.names
        return {n: line[0][0] for n, line in self.timelines.items() if n in names}

    def own_differences(self, name: str) -> list[tuple[Version, Version]]:
        line = self.timelines.get(name, [])
        pairs = pairwise(line)
        return [(start, end) for (start, was), (end, _) in pairs if was != line[-1][1]]

    @cached_property
    def changed_types(self) -> dict[str, Container[str]]:
        """For each type that has changed: it, and all that are declared with it."""
        return {
            each.name: with_dependents(self.api.declarations, {each.name: ""})
            for each in self.api.types
            if self.own_differences(each.name)
        }

    def differences(self, name: str) -> list[Gap]:
        """Where, after its arrival, a name or a type of it is not as in this API."""
        causes = [each for each, users in self.changed_types.items() if name in users]
        found = {
            span for each in (name, *causes) for span in self.own_differences(each)
        }
        arrival, gaps = self.timelines[name][0][0], list[Gap]()
        for start, end in sorted(found):
            if gaps and start <= gaps[-1].end:
                gaps[-1] = gaps[-1]._replace(end=max(end, gaps[-1].end))
            elif end > arrival:
                gaps.append(Gap(name, max(start, arrival), end))
        return gaps

    def gaps_of(self, name: str) -> list[Gap]:
        if name not in self.arrivals:
            return []
        gaps, arrival = self.differences(name), self.arrivals[name]
        if name in self.deltas[0].added:
            return gaps
        end = gaps.pop(0).end if gaps and gaps[0].start == arrival else arrival
        return [Gap(name, (arrival[0], 0, 0), end), *gaps]

    @cached_property
    def gaps(self) -> list[Gap]:
        """Those of functions and enumerators, which the loaders know."""
        found = [gap for each in self.api.functions for gap in self.gaps_of(each.name)]
        for enum in self.api.enums:
            members = [(each, self.gaps_of(each.name)) for each in enum.enumerators]
            # A new name for an old value does not make the value new.
            oldest: dict[int, str] = {}
            for each, _ in sorted(members, key=lambda e: [gap.end for gap in e[1]]):
                oldest.setdefault(each.value, each.name)
            for each, gaps in members:
                owner = enum.name if oldest[each.value] == each.name else ""
                found += [gap._replace(enum=owner, value=each.value) for gap in gaps]
        return found

    @cached_property
    def least_new_values(self) -> dict[str, int]:
        """By enum. Every release has the values below."""
        found: dict[str, int] = {}
        for gap in self.gaps:
            if gap.enum:
                found[gap.enum] = min(gap.value, found.get(gap.enum, gap.value))
        return found

    def documented(self) -> ir.Api:
        """The API, with the release of each name in its `Doc`."""

        def dated(item: Dated) -> Dated:
            if isinstance(item, ir.Enum):
                item = item.replace(enumerators=tuple(map(dated, item.enumerators)))
            if item.name not in self.arrivals:
                return item
            since = f"{self.title} {spelled(self.arrivals[item.name])}"
            if gaps := self.differences(item.name):
                since += f", but it differs {spans(gaps)}"
            return item.replace(doc=(item.doc or ir.Doc()).replace(since=since))

        if not self.deltas:
            return self.api
        return replace(self.api, declarations=tuple(map(dated, self.api.declarations)))

    def oldest(self, since: str) -> Version:
        """The release that `--since` names."""
        if not self.deltas:
            version = ".".join(map(str, self.api.version))
            raise InputError(
                f"--since needs a history of releases, and there is none for "
                f"{self.title} {version}".rstrip(),
                "a profile's `history` names one; see docs/releases.md",
            )
        first, last = self.deltas[0].numbers[:2], self.api.version[:2]
        for minor in range(first[1], last[1] + 1):
            name = spelled((last[0], minor))
            if since.lstrip("vV") in (name, f"{name}.0"):
                return (last[0], minor, 0)
        hint = f"give a minor release from {spelled(first)} to {spelled(last)}"
        raise InputError(f"these bindings cannot serve releases since {since!r}", hint)

    def notes(self, oldest: Version) -> Iterator[str]:
        """What is not simply an addition, from one release to this API's."""
        for name, line in self.timelines.items():
            last, meaning = line[-1]
            if meaning is None and last > oldest:
                yield f"{name} is not bound: {self.title} {spelled(last)} removed it"
            elif gaps := [e for e in self.differences(name) if e.end > oldest]:
                yield f"{name} differs {spans(gaps)}"
        for before, after in pairwise(each.numbers for each in self.deltas):
            if after[1] > before[1] + 1 and after > oldest:
                yield (
                    f"no release between {spelled(before[:2])} and "
                    f"{spelled(after[:2])} is recorded, so their names count as "
                    f"{spelled(after[:2])}'s"
                )


def spans(gaps: list[Gap]) -> str:
    return " and ".join(f"from {spelled(e.start)} until {spelled(e.end)}" for e in gaps)
