"""Each kind of bad input gets one clear error, exit 2, and nothing written."""

import json
import shutil

import pytest

from tests.support import CASES, cudnn_header, cudnngen

DOUBLING = "#define A0 1\n" + "".join(
    f"#define A{n + 1} A{n}+A{n}\n" for n in range(40)
)
HEADERS = {
    "empty": (b"", "is empty"),
    "binary": (b"\x7fELF\x02\x01\x00\x00", "is a binary file"),
    "utf-16": ("int f(void);".encode("utf-16"), "saved as UTF-8"),
    "nothing to bind": (b"/* Soon. */\n#pragma once\n", "holds nothing to bind"),
    "syntax": (b"int f(void);\nint g(int x y);\n", "bad.h:2: expected ')'"),
    "not ascii": (b"#error caf\xe9\n", "bad.h:1: caf"),
    "c++": (b"namespace a { int f(); }\n", "--language c++"),
    "cudnn's types": (b"void f(cudnnHandle_t h);", "pass --include cudnn.h"),
    "cudnn's header": (b"#include <cudnn_absent.h>", "pass --include cudnn.h for"),
    "title": (b"bad.h\n\nvoid f(int x);", "line 1 is a title and not C, so delete"),
    "title and types": (
        b"bad.h\nint f();\nint g(cudnnX_t x);",
        "; then, to read cuDNN",
    ),
    "self-including": (b'#include "bad.h"\n', "nested too deeply"),
    "deep brackets": (
        b"int " + b"(" * 5000 + b"f" + b")" * 5000 + b";",
        "nesting level",
    ),
    "deep pointers": (b"void f(int " + b"*" * 500 + b"p);", "nest more than 100 deep"),
    "deep operators": (b"enum { A = " + b"~" * 500_000 + b"1 };", "too deeply nested"),
    "macro bomb": (DOUBLING.encode(), "expands to more than 20000 tokens"),
    "too large": (b" " * (33 << 20), "over the limit of 32 MiB"),
}


def refused(folder, *arguments, env=None):
    result = cudnngen("python", *arguments, cwd=folder, env=env, status=2)
    assert result.stderr.count("error: ") == 1, result.stderr
    assert not (folder / "generated").exists()
    return result.stderr


@pytest.mark.parametrize("kind", HEADERS)
def test_bad_header(tmp_path, kind):
    content, message = HEADERS[kind]
    (tmp_path / "bad.h").write_bytes(content)
    assert message in refused(tmp_path, "--header", "bad.h")


def test_a_missing_include_gives_file_line_and_hint(tmp_path):
    shutil.copy(CASES / "missing_include.h", tmp_path)
    assert refused(tmp_path, "--header", "missing_include.h") == (
        "error: missing_include.h:2: 'absent_runtime.h' file not found\n"
        "hint: pass the folder that holds it with -I\n"
    )


def test_sub_headers_of_two_releases(tmp_path):
    shutil.copytree(cudnn_header().parent, tmp_path / "include")
    shutil.copy(
        cudnn_header("9.29.0.40").with_name("cudnn_ops.h"), tmp_path / "include"
    )
    message = refused(tmp_path, "--header", "include/cudnn.h")
    assert "include/cudnn_ops.h:" in message
    assert "different releases" in message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--header", "."], "is a folder"),
        (["--header", "absent.h"], "absent.h: no such file"),
        (["--header", "lib.h", "--cudnn", "9"], "give one"),
        (["--header", "lib.h", "-I", "absent"], "no such folder"),
        (["--header", "lib.h", "-D", "A\nB"], "is not NAME or NAME=VALUE"),
        (["--header", "lib.h", "--name", "../up"], "cannot name a package"),
        (["--header", "lib.h", "--name", 'a"\nb'], "cannot name a package"),
        (["--header", "lib.h", "--name", ""], "cannot name a package"),
        (["--header", "lib.h", "--lib", 'a"b'], "is not a library's name"),
        (["--header", "lib.h", "--uses", "."], "holds no python bindings"),
        (["--header", "lib.h", "--profile", "lib.h"], "lib.h: "),
        (["--header", "lib.h", "--triple", "nonsense"], "--triple takes a platform"),
        (["--header", "lib.h", "-o", "lib.h"], "is a file, not a folder"),
        (["--header", "lib.h", "-o", "/proc/out"], "cannot write"),
        (["--header", "lib.h", "-o", "lib.h", "--check"], "is a file, not a folder"),
        (["--header", "lib.h", "-o", ""], "--output is empty"),
        (["--header", "lib.h", "--bind", ""], "--bind names no file"),
        (["--header", ""], "--header is empty"),
        (["--header", "lib.h", "--profile", "cudn"], "cudnn, cutlass"),
        (["--release", "cudn:9"], "where the releases of cudn are"),
        (["--release", "cudnn:9", "--cutlass", "4"], "give one"),
        (["--cudnn", ""], "--cudnn is empty"),
        (["--cudnn", "nine"], "is not a release number"),
        (["--snapshot", "lib.h"], "is not a usable snapshot"),
        (["--snapshot", "absent.json"], "No such file"),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_bad_options(header, arguments, message):
    assert message in refused(header.parent, *arguments)


def test_a_package_name_cannot_leave_the_folder(header):
    arguments = ("java", "--header", header, "--package", "../x")
    assert (
        "not a Java package" in cudnngen(*arguments, cwd=header.parent, status=2).stderr
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "not a usable snapshot"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "upgrade cudnngen"),
        (lambda text: text.replace('"twice"', '"a(); b"'), "is not an identifier"),
        (lambda text: text.replace('"value": 3', '"value": "3"'), "[1].value`"),
        (lambda text: text.replace('"value": 3', '"value": true'), "got `bool`"),
        (lambda text: text.replace('"returns"', '"gives"'), "unknown field `gives`"),
        (lambda text: text.replace('"library": "lib",', ""), "field `library`"),
        (lambda text: text.replace('"constant"', '"pointer"'), "value 'pointer'"),
        (lambda text: text.replace('"int"', '"int; f()"'), "value 'int; f()'"),
        (lambda text: text.replace('"primitive"', '"named"'), "no declared type"),
        (lambda text: json.dumps([text]), "no format number"),
    ],
)
def test_damaged_snapshot(header, damage, message):
    text = cudnngen("ir", "--header", header).stdout
    (header.parent / "api.json").write_text(damage(text))
    assert message in refused(header.parent, "--snapshot", "api.json")
