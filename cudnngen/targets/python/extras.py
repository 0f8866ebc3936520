"""The extras of a published package, each of which installs a wheel of the library."""

from cudnngen.profiles.sections import Span
from cudnngen.targets.bindings import Bindings


def extras(bindings: Bindings) -> dict[str, str]:
    """By the extra's name, a requirement for a wheel that the loader accepts."""
    api, profile, releases = bindings.api, bindings.profile, bindings.profile.releases
    if bindings.publish is None or api.language == "c++":
        return {}
    if releases and releases.headers_only:
        return {}
    stated = releases.spans if releases else {}
    spans = {wheel: stated.get(wheel, Span()) for wheel in profile.wheels}
    major, oldest = bindings.library.major, bindings.since or api.version
    least = ".".join(map(str, oldest))
    allowed = "" if major is None else f">={least},<{major + 1}"
    return {
        span.extra or wheel.rpartition("-")[2]: wheel + allowed
        for wheel, span in spans.items()
        if not oldest or serves(span, oldest)
    }


def serves(span: Span, version: tuple[int, ...]) -> bool:
    """Whether the wheel has this release, or a later one of the same major version."""
    first, last = numbers(span.first), numbers(span.last)
    return first[:1] <= version[:1] and version[: len(last)] <= last


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part)
