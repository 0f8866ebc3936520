"""Compiling a suite's Rust and Java programs, with the bindings of `examples/`."""

import shutil
import tomllib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import ROOT, cudnngen, java, rust

SCRATCH = TemporaryDirectory(prefix="cudnngen-gpu-")
PROJECTS = Path(SCRATCH.name)


@cache
def examples():
    """A copy of that folder, after `cudnngen generate`. A bundle has no NVIDIA text."""
    built = shutil.ignore_patterns("generated", "target", "Cargo.lock")
    project = shutil.copytree(ROOT / "examples", PROJECTS / "examples", ignore=built)
    with (project / "cudnngen.toml").open("a") as settings:
        settings.write("no-docs = true\n")
    cudnngen("generate", cwd=project)
    return project


@cache
def jars():
    (table,) = tomllib.loads((examples() / "cudnngen.toml").read_text())["bindings"]
    names = (release.partition(":")[0] for release in table["releases"])
    projects = (examples() / "generated" / name / "java" for name in names)
    return tuple(dict.fromkeys(jar for each in projects for jar in java.package(each)))


def add_rust(folder, *names, **sources):
    """Leaves these examples as executables, and more programs, given as text."""
    project = examples() / "rust"
    for name, text in sources.items():
        (project / "src" / "bin" / f"{name}.rs").write_text(text)
    wanted = (f"--bin={each}" for each in (*names, *sources))
    rust.cargo("build", *wanted, cwd=project, env={"CARGO_PROFILE_DEV_STRIP": "true"})
    for name in (*names, *sources):
        shutil.copy(Path(rust.target_folder().name, "debug", name), folder)


def add_java(folder, *sources):
    """Leaves the examples' and these files' classes, for `harness.java_program`."""
    files = (*sources, *sorted(examples().glob("java/*.java")))
    java.compile_program(folder / "java", jars(), *files)
    (folder.parent / "jars").mkdir(exist_ok=True)
    for jar in jars():
        shutil.copy(jar, folder.parent / "jars")
