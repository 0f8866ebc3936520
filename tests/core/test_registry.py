"""A target is one entry in the registry, and a package with `render`."""

import sys
from types import SimpleNamespace

from click.testing import CliRunner

from cudnngen.cli import main
from cudnngen.targets import TARGETS, Project
from cudnngen.targets.registry import Target


def render(bindings):
    names = " ".join(each.name for each in bindings.api.functions)
    return Project({"names.txt": names}, bindings.api.skipped)


def test_a_new_target_is_a_command_and_can_be_listed(monkeypatch, tmp_path):
    monkeypatch.setitem(TARGETS, "names", Target("Write the names."))
    package = SimpleNamespace(render=render)
    monkeypatch.setitem(sys.modules, "cudnngen.targets.names", package)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib.h").write_text("int first(void), second(void);")
    config = 'format = 1\n[[bindings]]\nheader = "lib.h"\ntargets = ["names"]'
    (tmp_path / "cudnngen.toml").write_text(config)

    def run(*arguments):
        return CliRunner().invoke(main, arguments)

    assert "Write the names." in run("--help").stdout
    assert run("names", "--header", "lib.h").exit_code == 0
    assert (tmp_path / "generated/names/names.txt").read_text() == "first second"
    assert run("generate", "--check").stdout == "generated/names is current\n"
    assert "No such option" in run("names", "--package", "a.b").stderr
