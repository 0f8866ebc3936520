"""Programs that were written against the release work with today's cudnngen."""

import re
import shutil
import sys

import pytest

from tests.released.surfaces import assert_none, breaks, released, role_facts
from tests.support import run
from tests.support.java import javac, maven
from tests.support.python import run_program
from tests.support.rust import cargo


def test_what_find_roles_gives(work):
    facts = released("roles", "roles")
    listed = work.folder / "expressions.txt"
    listed.write_text("\n".join(expression for expression, _ in facts))
    assert_none(breaks(facts, role_facts(sys.executable, work.folder, listed)))


def test_the_manuals_use_of_roles(work):
    loading = (
        "from cudnngen.sources import Source, load\n"
        "loaded = load(Source(cudnn='9.19.0.56'))\n"
        "api, profile = loaded.api, loaded.profile\n"
    )
    printed = run_program(loading + work.text("released/manual/roles.py")).stdout
    assert printed.splitlines() == [
        "x in xDesc",
        "w in wDesc",
        "work_space in,out None",
        "y out yDesc",
    ]


@pytest.mark.parametrize("name", ["readme.py", "raw.py", "checked.py"])
def test_the_manuals_python(name, work, project_of):
    program = work.text(f"released/manual/{name}")
    printed = run_program(program, project_of("cudnn-9.19", "python")).stdout
    assert printed.splitlines() == re.findall(r"  # (.*)", program) != []


def test_python_examples(work, project_of):
    """They need PyTorch and a GPU to run, so a type checker stands in."""
    projects = [project_of(label, "python") for label in ("cudnn-9.19", "cutlass")]
    examples = sorted(work.folder.glob("released/examples/*/*.py"))
    assert len(examples) == 4
    (work.folder / "mypy.ini").write_text(
        "[mypy]\n"
        f"mypy_path = {','.join(map(str, projects))}\n"
        "check_untyped_defs = True\n"
        "follow_imports = silent\n"
        "no_site_packages = True\n"
        "[mypy-torch.*]\n"
        "ignore_missing_imports = True\n"
    )
    run(sys.executable, "-m", "mypy", *examples, cwd=work.folder)


def test_rust_examples(work, project_of):
    root = work.folder / "released"
    shutil.copytree(project_of("cudnn-9.19", "rust"), root / "generated/rust")
    shutil.copytree(project_of("cutlass", "rust"), root / "generated/cutlass/rust")
    for program in ("raw.rs", "checked.rs"):
        shutil.copy(root / "manual" / program, root / "examples/rust/src/bin")
    with (root / "examples/rust/Cargo.toml").open("a") as manifest:
        manifest.write('cudnn-sys = { path = "../../generated/rust" }\n')
    for example in ("rust", "cutlass"):
        cargo("check", cwd=root / "examples" / example, env={"DOCS_RS": "1"})


def test_java_examples(work, project_of, classpath_of):
    root, labels = work.folder / "released", ("cudnn-9.19", "cutlass")
    driver = ("--header", "examples/driver.h", "--profile", "examples/driver.toml")
    run(sys.executable, "-m", "cudnngen", "java", *driver, "-o", "driver", cwd=root)
    maven(root / "driver", "generate-sources")
    (javacpp,) = {classpath_of(label) for label in labels}
    projects = [root / "driver", *(project_of(label, "java") for label in labels)]
    sources = [file for each in (root, *projects[1:]) for file in each.rglob("*.java")]
    assert {"FusedGraph", "Gemm", "Sizes"} <= {each.stem for each in sources}
    javac("-proc:none", "-cp", javacpp, "-d", work.folder / "classes", *sources)
