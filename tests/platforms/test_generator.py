"""cudnngen itself, on Windows."""

import shutil

import pytest

from tests.python.test_cudnn import SAMPLE, SAMPLE_OUTPUT
from tests.support import ROOT, cudnngen


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder with the package as pip lays it out."""
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "cudnngen", site / "cudnngen")
    for data in ("headers", "templates"):
        shutil.copytree(ROOT / data, site / "cudnngen" / data)
    return site


@pytest.mark.windows
@pytest.mark.parametrize("target", ["rust", "java", "python"])
def test_it_writes_the_same_files_as_linux_does_for_windows(
    machine, installed, tmp_path, target
):
    header = machine.cudnn.parents[1] / "include" / "cudnn.h"
    there, here = tmp_path / "café au lait", tmp_path / "here"
    env = {
        "PYTHONPATH": [installed, machine.site],
        "CUDNNGEN_CACHE": tmp_path / "cache",
    }
    env |= {"PYTHONUTF8": "0", "USERPROFILE": tmp_path}
    options = [target, "--header", header, "-o"]
    machine.run(
        machine.python, "-m", "cudnngen", *options, there, env=env, cwd=tmp_path
    )
    cudnngen(*options, here, "--triple", "x86_64-pc-windows-msvc")
    assert contents(there).keys() == contents(here).keys()
    assert [k for k, v in contents(there).items() if v != (here / k).read_bytes()] == []
    if target == "python":
        env["PYTHONPATH"] = [there, machine.site]
        printed = machine.run(machine.python, SAMPLE, env=env).stdout
        assert printed.splitlines() == SAMPLE_OUTPUT
