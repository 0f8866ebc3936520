"""Building generated Java bindings, and running programs against them."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from cudnngen.targets.java.maven import JAVACPP
from tests.support import PINNED, ROOT, cudnngen, require, run

PROGRAMS = ROOT / "tests" / "java" / "programs"
# Short runs spend most of their time in the optimising compiler and in GC threads.
QUICK_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


@dataclass(frozen=True)
class Program:
    main_class: str
    classpath: tuple[Path, ...]

    def run(self, *arguments, options=(), **keywords):
        """`options` are the JVM's; `keywords` are those of `tests.support.run`."""
        path = ("-cp", joined(self.classpath))
        command = ("java", *QUICK_JVM, "-ea", *options, *path, self.main_class)
        return run(*command, *arguments, **keywords)


def joined(classpath):
    return os.pathsep.join(map(str, classpath))


def maven(project, *arguments, env=None):
    """Run Maven, and give the folder of its local repository."""
    require("mvn", "javac", "cl" if os.name == "nt" else "g++")
    mvn = shutil.which("mvn")  # On Windows it is mvn.cmd.
    environment = {"MAVEN_OPTS": " ".join([os.getenv("MAVEN_OPTS", ""), *QUICK_JVM])}
    environment |= env or {}
    # Only the debug log says where that is, whatever the settings.
    result = run(mvn, "-B", "-X", *arguments, cwd=project, env=environment, status=None)
    errors = re.findall(r"^\[ERROR\].*", result.stdout, re.M)
    assert result.returncode == 0, "\n".join([*errors[:30], result.stderr[-6000:]])
    return Path(re.search("Using local repository at (.*)", result.stdout)[1])


def bytedeco_jar(repository, artifact="javacpp", version=JAVACPP):
    return repository / f"org/bytedeco/{artifact}/{version}/{artifact}-{version}.jar"


def package(project, optimization="-O0", env=None):
    """Run `mvn package`, and give the class path: the project's jar, then JavaCPP's."""
    repository = maven(
        project, "package", f"-Djni.optimization={optimization}", env=env
    )
    (jar,) = Path(project, "target").glob("*.jar")
    return jar, bytedeco_jar(repository)


def build(project, *arguments):
    """Run `cudnngen java ARGUMENTS -o project`, then `package`."""
    cudnngen("java", *arguments, "-o", project)
    return package(project)


def cudnn_bindings(tmp_path_factory, release=PINNED):
    """The project and class path for a release, built once for all of a test run."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    project = shared / f"java-{release}"
    note = shared / f"java-{release}.classpath"
    with FileLock(f"{project}.lock"):
        if not note.exists():
            note.write_text(joined(build(project, "--cudnn", release)))
    return project, tuple(map(Path, note.read_text().split(os.pathsep)))


def javac(*arguments, **keywords):
    require("javac")
    quick = (f"-J{option}" for option in QUICK_JVM)
    return run("javac", *quick, "-encoding", "UTF-8", *arguments, **keywords)


def compile_program(folder, classpath, source, *more_sources):
    """Compile Java files into `folder`. The first has `main`, and no package."""
    javac("-cp", joined(classpath), "-d", folder, source, *more_sources)
    return Program(Path(source).stem, (Path(folder), *classpath))


def run_checks(folder, classpath, source, **keywords):
    """Run a program that calls `Check.all`, and hold it to each check that it has."""
    result = compile_program(folder, classpath, source, PROGRAMS / "Check.java").run(
        **keywords
    )
    return hold_to_checks(source, result)


def hold_to_checks(source, result):
    outcomes = dict(re.findall(r"^check (\w+): (.*)", result.stdout, re.M))
    written = re.findall(r"public static void (\w+)\(\)", Path(source).read_text())
    assert outcomes == dict.fromkeys(written, "ok"), result.stderr
    return result


def reflect(folder, classpath, global_class, *classes):
    """What Java sees: constants and methods by name, and the classes that exist."""
    program = compile_program(folder, classpath, PROGRAMS / "Reflect.java")
    no_libraries = ["-Dorg.bytedeco.javacpp.loadLibraries=false"]
    lines = program.run(global_class, *classes, options=no_libraries).stdout
    seen = {"constant": {}, "method": {}, "class": {}, "deprecated": {}}
    for line in lines.splitlines():
        kind, name, *details = line.split("\t")
        seen[kind].setdefault(name, []).append(details)
    return seen


def javadoc(project, classpath, folder):
    """Build the pages of a packaged project, with every warning about markup fatal."""
    require("javadoc")
    roots = ("src/main/java", "target/generated-sources/javacpp")
    sources = [file for root in roots for file in (project / root).rglob("*.java")]
    quick = (f"-J{option}" for option in QUICK_JVM)
    checks = ["-Xdoclint:all,-missing", "-Werror", "-quiet", "-encoding", "UTF-8"]
    run("javadoc", *quick, *checks, "-cp", joined(classpath), "-d", folder, *sources)
    return folder
