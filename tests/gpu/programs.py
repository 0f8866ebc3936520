"""Compiling a suite's Rust and Java programs, with cuDNN and the driver at hand."""

import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.gpu.bundle import CUDNN, DRIVER
from tests.support import ROOT, java, rust

SCRATCH = TemporaryDirectory(prefix="cudnngen-gpu-")
PROJECTS = Path(SCRATCH.name)


@cache
def crates():
    """The cuDNN project's root, and the driver's."""
    return (
        rust.generate_crate(PROJECTS / "rust-cudnn", *CUDNN),
        rust.generate_crate(PROJECTS / "rust-driver", *DRIVER),
    )


@cache
def jars():
    cudnn = java.build(PROJECTS / "java-cudnn", *CUDNN)
    return tuple(
        dict.fromkeys([*cudnn, *java.build(PROJECTS / "java-driver", *DRIVER)])
    )


def add_rust(folder, source, *dependencies):
    """Leaves an executable named as the source file is."""
    project = PROJECTS / f"{folder.name}-{source.stem}"
    program = rust.build_program(project, source, *(dependencies or crates()))
    shutil.copy(program, folder / source.stem)


def add_rust_examples(folder, examples, sources):
    """Examples as they stand, and more programs among them, as text by name."""
    project = shutil.copytree(
        ROOT / "examples" / "rust",
        PROJECTS / f"{folder.name}-examples",
        ignore=shutil.ignore_patterns("target", "Cargo.lock"),
    )
    manifest = (project / "Cargo.toml").read_text()
    manifest = manifest.replace("../../generated/rust", crates()[0].as_posix())
    (project / "Cargo.toml").write_text(manifest)
    for name, text in sources.items():
        (project / "src" / "bin" / f"{name}.rs").write_text(text)
    names = [*examples, *sources]
    wanted = (f"--bin={each}" for each in names)
    rust.cargo("build", *wanted, cwd=project)
    for name in names:
        shutil.copy(Path(rust.target_folder().name, "debug", name), folder)


def add_java(folder, *sources):
    """Leaves the classes and their jars in folder/java."""
    java.compile_program(folder / "java", jars(), *sources)
    for jar in jars():
        shutil.copy(jar, folder / "java")
