"""Windows under Wine and aarch64 Linux under qemu, with NVIDIA's own binaries.

Python and the Windows JDK come from conda-forge, the aarch64 JVM from Debian, and the
wheels from PyPI. They stay in cudnngen's cache.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from filelock import FileLock

from cudnngen.resources import cache_folder
from tests.support import ROOT, require, run
from tests.support.java import QUICK_JVM, joined
from tests.support.machines import Machine
from tests.support.rust import build_program

PYTHON = "3.11"  # The `platform` module of 3.12 aborts Wine 8.
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
WHEELS = [*PROJECT["optional-dependencies"]["cudnn"], *PROJECT["dependencies"]]
WHEELS += ["numpy", "pytest", "colorama"]  # pip sees no need for the last, on Linux.


class Emulated(Machine):
    is_emulated = True

    def __init__(self):
        self.home = cache_folder() / "platforms" / self.conda_platform
        self.environment = self.home / "wheels"

    def prepare(self):
        require(self.emulator, self.cc, self.cxx, "micromamba")
        self.home.mkdir(parents=True, exist_ok=True)
        with FileLock(self.home / "lock"):
            self.once("python", self.from_conda, f"python={PYTHON}", *self.also_conda)
            self.once("wheels", self.from_pypi, *WHEELS)

    def once(self, name, install, *packages):
        note, wanted = self.home / f"{name}.txt", "\n".join(packages)
        if not note.exists() or note.read_text() != wanted:
            shutil.rmtree(self.home / name, ignore_errors=True)
            install(self.home / name, packages)
            note.write_text(wanted)

    def from_conda(self, folder, packages):
        where = ("-p", folder, "--platform", self.conda_platform, "-c", "conda-forge")
        run("micromamba", "create", "-y", *where, *packages)

    def from_pypi(self, _, packages):
        options = ["--only-binary=:all:", "--no-compile", "--python-version", PYTHON]
        options += [f"--platform={each}" for each in self.wheel_platforms]
        pip = (sys.executable, "-m", "pip", "install", "--target", self.site)
        run(*pip, *options, *packages)

    def build_rust(self, folder, source, *crates):
        key = self.rust_target.upper().replace("-", "_")
        env = {f"CARGO_TARGET_{key}_LINKER": self.cc}
        return build_program(folder, source, *crates, env=env, target=self.rust_target)

    def jni(self, program, project):
        """Cross-compiles what the pom builds for the machine that Maven runs on."""
        with FileLock(self.home / "lock"):
            self.install_java()
        folder = project.with_name(f"{project.name}-{self.name}")
        classpath = joined([project / "target" / "classes", *program.classpath[2:]])
        builder = ["java", *QUICK_JVM, "-cp", classpath]
        builder += ["org.bytedeco.javacpp.tools.Builder", "-cp", classpath]
        builder += ["-properties", self.javacpp_platform, "-d", folder]
        builder += [f"-Dplatform.compiler={self.cxx}"]
        include = project / "src" / "main" / "include"
        for flag in (f"-I{include}", "-O0", *self.jni_flags):
            builder += ["-Xcompiler", flag]
        (package,) = (project / "src" / "main" / "java" / "cudnngen").iterdir()
        classes = ("*", f"global.{package.name}", "loader.Native")
        with FileLock(f"{folder}.lock"):
            if not list(folder.glob("*jnijavacpp.[sd][ol]*")):
                run(*builder, *(f"cudnngen.{package.name}.{each}" for each in classes))
                run(*builder, "-o", "jnijavacpp", "org.bytedeco.javacpp.Pointer")
        return [f"-Djava.library.path={self.text(folder)}"]


class Wine(Emulated):
    name, is_windows = "wine", True
    emulator = "wine"
    cc, cxx = "x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-g++-posix"
    conda_platform, also_conda = "win-64", ()
    wheel_platforms = ("win_amd64",)
    rust_target = "x86_64-pc-windows-gnu"
    javacpp_platform = "windows-x86_64-mingw"

    def __init__(self):
        super().__init__()
        jvm = self.home / "jdk" / "Library" / "lib" / "jvm"
        self.python = self.home / "python" / "python.exe"
        self.java = jvm / "bin" / "java.exe"
        self.jni_flags = ["-include", jvm / "include/win32/jni_md.h", "-static"]

    @property
    def site(self):
        return self.environment / "Lib" / "site-packages"

    def prepare(self):
        """Without a server that stays, each program would wait for Wine to boot."""
        super().prepare()
        require("wineserver")
        (self.home / "wine").mkdir(exist_ok=True)
        _, own = self.launched([], {})
        for command in (["wineserver", "--persistent=300"], ["wine", "wineboot"]):
            subprocess.run(
                command, env=os.environ | own, stdout=DEVNULL, stderr=DEVNULL
            )

    def build_rust(self, folder, source, *crates):
        program = super().build_rust(folder, source, *crates)
        library = program.with_name("bcryptprimitives.dll")
        run(self.cc, "-shared", "-o", library, Path(__file__).with_name("random.c"))
        return program

    def install_java(self):
        self.once("jdk", self.from_conda, "openjdk=17")

    def text(self, value):
        if isinstance(value, Path):
            return f"Z:{value}".replace("/", "\\")
        return super().text(value)

    def launched(self, command, variables):
        # Wine takes these two from variables of its own.
        for name in variables.keys() & {"PATH", "HOME"}:
            variables[f"WINE{name}"] = variables.pop(name)
        own = {"WINEPREFIX": str(self.home / "wine"), "WINEDEBUG": "-all"}
        # Wine 8's own C library lacks functions that NumPy calls. No debugger may wait.
        own["WINEDLLOVERRIDES"] = "ucrtbase=n,b;winedbg.exe=d"
        return [shutil.which("wine"), *command], variables | own


class Qemu(Emulated):
    name, is_windows = "qemu", False
    emulator = "qemu-aarch64"
    cc, cxx = "aarch64-linux-gnu-gcc", "aarch64-linux-gnu-g++"
    conda_platform, also_conda = "linux-aarch64", ("libstdcxx",)
    wheel_platforms = tuple(f"manylinux{e}_aarch64" for e in ("_2_28", "_2_27", "2014"))
    rust_target = "aarch64-unknown-linux-gnu"
    javacpp_platform = "linux-arm64"
    jni_flags = ()

    def __init__(self):
        super().__init__()
        self.python = self.home / "python" / "bin" / f"python{PYTHON}"
        self.python_script = self.python.with_name("emulated-python")
        self.java = self.home / "jdk/usr/lib/jvm/java-17-openjdk-arm64/bin/java"

    @property
    def site(self):
        return self.environment / "lib" / f"python{PYTHON}" / "site-packages"

    def prepare(self):
        """The kernel cannot start this Python, so `sys.executable` is a script."""
        super().prepare()
        command, _ = self.launched([str(self.python)], {})
        with FileLock(self.home / "lock"):
            self.python_script.write_text(
                f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
            )
            self.python_script.chmod(0o755)

    def install_java(self):
        self.once("jdk", self.from_debian, "openjdk-17-jre-headless")

    def from_debian(self, folder, packages):
        """With a state of its own, so that apt changes nothing on this machine."""
        require("apt-get", "dpkg-deb")
        with TemporaryDirectory() as state:
            Path(state, "lists", "partial").mkdir(parents=True)
            settings = ["APT::Architecture=arm64", "APT::Architectures=arm64"]
            settings += [f"Dir::State={state}", f"Dir::Cache={state}"]
            apt = ["apt-get", *(word for each in settings for word in ("-o", each))]
            run(*apt, "update")
            run(*apt, "download", *packages, cwd=state)
            for file in Path(state).glob("*.deb"):
                run("dpkg-deb", "--extract", file, folder)

    def launched(self, command, variables):
        zlib = self.home / "python" / "lib"  # The cross-compiler's libraries lack it.
        folders = [*filter(None, [variables.get("LD_LIBRARY_PATH")]), zlib]
        emulator = [shutil.which(self.emulator), "-L", "/usr/aarch64-linux-gnu"]
        return [*emulator, *command], variables | {
            "LD_LIBRARY_PATH": self.text(folders),
            "PYTHONEXECUTABLE": str(self.python_script),
        }
