"""Rebuilds the fixtures: python -m tests.released.rebuild CHECKOUT

CHECKOUT holds the released commit, installed in its own .venv.
"""

import lzma
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.released import surfaces
from tests.released.readers.rust import probes
from tests.released.surfaces import BINDINGS, HERE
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


if __name__ == "__main__":
    checkout = Path(sys.argv[1]).absolute()
    python = checkout / ".venv" / "bin" / "python"
    with TemporaryDirectory() as scratch:
        rebuild_commands(python)
        for language in ("python", "java", "rust"):
            rebuild_language(language, checkout, python, Path(scratch))
