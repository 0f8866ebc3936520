"""Add releases of cuDNN to its history: `python scripts/add_release.py 9.30.0`.

Name the first patch of each minor release. A later patch belongs there only if it
changes the API. To put one between two others, this reads those after it again.
"""

import sys

from msgspec.structs import replace

from cudnngen.output import commit
from cudnngen.profiles import profile_named
from cudnngen.profiles.history import History, read_history
from cudnngen.sources import Source, load
from cudnngen.sources.releases import numbers

# Fixed, so that every machine writes the same file.
TRIPLE = "x86_64-unknown-linux-gnu"


def with_releases(history: History, versions: list[str]) -> History:
    first = min(numbers(each)[:3] for each in versions)
    kept = tuple(each for each in history.releases if each.numbers < first)
    again = [each.version for each in history.releases if each.numbers >= first]
    history = replace(history, releases=kept)
    for version in sorted([*versions, *again], key=numbers):
        api = load(Source(cudnn=version, triple=TRIPLE), docs=False).api
        if all(each.numbers != api.version for each in history.releases):
            releases = (*history.releases, history.delta_of(api))
            history = replace(history, releases=releases)
    return history


def main(versions: list[str]) -> None:
    profile = profile_named("cudnn")
    assert profile.history
    path = profile.file(profile.history)
    commit({path: with_releases(read_history(path), versions).dumps()})


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
