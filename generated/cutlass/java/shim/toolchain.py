"""Finds the compilers, and the headers of CUTLASS and of CUDA."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

CUTLASS_IN_WHEEL = "cutlass_library/source"
CUTLASS_FOLDERS = ("include", "tools/library/include", "tools/util/include")
CUDA_IN_WHEEL = "nvidia/cu13"


class BuildError(Exception):
    """The message is all that the user needs to see."""


def site_folders() -> Iterator[Path]:
    # Not `sys.path` alone: pip hides the environment's packages from a build.
    yield Path(sysconfig.get_paths()["purelib"])
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if prefix := os.environ.get(variable):
            yield from sorted(Path(prefix).glob("lib/python3*/site-packages"))
    yield from (Path(entry) for entry in sys.path if entry)


def cuda_homes() -> Iterator[Path]:
    for variable in ("CUDA_HOME", "CUDA_PATH"):
        if home := os.environ.get(variable):
            yield Path(home)


def find_nvcc() -> Path | None:
    chosen = os.environ.get("CUTLASS_NVCC")
    if chosen == "none":
        return None
    if found := shutil.which(chosen or "nvcc"):
        return Path(found).resolve()
    if chosen:
        raise BuildError(f"CUTLASS_NVCC is {chosen}, which is not a program")
    wheels = (site / CUDA_IN_WHEEL for site in site_folders())
    homes = (*cuda_homes(), *wheels, Path("/usr/local/cuda"))
    return next(filter(Path.is_file, (home / "bin" / "nvcc" for home in homes)), None)


def host_compiler() -> list[str]:
    command = shlex.split(os.environ.get("CXX") or "c++")
    if not shutil.which(command[0]):
        raise BuildError(f"{command[0]} is not installed: install g++, or set CXX")
    return command


def processors() -> int:
    """A container may let this process use only some of the cores."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def local_architectures() -> list[int]:
    """The architectures of this machine's GPUs."""
    command = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    try:
        listing = subprocess.run(command, capture_output=True, text=True, check=True)
        return sorted({int(cap.replace(".", "")) for cap in listing.stdout.split()})
    except (OSError, ValueError, subprocess.CalledProcessError):
        return []


def wheel_folder(requirement: str, cache: Path) -> Path:
    """Where `name==version` is installed; else a copy that pip downloads."""
    name, version = requirement.replace("-", "_").split("==")
    for site in site_folders():
        if (site / f"{name}-{version}.dist-info").is_dir():
            return site
    folder = cache / f"{name}-{version}"
    if not folder.is_dir():
        download(requirement, folder)
    return folder


def download(requirement: str, folder: Path) -> None:
    print(f"downloading {requirement}, for its headers", file=sys.stderr, flush=True)
    # With these, which an isolated build sets, Python would not find its own pip.
    hiding = ("PYTHONPATH", "PYTHONNOUSERSITE")
    environment = {key: text for key, text in os.environ.items() if key not in hiding}
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        command += ["--disable-pip-version-check", "--only-binary=:all:"]
        command += ["--dest", scratch, requirement]
        if subprocess.run(command, env=environment, stdout=sys.stderr).returncode:
            raise BuildError(
                f"pip could not download {requirement}; without a network, set "
                "CUTLASS_PATH to a CUTLASS checkout and CUDA_HOME to a CUDA toolkit"
            )
        unpacked = Path(scratch, "unpacked")
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            wheel.extractall(
                unpacked, (n for n in wheel.namelist() if "/include/" in n)
            )
        try:
            unpacked.rename(folder)
        except OSError:
            if not folder.is_dir():  # Otherwise another build was first.
                raise


def cutlass_folders(wheel: str | None, cache: Path) -> list[Path]:
    if chosen := os.environ.get("CUTLASS_PATH"):
        root = Path(chosen).absolute()
        if not (root / "include" / "cutlass" / "cutlass.h").is_file():
            raise BuildError(f"CUTLASS_PATH is {chosen}, which is no CUTLASS checkout")
    elif wheel:
        root = wheel_folder(wheel, cache) / CUTLASS_IN_WHEEL
    else:
        raise BuildError(
            "these bindings come from a CUTLASS checkout: set CUTLASS_PATH"
        )
    return [root / each for each in CUTLASS_FOLDERS]


def nvcc_folders(nvcc: Path, compiler: str, kind: str) -> list[Path]:
    """Ask nvcc for its INCLUDES or LIBRARIES, whose place varies."""
    command = [str(nvcc), "-ccbin", compiler, "--dryrun", "-E", "-x", "cu", os.devnull]
    settings = subprocess.run(command, capture_output=True, text=True).stderr
    return [
        Path(word.removeprefix("-I").removeprefix("-L")).resolve()
        for line in settings.splitlines()
        if line.startswith((f"#$ {kind}=", f"#$ SYSTEM_{kind}="))
        for word in shlex.split(line.partition("=")[2])
        if word != "-isystem"
    ]


def cuda_folders(
    nvcc: Path | None, compiler: str, wheels: list[str], cache: Path
) -> list[Path]:
    """nvcc's own; else a toolkit's; else those of the pinned wheels."""
    found = nvcc_folders(nvcc, compiler, "INCLUDES") if nvcc else []
    if nvcc and nvcc.parents[1].match(CUDA_IN_WHEEL):
        # nvcc's wheel does not bring this one with it.
        has_cccl = (nvcc.parents[1] / "include" / "cccl").is_dir()
        wheels = [] if has_cccl else [each for each in wheels if "cccl" in each]
    elif nvcc:
        return found
    else:
        for home in cuda_homes():
            if (home / "include" / "cuda_runtime.h").is_file():
                return [home / "include", home / "include" / "cccl"]
    for wheel in wheels:
        folder = wheel_folder(wheel, cache) / CUDA_IN_WHEEL / "include"
        found += [folder, folder / "cccl"]
    return list(dict.fromkeys(found))
