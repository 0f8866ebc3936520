"""Types are one across the bindings of several libraries."""

import json
import shutil

import pytest

from tests.support import cudnngen
from tests.support.python import run_program

HEADERS = {
    "base": "typedef struct queue *queue_t; typedef enum { LOW } level_t; queue_t a();",
    "middle": "#include <base.h>\ntypedef struct { level_t level; } job_t;",
    "top": "#include <middle.h>\nvoid run(job_t job, level_t level, queue_t queue);",
    "other_name": "typedef struct queue *Q; typedef struct queue *R; void f(R r);",
    "same_name": "typedef struct queue *queue_t; void f(queue_t queue);",
    "no_name": "struct queue; void f(struct queue *queue);",
    "taken_name": "typedef int queue_t; typedef struct queue *Q; void f(Q, queue_t);",
}


def generate(folder, name, *options, status=0):
    (folder / f"{name}.h").write_text(HEADERS[name].replace("()", "(void)"))
    source = ("--header", f"{name}.h", "-I.", "--bind", f"{name}.h")
    return cudnngen("python", *source, *options, "-o", name, cwd=folder, status=status)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    generate(folder, "base")
    generate(folder, "middle", "--uses", "base")
    return folder


def test_one_stream_goes_into_every_library(probe):
    assert probe("streams") == "one type"


def test_each_library_depends_on_those_that_it_needs(project, needs):
    def uses(name):
        manifest = project / "generated" / name / "python" / "cudnngen-manifest.json"
        return list(json.loads(manifest.read_text()).get("uses", {}))

    assert [uses(each) for each in ("cudart", "cuda", "cudnn")] == [
        [],
        ["cudart"],
        ["cudart"],
    ]
    if (project / "generated" / "cublaslt").exists():
        assert (uses("nvrtc"), uses("cublaslt")) == ([], ["cudart", "cublas"])


def test_uses_is_transitive(folder):
    assert "warning" not in generate(folder, "top", "--uses", "middle").stderr
    code = """
        import base_sys, middle_sys, top_sys
        assert top_sys.job_t is middle_sys.job_t
        assert top_sys.level_t is base_sys.level_t
        assert top_sys.queue_t is base_sys.queue_t
    """
    run_program(code, *(folder / each for each in ("base", "middle", "top")))


def test_bindings_that_have_moved_can_be_named(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "top", ignore_errors=True)
    (tmp_path / "base").rename(tmp_path / "moved")
    error = generate(tmp_path, "top", "--uses", "middle", status=2).stderr
    assert "those use base, which is not in" in error
    generate(tmp_path, "top", "--uses", "middle", "--uses", "moved")


@pytest.mark.parametrize("name", ["other_name", "same_name", "no_name"])
def test_a_struct_that_both_declare_is_one_type(folder, name):
    generate(folder, name, "--uses", "base")
    code = f"""
        import base_sys, {name}_sys as ours
        assert ours.queue is base_sys.queue
        assert ours._library.signatures["f"][1][1] is base_sys.queue_t
    """
    run_program(code, folder / "base", folder / name)
    source = ("--header", f"{name}.h", "--bind", f"{name}.h")
    cudnngen("verify", name, *source, cwd=folder)


def test_a_name_of_our_own_is_not_replaced_by_their_handle(folder):
    generate(folder, "taken_name", "--uses", "base")
    code = """
        import ctypes, taken_name_sys as ours
        assert ours._library.signatures["f"][1][1:] == (ours.Q, ctypes.c_int)
    """
    run_program(code, folder / "base", folder / "taken_name")
