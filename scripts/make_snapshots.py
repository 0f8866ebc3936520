"""Remake headers/snapshots/ from NVIDIA's headers, without their comments.

Run it with no argument to remake every snapshot, or with versions to add releases.
"""

import sys

from cudnngen.ir import snapshot
from cudnngen.output import commit
from cudnngen.sources import Source, load
from cudnngen.sources.libraries import Library
from cudnngen.sources.shipped import shipped_snapshot, shipped_versions

# Fixed, so that every machine writes the same files.
TRIPLE = "x86_64-unknown-linux-gnu"


def snapshot_text(version: str) -> str:
    return snapshot.dumps(load(Source(cudnn=version, triple=TRIPLE), docs=False).api)


def main(wanted: list[str]) -> None:
    cudnn = Library.named("cudnn")
    versions = [cudnn.find(each)[0] for each in wanted] or shipped_versions()
    commit({shipped_snapshot(each): snapshot_text(each) for each in versions})


if __name__ == "__main__":
    main(sys.argv[1:])
