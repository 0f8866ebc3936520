"""CUTLASS_NVCC_ARCHS names the GPU to build for; CUTLASS_BUILD_CACHE saves minutes."""

import shutil
import sys
from pathlib import Path

from tests.gpu.programs import PROJECTS
from tests.support import ROOT, cudnngen, java, run, rust

JAVA = SLOW = True
NEEDS = ["numpy"]
HERE = Path(__file__).parent
EXAMPLES = ROOT / "examples" / "cutlass"
DEFAULT = ("--cutlass", "4.2.0", "--no-docs")
VARIANTS = (*DEFAULT, "--kernels", HERE / "variants.toml")
# Too new for any GPU that the Hopper kernel runs on.
FOR_ANOTHER_GPU = {"CUTLASS_NVCC_ARCHS": "120", "CUTLASS_KERNELS": "plus_f32,col*"}


def build(folder):
    add_package(folder, "cutlass", DEFAULT)
    add_package(folder, "variants", VARIANTS)
    add_package(folder, "elsewhere", VARIANTS, FOR_ANOTHER_GPU)
    shutil.copy(EXAMPLES / "gemm.py", folder)
    add_programs(folder, EXAMPLES / "gemm.rs", EXAMPLES / "Gemm.java")


def add_package(folder, name, source, env=None):
    project = PROJECTS / f"python-{name}"
    cudnngen("python", *source, "--name", name, "-o", project)
    package = shutil.copytree(
        project / f"{name}_sys", folder / f"{name}_sys", dirs_exist_ok=True
    )
    library = package / f"lib{name}_shim.so"
    run(sys.executable, project / "shim/build.py", library, PROJECTS / "shim", env=env)


def add_programs(folder, in_rust, in_java):
    """Without GPU code of their own: CUTLASS_LIBRARY gives them Python's."""
    crate = rust.generate_crate(PROJECTS / "rust-cutlass", *DEFAULT)
    host_only = {"CUTLASS_NVCC": "none"}
    project = PROJECTS / f"cutlass-{in_rust.stem}"
    program = rust.build_program(project, in_rust, crate, env=host_only, release=True)
    shutil.copy(program, folder / in_rust.stem)
    cudnngen("java", *DEFAULT, "-o", PROJECTS / "java-cutlass")
    jars = java.package(PROJECTS / "java-cutlass", "-O2", env=host_only)
    java.compile_program(folder / "java", jars, in_java)
    for jar in jars:
        shutil.copy(jar, folder / "java")
