"""The case headers, compiled and run."""

import html
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from cudnngen import ir
from cudnngen.output.manifest import FILE_NAME, read_manifest
from cudnngen.sources import Source, load
from cudnngen.targets.c_header import type_definitions
from tests.support import CASES, build_library, cudnngen, require, run
from tests.support.java import PROGRAMS, build, javadoc, reflect, run_checks

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    project = tmp_path_factory.mktemp("java") / "caf\u00e9 project"
    return project, build(project, "--header", CASES / "all.h", "--name", "cases")


def test_each_case_gives_the_result_in_its_comment(cases, cases_library, tmp_path):
    env = {"CASES_LIBRARY": cases_library}
    run_checks(tmp_path, cases[1], PROGRAMS / "Cases.java", env=env)


def test_the_parser_drops_nothing(cases, tmp_path):
    api = load(Source(header=CASES / "all.h")).api
    callbacks = [each for each in api.typedefs if each.signature]
    classes = {each.name for each in (*api.records, *api.opaques, *callbacks)}
    qualified = [f"cudnngen.cases.{name}" for name in classes]
    seen = reflect(tmp_path, cases[1], "cudnngen.cases.global.cases", *qualified)
    assert seen["class"].keys() == classes
    fixed = [each for each in api.functions if not each.variadic]
    called = (*fixed, *api.aliases, *api.macros, *api.variables, *api.initializers)
    methods = {each.name for each in called}
    assert seen["method"].keys() == methods | {"load", "loadedPath", "isAvailable"}
    constants = {each.name for each in (*api.constants, *api.enumerators)}
    assert seen["constant"].keys() == constants - {"native"} | {"native_"}


def test_the_build_writes_only_under_target(cases):
    project, _ = cases
    files = (path.relative_to(project) for path in project.rglob("*") if path.is_file())
    outside = {path.as_posix() for path in files if path.parts[0] != "target"}
    assert outside == {FILE_NAME, *read_manifest(project).files}
    arguments = ["--header", CASES / "all.h", "--name", "cases", "-o", cases[0]]
    cudnngen("java", *arguments, "--check")


def test_regenerating_without_types_leaves_no_class_behind(cases, tmp_path):
    project = shutil.copytree(cases[0], tmp_path / "project")
    (tmp_path / "cases.h").write_text("int bump(void);")
    jar, _ = build(project, "--header", tmp_path / "cases.h")
    with zipfile.ZipFile(jar) as archive:
        package = zipfile.Path(archive, "cudnngen/cases/")
        classes = {each.name for each in package.iterdir() if each.is_file()}
    assert classes == {"NoTypes.class"}


def test_comment_text_stays_text(cases, tmp_path):
    pages = javadoc(*cases, tmp_path) / "cudnngen" / "cases"

    def text_of(page):
        markup = (pages / page).read_text()
        assert "<script> @see" not in markup
        return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())

    functions = text_of("global/cases.html")
    for line in (CASES / "comments.h").read_text().splitlines()[:6]:
        assert line.lstrip("/* ") in functions
    assert "Deprecated. use run" in functions
    assert "How many." in text_of("tally_t.html")
    constants = text_of("helper/cases.html")
    assert "DOC_FIRST Belongs to DOC_FIRST alone." in constants
    assert "DOC_SECOND Belongs" not in constants


def test_shapes_and_names_that_trouble_javacpp(tmp_path):
    flags = ["-Wno-deprecated-declarations"]
    library = build_library(tmp_path, "shapes", HERE / "shapes.c", flags=flags)
    source = ["--header", HERE / "shapes.h", "--package", "com.example.shapes"]
    classpath = build(tmp_path / "project", *source, "--strict")
    env = {"SHAPES_LIBRARY": library, "LC_ALL": "C"}
    run_checks(tmp_path, classpath, PROGRAMS / "Shapes.java", env=env)


@pytest.mark.parametrize(
    "header", [CASES / "all.h", HERE / "shapes.h"], ids=["all", "shapes"]
)
def test_the_types_are_valid_c_with_checked_layouts(header, tmp_path):
    require("cc")
    api = load(Source(header=header)).api
    text = type_definitions(api)
    (tmp_path / "right.c").write_text(text)
    (tmp_path / "wrong.c").write_text(text.replace("#pragma pack(1)", "#pragma pack()"))
    command = ["cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only"]
    run(*command, tmp_path / "right.c")
    assert "the layout of" in run(*command, tmp_path / "wrong.c", status=1).stderr


def test_layouts_are_checked_for_their_own_data_model_alone(tmp_path):
    require("cc")
    wide = ir.Field(name="wide", type=ir.Primitive("long"), offset=0)
    record = ir.Record(name="box", fields=(wide,), size=4, align=4)
    windows = ir.Platform(long_size=4)
    api = ir.Api(name="box", library="box", platform=windows, declarations=(record,))
    (tmp_path / "box.c").write_text(type_definitions(api))
    run("cc", "-fsyntax-only", tmp_path / "box.c")


@pytest.mark.parametrize(
    "package", ["com.native.x", "int", "java.cases", "a.b;c", "enums", "String.x"]
)
def test_a_package_that_java_refuses(package, tmp_path):
    arguments = ["--header", CASES / "enums.h", "-o", tmp_path, "--package", package]
    assert package in cudnngen("java", *arguments, status=2).stderr
    assert not list(tmp_path.iterdir())
