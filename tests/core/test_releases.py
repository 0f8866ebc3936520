"""NVIDIA's real headers, read into the IR."""

import re
import shutil

import pytest

from cudnngen import ir
from cudnngen.ir import snapshot
from cudnngen.sources import Source, load
from cudnngen.sources.download import extract_wheel
from tests.support import PINNED, RELEASES, ROOT, cudnn_header, require, run


@pytest.fixture(scope="module")
def api():
    return load(Source(cudnn=PINNED)).api


def test_counts(release):
    api = load(Source(cudnn=release)).api
    enums = [each for each in api.enums if not each.foreign]
    structs = [each for each in api.records if not each.union]
    members = sum(len(each.enumerators) for each in enums)
    assert (len(api.functions), len(enums), members, len(structs)) == RELEASES[release]
    assert api.version == tuple(map(int, release.split(".")[:3]))
    assert api.skipped == ()
    assert snapshot.loads(snapshot.dumps(api)) == api


def test_every_valued_macro_that_gcc_sees_is_bound(release):
    require("gcc")
    standins = ROOT / "headers" / "standins"
    listing = run(
        "gcc", "-dM", "-E", "-idirafter", standins, cudnn_header(release)
    ).stdout
    valued = set(
        re.findall(r"^#define (CUDNN\w+)(?:\(.*?\))? \S", listing, re.MULTILINE)
    )
    api = load(Source(cudnn=release)).api
    assert {each.name for each in (*api.constants, *api.macros)} == valued


def test_deprecations(api):
    groups = (api.functions, api.types, api.enumerators)
    counts = [sum(each.deprecated is not None for each in group) for group in groups]
    assert counts == [135, 30, 35]


def test_macros(api):
    enabled = api.by_name["CUDNN_SEV_ERROR_EN"]
    assert (enabled.type, enabled.value) == (ir.Primitive("unsigned int"), 2)
    assert api.by_name["CUDNN_STATUS_CATEGORY"].returns == ir.INT
    assert api.by_name["CUDNN_STATUS_FULL_ERROR_CODE"].returns == ir.Named(
        "cudnnStatus_t"
    )


def test_no_status_takes_a_heading_for_its_comment(api):
    members = api.by_name["cudnnStatus_t"].enumerators
    assert [each.name for each in members if each.doc] == ["CUDNN_STATUS_INVALID_VALUE"]


def test_each_function_of_a_doxygen_release_has_its_own_comment():
    functions = load(Source(cudnn="9.29.0.40")).api.functions
    assert all(each.doc.paragraphs for each in functions)
    assert not any("brief" in each.doc.paragraphs[0].text for each in functions)
    headers = cudnn_header("9.29.0.40").parent.glob("*_v9.h")
    tags = sum(path.read_text().count("@param") for path in headers)
    described = [each for function in functions for each in function.doc.parameters]
    assert sum(each.direction is not None for each in described) == tags


SAVED_AS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "latin-1 comment": lambda data: b"/* r\xe9sum\xe9 */\n\n" + data,
    "no last newline": bytes.rstrip,
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_ordinary_files_give_the_same_api(api, tmp_path, form):
    folder = tmp_path / "mes données [v9]"
    folder.mkdir()
    for path in cudnn_header().parent.glob("*.h"):
        (folder / path.name).write_bytes(SAVED_AS[form](path.read_bytes()))
    assert load(Source(header=folder / "cudnn.h")).api == api


@pytest.mark.parametrize("name", ["cudnn.h", "current.h"])
def test_a_symlink_gives_the_same_api(api, tmp_path, name):
    (tmp_path / name).symlink_to(cudnn_header())
    assert snapshot.digest(load(Source(header=tmp_path / name)).api) == snapshot.digest(
        api
    )


def test_cudas_own_headers_change_nothing(api, tmp_path):
    folder = tmp_path / "include"
    shutil.copytree(cudnn_header().parent, folder)
    for wheel in ("nvidia-cuda-runtime==13.0.96", "nvidia-cuda-crt==13.0.88"):
        extract_wheel(wheel, "nvidia/cu13/include", (), folder, tmp_path / wheel)
    assert load(Source(header=folder / "cudnn.h")).api == api
    searched = load(Source(header=folder / "cudnn.h", include_dir=(folder,))).api
    assert searched == api
