"""Each library's checked layer passes its language's strictest tools."""

import os
import sys

from tests.libraries.cuda_releases import CUDA_13
from tests.support import run
from tests.support.java import javac, joined, package
from tests.support.rust import lint


def roots(project, language):
    found = (project / "generated" / each / language for each in (*CUDA_13, "cudnn"))
    return [each for each in found if each.exists()]


def test_mypy(project, needs):
    needs("mypy")
    folders = roots(project, "python")
    packages = [f"--package={each.parent.name}_sys" for each in folders]
    env = {"MYPYPATH": os.pathsep.join(map(str, folders))}
    run(sys.executable, "-m", "mypy", "--strict", *packages, cwd=project, env=env)


def test_clippy(project, needs):
    needs("rust")
    for root in roots(project, "rust"):
        lint(root / "checked")


def test_javac(project, needs, tmp_path):
    needs("java")
    strictly = ("--release", "11", "-Xlint:all", "-Xdoclint:all,-missing", "-Werror")
    jars = []
    for root in roots(project, "java"):
        jars += package(root)
        sources = (root / "src/main/java").glob("**/checked/*.java")
        javac(*strictly, "-cp", joined(jars), "-d", tmp_path, *sources)
