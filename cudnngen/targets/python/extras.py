"""The extras of a published package, each of which installs a wheel of the library."""

from cudnngen.profiles.sections import Span
from cudnngen.targets.bindings import Bindings


def extras(bindings: Bindings) -> dict[str, str]:
    """By the last word of the wheel's name, a requirement that the loader accepts."""
    api, profile = bindings.api, bindings.profile
    if bindings.publish is None or api.language == "c++":
        return {}
    spans = profile.releases.spans if profile.releases else {}
    major = bindings.library.major
    allowed = "" if major is None else f">={bindings.library.version},<{major + 1}"
    return {
        wheel.rpartition("-")[2]: wheel + allowed
        for wheel in profile.wheels
        if not api.version or serves(spans.get(wheel, Span()), api.version)
    }


def serves(span: Span, version: tuple[int, ...]) -> bool:
    """Whether the wheel has this release, or a later one of the same major version."""
    first, last = numbers(span.first), numbers(span.last)
    return first[:1] <= version[:1] and version[: len(last)] <= last


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part)
