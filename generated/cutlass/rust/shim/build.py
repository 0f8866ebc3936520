"""Builds the shim into a library: python3 build.py LIBRARY WORK_FOLDER

LIBRARY is shared, unless it ends in .a; then the flags to link it with are printed.
Cargo, Maven and pip all run this. It reads these variables:

CUTLASS_NVCC         nvcc, or "none" to build the host functors alone
CUTLASS_NVCC_ARCHS   the GPUs to build for, such as "80,90"; by default this machine's
CUTLASS_KERNELS      the kernels to build for the GPU, such as "plus_*,gemm_f16"
CUTLASS_PATH         a CUTLASS checkout, to use instead of the wheel
CUTLASS_BUILD_CACHE  a folder to keep objects and headers in, instead of WORK_FOLDER
CUTLASS_BUILD_JOBS   how many compilers to run at once
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import toolchain
from toolchain import BuildError

HERE = Path(__file__).resolve().parent
COMMON_FLAGS = ("-std=c++17", "-O2", "-DNDEBUG")
# CUTLASS reads one type through a pointer to another.
HOST_FLAGS = ("-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing")
FALLBACK_ARCHITECTURE = 80
NO_NVCC = (
    "this library was built without nvcc, so it has no GPU code; put nvcc on the path "
    "or in CUDA_HOME, or pip install nvidia-cuda-nvcc, and build again"
)


@dataclass(frozen=True)
class Unit:
    """A file of GPU code."""

    file: str
    kernels: list[str]
    architecture: int = 0  # The oldest that it runs on.
    exact: bool = False  # It runs on no later one.

    def architectures(self, asked: list[int], local: list[int]) -> list[int]:
        def suits(each: int) -> bool:
            return (
                each == self.architecture if self.exact else each >= self.architecture
            )

        if asked or local:
            return list(filter(suits, asked or local))
        return [max(self.architecture, FALLBACK_ARCHITECTURE)]

    def code_flags(self, architectures: list[int]) -> list[str]:
        names = [f"{each}a" if self.exact else str(each) for each in architectures]
        flags = [f"-gencode=arch=compute_{each},code=sm_{each}" for each in names]
        # PTX lets the driver compile it for a GPU that is newer still.
        ptx = f"-gencode=arch=compute_{names[-1]},code=compute_{names[-1]}"
        return flags if self.exact else [*flags, ptx]


def listed(variable: str) -> list[str]:
    return [word for word in re.split(r"[,; ]", os.environ.get(variable, "")) if word]


def asked_architectures() -> list[int]:
    found = set()
    for word in listed("CUTLASS_NVCC_ARCHS"):
        match = re.fullmatch(r"(?:sm_)?(\d+)\.?(\d)[af]?", word)
        if not match:
            raise BuildError(f"CUTLASS_NVCC_ARCHS holds {word!r}; write it as 80,90")
        found.add(int(match[1] + match[2]))
    return sorted(found)


def unselected(units: list[Unit]) -> list[str]:
    globs = listed("CUTLASS_KERNELS") or ["*"]
    names = [name for unit in units for name in unit.kernels if name[0] != "_"]
    for glob in globs:
        if not any(fnmatchcase(name, glob) for name in names):
            known = ", ".join(names)
            raise BuildError(
                f"CUTLASS_KERNELS holds {glob!r}, which is none of {known}"
            )
    return [name for name in names if not any(fnmatchcase(name, g) for g in globs)]


def run(command: list[str]) -> str:
    result = subprocess.run(
        command, cwd=HERE, capture_output=True, text=True, errors="replace"
    )
    if result.returncode:
        raise BuildError(f"{shlex.join(command)}\n{result.stdout}{result.stderr}")
    return result.stdout


def fingerprint(folders: list[Path]) -> str:
    """Changes when a header does."""
    digest = hashlib.sha256()
    own = {*HERE.glob("*.h"), *HERE.glob("support/*.h"), *HERE.glob("include/**/*")}
    for path in sorted(filter(Path.is_file, own)):
        digest.update(os.fsencode(path.relative_to(HERE)) + path.read_bytes())
    for folder in folders:
        for path in sorted(folder.rglob("*.*")):
            digest.update(os.fsencode(f"{path} {path.lstat().st_mtime_ns}"))
    return digest.hexdigest()


class Build:
    def __init__(self, cache: Path) -> None:
        manifest = json.loads((HERE / "build.json").read_bytes())
        self.cache = cache
        self.units = {each["file"]: Unit(**each) for each in manifest["device"]}
        self.nvcc = toolchain.find_nvcc()
        self.cxx = toolchain.host_compiler()
        self.reasons: dict[str, str] = {}  # Why a kernel is left out, as C++.
        device_flags = self.plan()
        folders = toolchain.cutlass_folders(manifest["cutlass_wheel"], cache)
        wheels = manifest["cuda_wheels"]
        folders += toolchain.cuda_folders(self.nvcc, self.cxx[-1], wheels, cache)
        common = [*COMMON_FLAGS, *(f"-D{each}" for each in manifest["define"])]
        common += [f"-I{each}" for each in (*manifest["include"], *folders)]
        self.commands = {
            file: [*self.nvcc_command(), *common, *flags]
            for file, flags in device_flags.items()
        }
        for file in manifest["host"]:
            self.commands[file] = [*self.cxx, *common, *HOST_FLAGS]
        self.commands["layout.cpp"].append("-fno-access-control")
        compilers = [self.cxx, *([self.nvcc_command()] if self.nvcc else [])]
        versions = [run([*each, "--version"]) for each in compilers]
        self.state = fingerprint(folders), versions

    def nvcc_command(self) -> list[str]:
        for_host = f"-Xcompiler={','.join(HOST_FLAGS)}"
        return [str(self.nvcc), "-ccbin", self.cxx[-1], for_host]

    def leave_out(self, kernels: list[str], status: str, why: str) -> None:
        for name in kernels:
            self.reasons.setdefault(
                name, f"cutlass::Status::{status}, {json.dumps(why)}"
            )

    def plan(self) -> dict[str, list[str]]:
        """The flags of each file of GPU code that is to be compiled."""
        units = list(self.units.values())
        asked, skipped = asked_architectures(), unselected(units)
        if not self.nvcc:
            print(f"warning: {NO_NVCC}", file=sys.stderr)
            for unit in units:
                self.leave_out(unit.kernels, "kErrorNotSupported", NO_NVCC)
            return {}
        why = "CUTLASS_KERNELS left this kernel out of the build"
        self.leave_out(skipped, "kErrorNotSupported", why)
        local = [] if asked else toolchain.local_architectures()
        flags = {}
        for unit in units:
            architectures = unit.architectures(asked, local)
            if not architectures:
                built = ", ".join(f"sm_{each}" for each in asked or local)
                why = f"it needs sm_{unit.architecture}, and the build was for {built}"
                why += "; CUTLASS_NVCC_ARCHS chooses the architectures"
                self.leave_out(unit.kernels, "kErrorArchMismatch", why)
            elif set(unit.kernels) - set(self.reasons):
                code = unit.code_flags(architectures)
                flags[unit.file] = ["--expt-relaxed-constexpr", *code]
        return flags

    def object_file(self, file: str) -> Path:
        """Compiles the file, unless an earlier build did so in the same way."""
        unit = self.units.get(file)
        reasons = "".join(
            f"#define WHY_NO_{name} {reason}\n"
            for name, reason in self.reasons.items()
            if file == "absent.cpp" or (unit and name in unit.kernels)
        )
        command = self.commands[file]
        inputs = (self.state, command, (HERE / file).read_bytes(), reasons)
        key = hashlib.sha256(repr(inputs).encode()).hexdigest()[:20]
        target = self.cache / f"{Path(file).stem}-{key}.o"
        if not target.exists():
            sys.stderr.write(f"compiling {file}\n")  # In one piece, among threads.
            with tempfile.TemporaryDirectory(dir=self.cache) as scratch:
                header, partial = Path(scratch, "reasons.h"), Path(scratch, target.name)
                header.write_text(reasons, "utf-8")
                run([*command, "-include", str(header), "-c", file, "-o", str(partial)])
                partial.replace(target)
        return target

    def objects(self) -> list[str]:
        jobs = os.environ.get("CUTLASS_BUILD_JOBS") or str(toolchain.processors())
        if not jobs.isdecimal() or int(jobs) == 0:
            raise BuildError(f"CUTLASS_BUILD_JOBS is {jobs!r}, which is not a count")
        with ThreadPoolExecutor(int(jobs)) as pool:
            return [str(each) for each in pool.map(self.object_file, self.commands)]

    def cuda_runtime(self) -> list[str]:
        """CUDA's runtime is linked in and hidden, so no other copy clashes with it."""
        if not self.nvcc:
            return []
        folders = toolchain.nvcc_folders(self.nvcc, self.cxx[-1], "LIBRARIES")
        folders.append(self.nvcc.parents[1] / "lib")
        search = [f"-L{each}" for each in folders if each.is_dir()]
        return [*search, "-lcudart_static", "-lrt", "-lpthread", "-ldl"]

    def link(self, library: Path) -> None:
        objects = self.objects()
        library.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
            partial = Path(scratch, library.name)
            if library.suffix == ".a":
                run([os.environ.get("AR") or "ar", "rcs", str(partial), *objects])
                print(*self.cuda_runtime(), "-lstdc++", sep="\n")
            else:
                command = [*self.cxx, "-shared", "-o", str(partial), *objects]
                command += ["-Wl,--exclude-libs,ALL", "-Wl,--no-undefined"]
                run([*command, *self.cuda_runtime()])
            partial.replace(library)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    library = Path(sys.argv[1]).absolute()
    cache = Path(os.environ.get("CUTLASS_BUILD_CACHE") or sys.argv[2]).absolute()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        Build(cache).link(library)
    except (BuildError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
