"""docs/adding-a-library.md is followed to the letter, in a new environment.

A block that starts with a file's name is saved. Commands are run, and each passage
that the page shows of their output must be in it.
"""

import os
import re
import sys
import tomllib
from pathlib import Path

import pytest

from tests.drafting.editing import saved, switched_on
from tests.support import ROOT, require, run

PAGE = (ROOT / "docs" / "adding-a-library.md").read_text("utf-8")
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
WITH_CTYPES = """
import ctypes, sysconfig
lib = ctypes.CDLL(sysconfig.get_path("purelib") + "/nvidia/cu13/lib/libcurand.so.10")
generator, numbers = ctypes.c_void_p(), (ctypes.c_float * 3)()
assert lib.curandCreateGeneratorHost(ctypes.byref(generator), 161) == 0
assert lib.curandSetPseudoRandomGeneratorSeed(generator, ctypes.c_uint64(7)) == 0
assert lib.curandGenerateUniform(generator, numbers, ctypes.c_size_t(3)) == 0
print(*(f"{each:.4f}" for each in numbers))
"""


def test_the_profile_loads(tmp_path):
    parts = [text for _, text in BLOCKS if text.startswith("# curand.toml")]
    assert saved("".join(parts), tmp_path).roles.review.safe


@pytest.fixture
def shell(pytestconfig, tmp_path):
    """Runs commands, and remembers the variables that they set."""
    if not pytestconfig.getoption("--libraries"):
        pytest.skip("it needs --libraries")
    require("bash", "cargo", "mvn", "gcc")
    venv, assignments = tmp_path / "venv", []
    run(sys.executable, "-m", "venv", venv)
    folders = [str(venv / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    env = {"VIRTUAL_ENV": venv, "PATH": os.pathsep.join(folders)}

    def execute(*commands):
        script = "\n".join([*assignments, *commands])
        assignments.extend(each for each in commands if re.match(r"\w+=", each))
        result = run("bash", "-ec", script, cwd=tmp_path, env=env)
        assert "warning: curand.toml" not in result.stderr
        return result.stdout

    return execute


def test_the_page(shell, tmp_path):
    for language, text in BLOCKS:
        if language == "sh":
            shell(*text.splitlines())
        elif language == "console":
            printed = shell(*re.findall(r"(?m)^\$ (.*)", text))
            for passage in re.sub(r"(?m)^\$ .*\n", "", text).split("...\n"):
                assert passage in printed
        else:
            name, is_more = re.match(r"(?:#|//) ([\w./]+)(, continued)?", text).groups()
            file = tmp_path / name
            if name == "curand.toml" and not is_more:
                check_is_from(tomllib.loads(switched_on(file.read_text())), text)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text((file.read_text() if is_more else "") + text)
    expected = run(tmp_path / "venv/bin/python", "-c", WITH_CTYPES).stdout
    assert PAGE.count(expected) == 3
    source = "cudnngen profile --release curand:10.4.0.35 --profile curand.toml"
    assert "4 of 29 functions" in shell(f"{source} --raw-only")
    assert "review.safe" not in shell(f"{source} --safe")


def check_is_from(draft, reviewed):
    """The page says that nothing was added by hand."""

    def within(part, whole):
        if isinstance(part, dict):
            return all(within(part[key], whole[key]) for key in part)
        return (
            all(e in whole for e in part) if isinstance(part, list) else part == whole
        )

    assert within(tomllib.loads(reviewed), draft)
