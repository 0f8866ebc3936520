"""Generates a package's bindings, and says what became of each of its functions."""

import re
from typing import NamedTuple

from cudnngen.generation import Job, plan
from cudnngen.sources import Source
from cudnngen.targets import LANGUAGES
from tests.corpus.installed import include_folders, main_header


class Coverage(NamedTuple):
    bound: set[str]
    reported: set[str]  # As skipped, by name.
    lost: set[str]


def source_of(package):
    return Source(
        header=main_header(package),
        include_dir=include_folders(package),
        define=package.define,
        name=package.name,
        lib=package.lib,
    )


def planned(package, folder):
    """The result for each language, from one parse. Nothing is written."""
    source = source_of(package)
    jobs = [Job(target=each, output=folder / each, source=source) for each in LANGUAGES]
    return dict(zip(LANGUAGES, plan(jobs), strict=True))


def coverage(functions, result):
    api = result.loaded.api
    left_out = {each.name for each in result.skipped[len(api.skipped) :]}
    written = set(re.findall(r"\w+", "\n".join(result.output.files.values())))
    bound = functions & written & {each.name for each in api.functions} - left_out
    reported = functions & {each.name for each in result.skipped} - bound
    return Coverage(bound, reported, functions - bound - reported)
