"""The crate for NVIDIA's own headers, with the real library and no GPU."""

import json
import re
from pathlib import Path

import pytest

from cudnngen import ir
from cudnngen.sources import Source, load
from tests.support import PINNED, RELEASES, ROOT, cudnn_library_folder, require, run
from tests.support.rust import (
    build_program,
    cargo,
    generate_crate,
    lint,
    target_folder,
    write_program,
)

HERE = Path(__file__).parent
REAL = cudnn_library_folder() / "libcudnn.so.9"
NO_SETTINGS = dict.fromkeys(["CUDNN_LIBRARY", "CUDNN_LIB_DIR", "CUDNN_PATH"])
PAGES = {
    ir.Function: "fn",
    ir.Alias: "fn",
    ir.Macro: "fn",
    ir.Constant: "constant",
    ir.Enumerator: "constant",
    ir.Typedef: "type",
    ir.Enum: "struct",
    ir.Opaque: "struct",
    ir.Record: "struct",
}


def expected_output(path=REAL):
    return [
        "version: 91900 91900",
        "bytes: 480",
        'error: CUDNN_STATUS_BAD_PARAM "CUDNN_STATUS_BAD_PARAM"',
        "category: CUDNN_STATUS_NOT_SUPPORTED",
        "output: [2, 8, 16, 16]",
        "backend: 4 [60, 20, 5, 1]",
        "log: CUDNN_SEV_INFO 91900 true",
        f"path: {path}",
        "available: true",
    ]


def search(names, folder):
    """The pages that rustdoc's search finds for each name."""
    require("node")
    (folder / "names.json").write_text(json.dumps(names))
    docs = Path(target_folder().name, "doc")
    result = run("node", HERE / "search.js", docs, "cudnn_sys", folder / "names.json")
    return json.loads(result.stdout)


def test_real_calls_when_loaded(cudnn_crate, tmp_path):
    program = build_program(tmp_path, HERE / "real_library.rs", cudnn_crate)
    assert b"libcudnn.so.9\0" not in program.read_bytes()
    assert run(program, env=NO_SETTINGS).stdout.splitlines() == expected_output()


def test_real_calls_when_linked_to_the_wheel(cudnn_crate, tmp_path):
    write_program(tmp_path, HERE / "real_library.rs", cudnn_crate, features=["link"])
    result = cargo("run", cwd=tmp_path, env=NO_SETTINGS)
    assert result.stdout.splitlines() == expected_output()
    program = Path(target_folder().name, "debug", "program")
    assert b"libcudnn.so.9\0" in program.read_bytes()


def test_the_example_in_the_docs(cudnn_crate, tmp_path):
    manual = (ROOT / "docs" / "rust.md").read_text("utf-8")
    example = manual.partition("```rust\n")[2].partition("```")[0]
    result = run(build_program(tmp_path, example, cudnn_crate))
    assert result.stdout == "CUDNN_STATUS_SUCCESS: 480 bytes\n"


def test_an_ignored_status_and_a_deprecated_call_warn(cudnn_crate, tmp_path):
    call = "cudnn_sys::cudnnDestroyFilterDescriptor(std::ptr::null_mut());"
    write_program(tmp_path, f"fn main() {{ unsafe {{ {call} }} }}", cudnn_crate)
    warnings = cargo("build", cwd=tmp_path).stderr
    assert "unused `cudnnStatus_t` that must be used" in warnings
    assert "deprecated function `cudnn_sys::cudnnDestroyFilterDescriptor`" in warnings


def test_each_release_builds_cleanly(release, tmp_path):
    crate = generate_crate(tmp_path, "--cudnn", release)
    lint(crate)
    lint(crate, "--features", "link", env={"DOCS_RS": "1"})
    cargo("fmt", "--check", cwd=crate)
    cargo("doc", "--no-deps", cwd=crate)

    types = (crate / "src" / "types.rs").read_text("utf-8")
    table = (crate / "src" / "loader" / "library.rs").read_text("utf-8")
    counts = (
        len(set(re.findall(r'", "(\w+)"', table))),
        len(re.findall(r"^pub struct cudnn\w+\(", types, re.MULTILINE)),
        len(re.findall(r"^ {8}CUDNN_\w+ = ", types, re.MULTILINE)),
        len(re.findall(r"Debug.*\npub struct", types)),
    )
    assert counts == RELEASES[release]


def test_rustdoc_search_finds_every_c_name(cudnn_crate, tmp_path):
    api = load(Source(cudnn=PINNED), docs=False).api
    pages = {
        each.name: f"{PAGES[type(each)]}.{each.name}.html"
        for each in (*api.declarations, *api.enumerators)
    }
    assert len(pages) > 220 + 67 + 821
    cargo("doc", "--no-deps", cwd=cudnn_crate)
    found = search([*pages, "cudnnNoSuchFunction"], tmp_path)
    assert [name for name, page in pages.items() if page not in found[name]] == []
    assert found["cudnnNoSuchFunction"] == []


@pytest.fixture(scope="module")
def old_crate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    return generate_crate(folder, "--header", HERE / "old" / "cudnn.h")


def test_a_single_file_header_keeps_what_its_old_crate_had(old_crate, tmp_path):
    program = build_program(tmp_path, HERE / "old" / "main.rs", old_crate)
    assert run(program).stdout == "CUDNN_STATUS_BAD_PARAM CUDNN_ADD_IMAGE 3007\n"
    assert "Unnamed" not in (old_crate / "src" / "types.rs").read_text()

    cargo("doc", "--no-deps", cwd=old_crate)
    record = "struct.cudnnConvolutionFwdAlgoPerf_t.html"
    wanted = {
        "memory": f"{record}#structfield.memory",
        "default": f"{record}#method.default",
        "CUstream_st": "struct.CUstream_st.html",
        "cudaStream_t": "type.cudaStream_t.html",
        "cudnnLRNMode_t": "struct.cudnnLRNMode_t.html",
        "CUDNN_ADD_SAME_HW": "constant.CUDNN_ADD_SAME_HW.html",
        "cudnnAddTensor_v2": "fn.cudnnAddTensor_v2.html",
    }
    found = search(list(wanted), tmp_path)
    assert {
        name: page for name, page in wanted.items() if page not in found[name]
    } == {}
