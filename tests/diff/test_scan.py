"""`--scan`. In each sample, a line that must be reported ends with its verdict."""

import pytest

from cudnngen.diff import load_side, report_on
from cudnngen.diff.scan.source_text import separated
from cudnngen.output import Manifest
from tests.diff.support import cli, headers, report, verdicts, write

CALL = "cudnnRNNForwardInference(h);\n"
SAMPLES = {
    "net.cu": r"""
// cudnnRNNForwardInference, and a backslash \
   cudnnRNNForwardInference
/* cudnnRNNForwardInference
   #if CUDNN_MAJOR < 9 */
#include "cudnnRNNForwardInference.h"
#error don't call cudnnRNNForwardInference
#define URL "a://b" cudnnSaveAlgorithm // =breaking
#define RUN(h) \
    cudnnRNNForwardInference(h) // =breaking
class Algorithm {};
__global__ void run(cudnnPersistentRNNPlan_t plan) { // =breaking
    my_cudnnRNNForwardInference(); cudnnRNNForwardInference2(); cudnnRNNForward();
    puts("cudnnRNNForwardInference failed"); log("cudnnRNNForwardInference");
    auto raw = R"x(" cudnnRNNForwardInference )x"; int n = 1'000; char c = '"';
    ::cudnnRNNForwardInference(h); cudnnRNNForwardInference(h); // =breaking
    dlsym(open(path), "cudnnRNNForwardInference"); // =warning
    cudnnAddTensor(h); // =warning
    switch (s) { case CUDNN_STATUS_BAD_PARAM: break; } // =warning
    int version = CUDNN_VERSION;
}
""",
    "guards.h": r"""
#ifndef GUARDS_H
#if CUDNN_MAJOR >= 9
cudnnRNNForward();
#else
#  ifdef OTHER
cudnnRNNForwardInference(); // =guarded
#  endif
cudnnRNNForwardInference(); // =guarded
#endif
cudnnRNNForwardInference(); // =breaking
#if defined(A) && \
    /* old */ CUDNN_VERSION < 9000
cudnnRNNForwardInference(); // =guarded
#endif
#if MY_OPTION // CUDNN_VERSION
cudnnRNNForwardInference(); // =breaking
#elif CUDNN_VERSION < 9000
cudnnRNNForwardInference(); // =guarded
#endif
#if 0
#if A
#else
cudnnRNNForwardInference();
#endif
#else
cudnnRNNForwardInference(); // =breaking
#endif
#ifdef CUDNN_SM_50 // =guarded
int lowest = CUDNN_SM_50; // =guarded
#endif
#if CUDNN_SM_50 > 1 // =warning
#endif
union Algorithm chosen; // =breaking
#endif
""",
    "lib.rs": r"""
//! cudnnRNNForwardInference
use cudnn_sys::{cudnnRNNForwardInference, cudnnCreate}; // =breaking
/// cudnnRNNForwardInference
/* a /* nested */ cudnnRNNForwardInference */
fn run<'a>(x: &'a str) {
    let text = r#"" cudnnRNNForwardInference "#;
    check!(sys::cudnnRNNForwardInference(h)); // =breaking
}
""",
    "Net.java": """
import static cudnngen.cudnn.cudnn.cudnnRNNForwardInference; // =breaking
/** {@link cudnnRNNForwardInference} */
class Net {
    String name = "cudnnRNNForwardInference";
    int run() { return cudnn.cudnnRNNForwardInference(h); } // =breaking
}
""",
    "net.py": '''
"""cudnnRNNForwardInference"""
from cudnn_sys import cudnnRNNForwardInference  # =breaking
# cudnnRNNForwardInference
#if CUDNN_MAJOR < 9
lib.cudnnRNNForwardInference(h)  # =breaking
print(f"cudnnSaveAlgorithm {lib.cudnnRNNForwardInference(h)}")  # =breaking
getattr(lib, "cudnnRNNForwardInference", None)  # =warning
''',
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def sides():
    return load_side("8.9.7"), load_side("9.0.0")


def scanned(sides, *paths, exclude=()):
    return report_on(*sides, paths, exclude).scan.uses


@pytest.mark.parametrize("name", SAMPLES)
def test_lines(sides, tmp_path, name):
    text = SAMPLES[name]
    saved = {
        f"plain/{name}": text,
        f"on windows/{name}": "\ufeff" + text.replace("\n", "\r\n"),
        f"latin/{name}": text.replace("\n", "// \xe9\x85\f\n", 1).encode("latin-1"),
    }
    write(tmp_path, saved)
    uses = scanned(sides, tmp_path)
    for file in saved:
        found = [(use.line, use.status) for use in uses if use.file.endswith(file)]
        assert found == verdicts(text), file


def test_json_names_the_place_and_the_replacement(tmp_path):
    write(tmp_path, {"src/a.c": f"\n  {CALL}"})
    (use,) = report("8.9.7", "9.0.0", "--scan", "src", status=1)["uses"]
    assert use.pop("message").startswith("cudnnRNNForwardInference is removed")
    assert use == {
        "name": "cudnnRNNForwardInference",
        "file": "src/a.c",
        "line": 2,
        "column": 3,
        "language": "c",
        "syntax": "c",
        "note": None,
        "severity": "breaking",
        "guarded": False,
        "replacement": "cudnnRNNForward",
    }


@pytest.mark.parametrize(
    ("code", "by_default", "on_warning"),
    [
        ("gone();", 1, 1),
        ("#if CUDNN_MAJOR < 9\ngone();\n#endif", 0, 1),
        ("#if LIB_VERSION < 2\ngone();\n#endif", 0, 0),
        ("#if LIB_VERSION > 0\ngone();\n#endif", 1, 1),
        ("dated();", 0, 1),
        ("anchor();", 0, 0),
    ],
)
def test_only_uses_decide_the_status(tmp_path, code, by_default, on_warning):
    old = "#define LIB_VERSION 1\nint gone(void), dated(void);"
    pair = headers(tmp_path, old, '#define LIB_VERSION 2\nGONE("") int dated(void);')
    write(tmp_path, {"a.c": code})
    # The headers lie in the scanned folder, and are not the user's code.
    cli("diff", *pair, "--scan", ".", status=by_default)
    cli("diff", *pair, "--scan", ".", "--fail-on=warning", status=on_warning)


def test_a_change_counts_only_where_it_bites(tmp_path):
    old = "int f(int a, int b), g(int n); typedef struct { int time; } perf;"
    new = "int f(int a, int z), g(unsigned n); typedef struct { float time; } perf;"
    files = {
        "a.py": "f(1, 2)\nf(a=h(b=1), c=b == 2)\nb = 1\nf(  # =breaking\n  1, b=2)\n"
        "g(1)  # =warning",
        "a.rs": "f(1, 2);\ng(1); // =breaking",
        "a.c": "perf *p;\nint time;\np->time; // =breaking\nq.time; // =breaking",
        "b.c": "other.time;",
    }
    write(tmp_path, files)
    uses = report(*headers(tmp_path, old, new), "--scan", ".")["uses"]
    for file, text in files.items():
        found = [(use["line"], use["severity"]) for use in uses if use["file"] == file]
        assert found == verdicts(text), file


def test_which_files_are_read(sides, tmp_path):
    manifest = Manifest(
        target="rust", name="a", version="1", library="a", package=None, ir_hash="",
        files=["src/lib.rs"], types={},
    )  # fmt: skip
    read = ["a.CPP", "bindings/examples/mine.rs", "src/keep.gen.c", "src/build/b.c"]
    left = ["build/a.c", "src/a.gen.c", "src/local.c", "private.c", "notes.txt"]
    left += [".git/a.c", "env/a.py", "bindings/src/lib.rs", "vendor/a.c"]
    files = {
        **dict.fromkeys([*read, *left], CALL),
        ".gitignore": "\ufeff/build/\r\n*.gen.c\r\n",
        ".git/info/exclude": "private.c",
        "src/.gitignore": "local.c\n!keep.gen.c",
        "env/pyvenv.cfg": "",
        "bindings/cudnngen-manifest.json": manifest.dumps(),
        "sys.rs": f"/* automatically generated by rust-bindgen 0.71.1 */\n{CALL}",
    }
    write(tmp_path, files)
    (tmp_path / "loop").symlink_to(tmp_path)

    def found(*paths):
        uses = scanned(sides, *(tmp_path / each for each in paths), exclude=["vendor"])
        return [use.file.removeprefix(f"{tmp_path.as_posix()}/") for use in uses]

    assert sorted(found(".", "src")) == sorted(read)
    assert found("src") == ["src/build/b.c", "src/keep.gen.c"]
    assert found("build", "private.c") == ["build/a.c", "private.c"]


def test_only_files_that_mention_a_change_are_lexed(sides, tmp_path, monkeypatch):
    lexed = []

    def record(text, syntax):
        lexed.append(text)
        return separated(text, syntax)

    monkeypatch.setattr("cudnngen.diff.scan.source_text.separated", record)
    quiet = "cudnnCreate(&h); cudnnRNNForwardInferenceMine(); class Algorithm;"
    write(tmp_path, {"a.c": CALL, "b.c": quiet})
    scanned(sides, tmp_path)
    assert lexed == [CALL]


def test_files_in_other_languages_are_counted(tmp_path):
    mentioning = {"a.jl": CALL, "b.jl": "using cuDNN", "c.cs": CALL}
    others = {"d.jl": "1 + 1", "README.md": CALL, "e.so": f"\0{CALL}", "f.c": ""}
    write(tmp_path, mentioning | others)
    assert report("8.9.7", "9.0.0", "--scan", ".")["unread"] == list(mentioning)
    said = "3 files that mention the library are in a language that is not read: "
    for form in ("text", "markdown", "github"):
        text = cli("diff", "8.9.7", "9.0.0", "--scan", ".", "--format", form).stdout
        assert f"{said}2 .jl, 1 .cs" in text


def test_what_cannot_be_scanned_is_named(tmp_path):
    pair = headers(tmp_path, "int f(void);", "")
    write(tmp_path, {"wide/a.c": "f();".encode("utf-16"), "docs/a.txt": "f();"})

    def complaint(*options, status):
        return cli("diff", *pair, *options, status=status).stderr

    assert "wide/a.c is not scanned" in complaint("--scan", "wide", status=0)
    assert "found no C, C++" in complaint("--scan", "docs", status=0)
    assert "language is not known" in complaint("--scan", "docs/a.txt", status=2)
    assert "no such file" in complaint("--scan", "absent", status=2)
    assert "needs a --scan" in complaint("--exclude", "docs", status=2)
