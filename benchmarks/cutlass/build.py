"""Build the programs that measure.py times, from generated/cutlass, into a folder.

Run it as `python benchmarks/cutlass/build.py DIR`. It needs cargo, mvn and nvcc.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib import import_module
from pathlib import Path

from cudnngen.resources import shipped
from cudnngen.sources.libraries import Library

HERE = Path(__file__).resolve().parent
GENERATED = HERE.parents[1] / "generated" / "cutlass"
SHIM = GENERATED / "python" / "shim"
GEMM = "gemm_f16_sm90"
FOR_HOPPER = {"CUTLASS_NVCC_ARCHS": "90", "CUTLASS_KERNELS": f"{GEMM},plus_f16x8"}
# These load the library that is built for Python.
HOST_ONLY = {"CUTLASS_NVCC": "none"}
MANIFEST = f"""
[package]
name = "timer"
edition = "2021"
[[bin]]
name = "timer"
path = '{HERE / "timer.rs"}'
[dependencies]
cutlass-sys = {{ path = '{GENERATED / "rust"}' }}
"""


def run(*command: str | Path, cwd: Path, env: dict[str, str] | None = None) -> None:
    subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), check=True)


def for_python(folder: Path, scratch: Path) -> None:
    package = folder / "cutlass_sys"
    shutil.copytree(GENERATED / "python" / package.name, package, dirs_exist_ok=True)
    command = (sys.executable, "-B", SHIM / "build.py", package / "libcutlass_shim.so")
    run(*command, scratch, cwd=scratch, env=FOR_HOPPER)
    shutil.copy(HERE / "measure.py", folder)


def for_cpp(folder: Path, scratch: Path) -> None:
    sys.path.append(str(SHIM))
    nvcc = import_module("toolchain").find_nvcc()
    kernels = (shipped("profiles") / "cutlass" / "kernels.toml").read_text("utf-8")
    type_ = tomllib.loads(kernels)["gemms"][GEMM]
    (scratch / "gemm_type.h").write_text(f"using Gemm = {type_};\n", "utf-8")
    _, root = Library.named("cutlass").find("4.2.0")
    flags = ["-std=c++17", "-O2", "-DNDEBUG", "--expt-relaxed-constexpr"]
    flags += ["-gencode=arch=compute_90a,code=sm_90a", "-I.", f"-I{root}/include"]
    flags += [f"-L{nvcc.parents[1]}/lib"]
    run(nvcc, *flags, HERE / "timer.cu", "-o", folder / "timer-cpp", cwd=scratch)


def for_rust(folder: Path, scratch: Path) -> None:
    (scratch / "Cargo.toml").write_text(MANIFEST, "utf-8")
    command = ("cargo", "build", "--quiet", "--release", "--target-dir", "target")
    run(*command, cwd=scratch, env=HOST_ONLY)
    shutil.copy(scratch / "target" / "release" / "timer", folder / "timer-rust")


def for_java(folder: Path, scratch: Path) -> None:
    project = shutil.copytree(GENERATED / "java", scratch / "java")
    goals = ("package", "dependency:copy-dependencies")
    jars = folder / "java"
    run(
        "mvn",
        "-B",
        "-q",
        *goals,
        f"-DoutputDirectory={jars}",
        cwd=project,
        env=HOST_ONLY,
    )
    for jar in (project / "target").glob("*.jar"):
        shutil.copy(jar, jars)
    run("javac", "-cp", "*", "-d", ".", HERE / "Timer.java", cwd=jars)


if __name__ == "__main__":
    (given,) = sys.argv[1:] or sys.exit(__doc__)
    Path(given).mkdir(parents=True, exist_ok=True)
    for part in (for_python, for_cpp, for_rust, for_java):
        with tempfile.TemporaryDirectory() as temporary:
            part(Path(given).resolve(), Path(temporary))
