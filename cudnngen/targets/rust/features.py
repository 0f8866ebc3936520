"""The Cargo features of `--since`: one for each later minor release."""

from cudnngen.profiles.history import Version
from cudnngen.targets.bindings import Bindings


def feature_name(version: Version) -> str:
    return f"v{version[0]}_{version[1]}"


def minor_of(feature: str) -> int:
    return int(feature.rpartition("_")[2])


def all_features(bindings: Bindings) -> list[str]:
    """Oldest first."""
    if not bindings.since:
        return []
    major, newest = bindings.api.version[:2]
    later = range(bindings.since[1] + 1, newest + 1)
    return [feature_name((major, minor)) for minor in later]


def features_by_name(bindings: Bindings) -> dict[str, str]:
    """For each name that the oldest release lacks, or defines otherwise."""
    if not (oldest := bindings.since):
        return {}
    return {
        name: feature_name(gap.end)
        for name in bindings.availability.arrivals
        for gap in bindings.availability.gaps_of(name)
        if gap.start <= oldest and oldest[:2] < gap.end[:2]
    }
