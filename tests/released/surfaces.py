"""The public surface of cudnngen and of its bindings, as (item, fact) pairs."""

import lzma
import shutil
import sys
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from tests.released.corrections import CORRECTIONS
from tests.support import require, run
from tests.support.java import QUICK_JVM, bytedeco_jar, maven

HERE = Path(__file__).parent
LANGUAGES = ("rust", "java", "python")
READERS, STORED = HERE / "readers", HERE / "stored"


@dataclass(frozen=True)
class Bindings:
    label: str
    name: str
    source: tuple  # Empty for those in generated/, which another test keeps current.
    layers: tuple[str, ...]  # Those that are held.

    def generate(self, checkout, python, language, folder):
        if not self.source:
            made = checkout / "generated" / self.name / language
            return shutil.copytree(
                made, folder, ignore=shutil.ignore_patterns("target")
            )
        options = (*self.source, "--no-docs", "-o", folder)
        run(python, "-m", "cudnngen", language, *options, cwd=folder.parent)
        return folder


ACME = ("--header", STORED / "acme.h", "--profile", STORED / "acme.toml")
BINDINGS = {
    each.label: each
    for each in (
        Bindings("cudnn-8.9.7", "cudnn", ("--cudnn", "8.9.7.29"), ("checked",)),
        Bindings("cudnn-9.19", "cudnn", ("--cudnn", "9.19.0.56"), ("raw", "checked")),
        Bindings("cudnn-9.29", "cudnn", ("--cudnn", "9.29.0.40"), ("checked",)),
        Bindings("cutlass", "cutlass", (), ("raw",)),  # Generating it is slow.
        Bindings("acme", "acme", ACME, ("raw", "checked")),
    )
}


def rows(text):
    return {tuple(line.split("\t")) for line in text.splitlines()}


def command_facts(python):
    return rows(run(python, READERS / "commands.py").stdout)


def role_facts(python, folder, *expressions):
    # With -P, this folder's modules do not hide others of the same name.
    return rows(run(python, "-P", READERS / "roles.py", folder, *expressions).stdout)


def python_facts(bindings, project):
    package = f"{bindings.name}_sys"
    modules = {"raw": package, "checked": f"{package}.checked"}
    wanted = [modules[layer] for layer in bindings.layers]
    return rows(run(sys.executable, READERS / "python.py", project, *wanted).stdout)


def java_classpath(bindings, project):
    """JavaCPP's parser writes the raw layer. Its JNI code is not needed here."""
    if "raw" not in bindings.layers:
        return project
    return bytedeco_jar(maven(project, "generate-sources"))


def java_facts(bindings, project, classpath):
    require("java")
    suffixes = {"raw": ("", ".global", ".loader", ".presets"), "checked": (".checked",)}
    root = f"cudnngen.{bindings.name}"
    packages = [root + each for layer in bindings.layers for each in suffixes[layer]]
    reader = ("java", *QUICK_JVM, READERS / "Surface.java")
    facts = rows(run(*reader, classpath, project, *packages).stdout)
    # The rest of these two packages is public only for JavaCPP's sake.
    return {
        (item, fact)
        for item, fact in facts
        if (".loader." not in item or ".LibraryException" in item)
        and not item.startswith(f"{root}.presets.{bindings.name}.")
    }


def rust_crates(bindings, project):
    """The folder of each crate, by the name that programs use."""
    crates = {f"{bindings.name}_sys": project}
    if "checked" in bindings.layers:
        crates[f"{bindings.name}_checked"] = project / "checked"
    return crates


def released(surface, label):
    """The facts that the release had, apart from those that were corrected since."""
    text = lzma.decompress((HERE / f"{surface}.tsv.xz").read_bytes()).decode()
    facts = {
        (item, fact)
        for item, owner, *held in rows(text)
        if owner == label
        for fact in held
        if not is_corrected(surface, label, item, fact)
    }
    assert facts, f"nothing is held for {surface} {label}"
    return facts


def is_corrected(surface, label, item, fact):
    return any(
        each.surface == surface
        and fnmatchcase(label, each.bindings)
        and fnmatchcase(item, each.item)
        and fnmatchcase(fact, each.fact)
        for each in CORRECTIONS
    )


def by_item(facts):
    grouped = defaultdict(list)
    for item, fact in sorted(facts):
        grouped[item].append(fact)
    return grouped


def breaks(old, new):
    """A sentence for each item that lost a fact. New facts are no break."""
    remaining, gained = by_item(new), by_item(new - old)
    return [
        (
            f"{item}: was {lost}, is {gained[item]}"
            if item in remaining
            else f"{item} is gone"
        )
        for item, lost in by_item(old - new).items()
    ]


def assert_none(broken):
    __tracebackhide__ = True
    if broken:
        lines = [f"{len(broken)} released items broke:", *broken[:40]]
        raise AssertionError("\n".join(lines))
