"""Building generated Java bindings, and running programs against them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from cudnngen.targets.java.project import JAVACPP
from tests.support import PINNED, cudnngen, require, run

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


def maven(project, *arguments, **keywords):
    require("mvn", "javac", "g++")
    environment = {"MAVEN_OPTS": " ".join([os.getenv("MAVEN_OPTS", ""), *QUICK_JVM])}
    return run("mvn", "-B", *arguments, cwd=project, env=environment, **keywords)


def package(project, optimization="-O0"):
    """Run `mvn package`, and give the class path: the project's jar, then JavaCPP's."""
    result = maven(project, "-X", "package", f"-Djni.optimization={optimization}")
    (jar,) = Path(project, "target").glob("*.jar")
    # Maven's debug log says where its local repository is, whatever the settings.
    repository = re.search("Using local repository at (.*)", result.stdout)[1]
    javacpp = f"org/bytedeco/javacpp/{JAVACPP}/javacpp-{JAVACPP}.jar"
    return jar, Path(repository, javacpp)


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
