"""`cudnngen upgrade`."""

import json

import pytest

from cudnngen.pins import Pins
from cudnngen.sources import Release
from tests.diff.support import cli, write
from tests.support import PINNED

OLD = "8.9.7.29"
CONFIG = f"""\
# We stayed on {OLD} for the RNNs.
format = 1

[[bindings]]
  cudnn   =  "{OLD}"   # see "{OLD}" above
  targets = [ "rust",
              "python" ]
  no-docs = true
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"cudnngen.toml": CONFIG})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_shows_the_diff_moves_the_pin_and_regenerates(tmp_path, monkeypatch):
    windows = "\ufeff" + CONFIG.replace("\n", "\r\n")
    write(tmp_path, {"cudnngen.toml": windows})
    cli("generate")
    monkeypatch.chdir(tmp_path / "generated")
    result = cli("upgrade", "9.19", "--format=json")
    assert json.loads(result.stdout)["new"] == "cuDNN 9.19.0"
    assert f"now pins cuDNN {PINNED}" in result.stderr
    expected = windows.replace(f'=  "{OLD}"', f'=  "{PINNED}"')
    assert (tmp_path / "cudnngen.toml").read_bytes() == expected.encode()
    cli("generate", "--check")
    assert '"9.19.0"' in (tmp_path / "generated/rust/Cargo.toml").read_text()


def test_a_dry_run_only_shows(tmp_path):
    before = contents(tmp_path)
    shown = cli("upgrade", "9.19", "--dry-run").stdout
    assert shown == cli("diff", OLD, "9.19", status=1).stdout
    assert contents(tmp_path) == before


def test_a_use_that_breaks_can_stop_it(tmp_path):
    write(tmp_path, {"src/a.c": "cudnnRNNForwardInference(h);"})
    before = contents(tmp_path)
    result = cli("upgrade", "9.19", "--scan=src", "--fail-on=breaking", status=1)
    assert "src/a.c:1: breaking" in result.stdout
    assert contents(tmp_path) == before


def test_it_changes_nothing_if_one_target_cannot_be_written(tmp_path):
    write(tmp_path, {"generated/python/pyproject.toml": "# mine"})
    before = contents(tmp_path)
    assert "is in the way" in cli("upgrade", "9.19", status=2).stderr
    assert contents(tmp_path) == before


def test_of_two_pins_only_the_chosen_one_moves(tmp_path):
    text = f"""format = 1
bindings = [
    {{ cudnn = '{OLD}', targets = "rust" }},  # first
    {{ cudnn = '7.6.5.32', targets = "java" }},
    {{ "cudnn"="{OLD}", targets = "python" }},
]"""
    write(tmp_path, {"cudnngen.toml": text})
    assert "--from VERSION" in cli("upgrade", "9.19", status=2).stderr
    assert "pins 8.9.7.29 and" in cli("upgrade", "9.19", "--from=6", status=2).stderr
    pins = Pins(tmp_path / "cudnngen.toml", "cudnn")
    stored = pins.path.read_bytes().decode()
    moved = pins.moved(pins.choose("8"), Release("cudnn", PINNED), stored)
    assert moved == text.replace(OLD, PINNED)


def test_bad_input(tmp_path):
    assert "not a release number" in cli("upgrade", "nine", status=2).stderr
    unpinned = 'format = 1\n[[bindings]]\nheader = "a.h"\ntargets = ["rust"]'
    write(tmp_path, {"cudnngen.toml": unpinned})
    assert "pins no cuDNN release" in cli("upgrade", "9.19", status=2).stderr


def test_a_header_that_builds_on_cudnn_moves_with_the_pin(tmp_path):
    hooks = """
        [[bindings]]
        header = "hooks.h"
        include = ["cudnn.h"]
        uses = ["generated"]
        targets = ["python"]
        output = "hooks"
    """
    header = "cudnnStatus_t hook(void);\n#define SEEN CUDNN_MAJOR\n"
    write(tmp_path, {"cudnngen.toml": CONFIG + hooks, "hooks.h": header})
    module = tmp_path / "hooks" / "hooks_sys" / "__init__.py"
    cli("generate")
    assert "SEEN: _t.Final = 8" in module.read_text()
    cli("upgrade", "9.29")
    assert "SEEN: _t.Final = 9" in module.read_text()
    assert "cudnn-sys==9.29.0" in (tmp_path / "hooks" / "pyproject.toml").read_text()
