"""Every scenario runs from each language, through a probe that takes these steps.

load                      the library's file
version, create           what cudnnGetVersion or cudnnCreate returns
lacking                   the same of a function that the mocks lack
descriptors               the bytes of a 2x3x4x5 float tensor
finalize                  the status of finalizing an empty backend descriptor
raw-heuristics            the status of making a heuristics descriptor
pointwise, heuristics     "made", if the checked layer can make that descriptor
graph DEVICE              "made", if a matmul can be built for the device in that file
available NAME            "true" or "false"
open FILE, move FROM TO   "done"; neither involves the bindings
maps                      /proc/self/maps

An error of the loader is answered with "refused: " and its message.
"""

from pathlib import Path

import pytest

from tests.loading.copies import Copies
from tests.support import ROOT
from tests.support.java import compile_program, cudnn_bindings

PROBES = Path(__file__).with_name("probes")
GENERATED = ROOT / "generated"


@pytest.fixture(scope="session", params=["python", "rust", "java"])
def language(request):
    return request.param


@pytest.fixture(scope="session")
def copies(machine, tmp_path_factory):
    return Copies(machine, tmp_path_factory.mktemp("copies"))


@pytest.fixture(scope="session")
def probe(machine, language, tmp_path_factory):
    """Runs steps, with no variables but the given ones. Gives the answers."""
    folder = tmp_path_factory.mktemp("probe")
    if language == "python":
        command = [machine.python, "-S", PROBES / "probe.py"]
    elif language == "rust":
        crates = (GENERATED / "rust", GENERATED / "rust" / "checked")
        command = [machine.build_rust(folder, PROBES / "probe.rs", *crates)]
    else:
        project, classpath = cudnn_bindings(tmp_path_factory)
        program = compile_program(folder, classpath, PROBES / "Probe.java")
        command = [*machine.java_command(program, project), "Probe"]
    defaults = {"HOME": folder, "PATH": folder, "PYTHONPATH": GENERATED / "python"}

    def answers(*steps, **variables):
        words = ([each] if isinstance(each, str) else each for each in steps)
        arguments = ("=".join(map(machine.text, each)) for each in words)
        result = machine.run(*command, *arguments, env=defaults | variables)
        if language == "rust" and "panicked" in result.stderr:
            assert "main.rs:" in result.stderr  # At the call, and not in the crate.
        return result.stdout.splitlines()

    if "was not found" not in answers("load")[0]:
        pytest.skip("this machine has a cuDNN of its own")
    return answers
