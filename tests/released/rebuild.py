"""Rebuilds the fixtures: python -m tests.released.rebuild CHECKOUT

CHECKOUT holds the released commit, installed in its own .venv.
"""

import io
import lzma
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.released import recording, surfaces
from tests.released.readers.rust import probes
from tests.released.readings import ARCHIVE, READINGS, Workspace
from tests.released.surfaces import BINDINGS, HERE, LANGUAGES
from tests.support.rust import cargo


def java_facts(bindings, project):
    classpath = surfaces.java_classpath(bindings, project)
    return surfaces.java_facts(bindings, project, classpath)


def rust_facts(bindings, project):
    settings = {"CARGO_TARGET_DIR": project / "target", "DOCS_RS": "1"}
    for name, crate in surfaces.rust_crates(bindings, project).items():
        if "raw" in bindings.layers or crate != project:
            cargo("doc", "--no-deps", cwd=crate, env=settings)
            yield from probes(project / "target" / "doc" / name)


def save(surface, rows):
    """A line holds an item, the label of its bindings, and its facts."""
    items = surfaces.by_item({((item, label), fact) for label, item, fact in rows})
    text = "".join("\t".join([*key, *facts]) + "\n" for key, facts in items.items())
    packed = lzma.compress(text.encode(), preset=9 | lzma.PRESET_EXTREME)
    (HERE / f"{surface}.tsv.xz").write_bytes(packed)


def rebuild_commands(python):
    save("commands", [("cudnngen", *each) for each in surfaces.command_facts(python)])


def rebuild_language(language, checkout, python, scratch):
    read = {"python": surfaces.python_facts, "java": java_facts, "rust": rust_facts}
    rows = []
    for label, bindings in BINDINGS.items():
        project = bindings.generate(
            checkout, python, language, scratch / f"{label}-{language}"
        )
        rows += [(label, *each) for each in read[language](bindings, project)]
    save(language, rows)


def rebuild_archive(checkout, python, scratch):
    folder = scratch / "written"
    recording.record(checkout, python, scratch, folder)
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for path in sorted(each for each in folder.rglob("*") if each.is_file()):
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())
            member.size = path.stat().st_size
            archive.addfile(member, io.BytesIO(path.read_bytes()))


def rebuild_readings(python, scratch):
    rows = []
    for label, read in READINGS.items():
        work = Workspace.unpack(python, scratch / f"reading-{label}")
        rows += [(label, *each) for each in read(work)]
    save("files", rows)
    save("roles", [("roles", *e) for e in surfaces.role_facts(python, work.folder)])


if __name__ == "__main__":
    checkout = Path(sys.argv[1]).absolute()
    python = checkout / ".venv" / "bin" / "python"
    with TemporaryDirectory() as scratch:
        rebuild_commands(python)
        rebuild_archive(checkout, python, Path(scratch))
        rebuild_readings(python, Path(scratch))
        for language in LANGUAGES:
            rebuild_language(language, checkout, python, Path(scratch))
