"""Matching names against the globs of a profile."""

import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cache


def matches(name: str, globs: Iterable[str]) -> bool:
    return bool(pattern_of(tuple(globs)).match(name))


@cache
def pattern_of(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, globs)) or "(?!)")
