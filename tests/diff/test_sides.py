"""The ways to name a side, good and bad, and the exit status."""

import pytest

from cudnngen.sources import download
from tests.diff.support import cli, headers, names, report, write
from tests.support import PINNED


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("new", "statuses"),
    [
        ("", (1, 1, 0)),
        ('GONE("") int f(void);', (0, 1, 0)),
        ("int f(void), g(void);", (0, 0, 0)),
    ],
)
def test_fail_on_moves_the_line(tmp_path, new, statuses):
    pair = headers(tmp_path, "int f(void);", new)
    options = [(), ("--fail-on", "warning"), ("--fail-on", "never")]
    for option, status in zip(options, statuses, strict=True):
        cli("diff", *pair, *option, status=status)


def test_headers_take_the_parsers_options(tmp_path):
    body = "#include <dep.h>\n#ifdef EXTRA\n{}\n#endif"
    pair = headers(tmp_path, body.format("dep f(first), g(void);"), body.format(""))
    write(tmp_path, {"inc/dep.h": "typedef int dep;", "pre.h": "typedef int first;"})
    options = ["-I", "inc", "-D", "EXTRA", "--include", "pre.h", "--skip", "g"]
    assert names(report(*pair, *options)["changes"]) == {"f"}
    assert "'dep.h' file not found" in cli("diff", *pair, status=2).stderr


def test_folders(tmp_path):
    files = {
        "a b/lib.h": "int f(void);",
        "c/include/lib.h": "#include <part.h>\npart g(void);",
        "c/include/part.h": "typedef int part;",
    }
    write(tmp_path, files)
    assert "--header NAME" in cli("diff", "a b", "c", status=2).stderr
    changes = report("a b", "c", "--header", "lib.h")["changes"]
    assert (names(changes, kind="removed"), "g" in names(changes)) == ({"f"}, True)


def test_a_path_wins_over_a_release_and_says_so(tmp_path):
    write(tmp_path, {"9.19/lib.h": "int f(void);"})
    result = cli("diff", "9.19", "./9.19")
    assert result.stdout == "9.19 to ./9.19: no changes\n"
    assert "not as a release" in result.stderr


def test_a_bare_header_name_is_the_installed_one():
    assert report(PINNED, "cudnn.h", status=0)["changes"] == []


def test_a_release_that_does_not_ship_is_found_as_cudnn_finds_it(monkeypatch):
    monkeypatch.setattr("cudnngen.sources.shipped.shipped_versions", lambda _: [])
    result = cli("diff", PINNED, PINNED)
    assert f"using cuDNN {PINNED}" in result.stderr


def test_an_unknown_release(monkeypatch):
    monkeypatch.setattr(download, "wheel_versions", lambda wheel: [PINNED])
    assert (
        "there is no wheel of cuDNN 9.99"
        in cli("diff", "9.19", "9.99", status=2).stderr
    )


@pytest.mark.parametrize(
    ("side", "content", "message"),
    [
        ("cut.json", '{"format": 1, "name": ', "cut.json is not a usable snapshot"),
        ("empty.json", "", "empty.json is not a usable snapshot"),
        ("other.api", '\ufeff{"a": 1}', "it has no format number"),
        ("later.json", '{"format": 2}', "is in format 2"),
        ("absent.json", None, "absent.json: No such file"),
        ("absent.h", None, "absent.h: no such file"),
        ("r9.19", None, "release"),
        ("bad.h", "int f(;", "bad.h:1"),
        (".", None, "holds no header"),
        ("", None, "a side is empty"),
    ],
)
def test_an_unreadable_side(tmp_path, side, content, message):
    write(tmp_path, {} if content is None else {side: content})
    result = cli("diff", side, "9.19", status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_a_mistake_in_the_profile_is_named(tmp_path):
    write(tmp_path, {"p.toml": "format = 1\n[[diff.replacements]]\nname = 'f'"})
    result = cli("diff", *headers(tmp_path, "", ""), "--profile", "p.toml", status=2)
    assert "unknown key 'name'" in result.stderr


def test_a_release_may_start_with_v():
    assert "no changes" in cli("diff", "v9.19", "cudnn:v9.19", status=0).output
