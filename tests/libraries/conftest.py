"""One project holds all of the libraries, and a probe in each language uses it.

load NAME    "loaded", or "refused: " and the loader's message
compile      the status with which NVRTC compiles an empty kernel
streams      "one type", after giving one stream to each library
"""

import json
from pathlib import Path

import pytest

from tests.libraries.cuda_releases import CUDA_13, SMALL
from tests.support import PINNED, cudnngen
from tests.support.java import compile_program, package
from tests.support.machines import Machine

PROBES = Path(__file__).with_name("probes")
LANGUAGES = ("python", "rust", "java")
HERE = Machine()


@pytest.fixture(scope="session")
def needs(pytestconfig):
    """An ordinary run skips the large libraries and the compiled languages."""

    def skip_unless_asked(*names):
        is_quick = {"python", *SMALL}.issuperset(names)
        if not (is_quick or pytestconfig.getoption("--libraries")):
            pytest.skip("it needs --libraries")

    return skip_unless_asked


@pytest.fixture(scope="session", params=LANGUAGES)
def language(request, needs):
    needs(request.param)
    return request.param


@pytest.fixture(scope="session")
def project(pytestconfig, tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    everything = pytestconfig.getoption("--libraries")
    names = CUDA_13 if everything else SMALL
    releases = [*(f"{each}:{CUDA_13[each]}" for each in names), f"cudnn:{PINNED}"]
    (folder / "cudnngen.toml").write_text(f"""format = 1
[[bindings]]
releases = {json.dumps(releases)}
targets = {json.dumps(LANGUAGES if everything else ["python"])}
no-docs = true
""")
    cudnngen("generate", cwd=folder)
    return folder


@pytest.fixture(scope="session")
def probe(project, language, tmp_path_factory):
    """Runs one step with no variables but the given ones, and gives the answer."""
    folder = tmp_path_factory.mktemp("probe")
    roots = [project / "generated" / name / language for name in (*CUDA_13, "cudnn")]
    if language == "python":
        command = [HERE.python, "-S", PROBES / "probe.py"]
    elif language == "rust":
        command = [HERE.build_rust(folder, PROBES / "probe.rs", *roots)]
    else:
        jars = dict.fromkeys(jar for root in roots for jar in package(root))
        program = compile_program(folder, tuple(jars), PROBES / "Probe.java")
        command = [*HERE.java_command(program, roots[0]), "Probe"]
    defaults = {"HOME": folder, "PATH": folder, "PYTHONPATH": roots}
    return lambda *step, **variables: HERE.run(
        *command, *step, env=defaults | variables
    ).stdout.strip()
