import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.corpus.packages import EVERYDAY, PACKAGES
from tests.platforms.emulated import Qemu, Wine
from tests.slow import is_slow
from tests.support import CASES, EVERYDAY_RELEASES, RELEASES, build_library
from tests.support.machines import Machine

settings.register_profile(
    "hunt", deadline=None, suppress_health_check=list(HealthCheck), print_blob=True
)


def pytest_addoption(parser):
    parser.addoption(
        "--require-gpu",
        action="store_true",
        help="fail the GPU tests, rather than skip them, where there is no GPU",
    )
    parser.addoption(
        "--slow",
        action="store_true",
        help="add the long builds that tests/slow.py lists",
    )
    parser.addoption(
        "--publishing",
        action="store_true",
        help="add the slow checks of published packages (they need gpg and actionlint)",
    )
    parser.addoption(
        "--libraries",
        action="store_true",
        help="test each of CUDA's libraries in each language (it downloads 1.5 GB)",
    )
    parser.addoption(
        "--all-releases",
        action="store_true",
        help="test all eight cuDNN releases, not three (7.6.5 needs a conda client)",
    )
    parser.addoption(
        "--platforms",
        action="store_true",
        help="run only the tests that take a machine, under Wine and qemu",
    )
    parser.addoption(
        "--corpus",
        action="store_true",
        help="run only the tests on Debian's headers, with all the packages",
    )


def pytest_configure(config):
    # As activation would: Rust and Java programs find NVIDIA's wheel through this.
    os.environ["VIRTUAL_ENV"] = sys.prefix


def pytest_generate_tests(metafunc):
    """A test that takes `release` runs once for each cuDNN release."""
    if "release" in metafunc.fixturenames:
        everything = metafunc.config.getoption("--all-releases")
        metafunc.parametrize("release", RELEASES if everything else EVERYDAY_RELEASES)
    if "corpus_package" in metafunc.fixturenames:
        everything = metafunc.config.getoption("--corpus")
        chosen = {e.name: e for e in PACKAGES if everything or e.name in EVERYDAY}
        metafunc.parametrize(
            "corpus_package", chosen.values(), ids=chosen, scope="module"
        )
    if "machine" in metafunc.fixturenames:
        emulate = metafunc.config.getoption("--platforms")
        machines = [Wine, Qemu] if emulate else [Machine]
        names = [each.name for each in machines]
        metafunc.parametrize(
            "machine", machines, indirect=True, ids=names, scope="session"
        )


def pytest_collection_modifyitems(config, items):
    switches = ("--slow", "--all-releases", "--require-gpu")
    wants_slow = any(map(config.getoption, switches))

    def applies(item):
        if config.getoption("--corpus"):
            return "corpus_package" in item.fixturenames
        if is_slow(item.nodeid) and not wants_slow:
            return False
        if "machine" not in item.fixturenames:
            return not config.getoption("--platforms")
        machine = item.callspec.params["machine"]
        if machine is Qemu and item.get_closest_marker("any_processor"):
            return False
        return not item.get_closest_marker("linux" if machine.is_windows else "windows")

    config.hook.pytest_deselected(items=[each for each in items if not applies(each)])
    items[:] = filter(applies, items)


@pytest.fixture(scope="session")
def machine(request):
    machine = request.param()
    machine.prepare()
    return machine


@pytest.fixture(scope="session")
def cases_library(tmp_path_factory):
    """libcases.so, which implements every header that cases/all.h includes."""
    folder = tmp_path_factory.mktemp("cases")
    flags = ["-Wno-deprecated-declarations"]
    return build_library(folder, "cases", CASES / "cases.c", flags=flags)
