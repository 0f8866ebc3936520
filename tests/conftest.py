import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import CASES, EVERYDAY_RELEASES, RELEASES, build_library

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
        "--publishing",
        action="store_true",
        help="add the slow checks of published packages (they need gpg and actionlint)",
    )
    parser.addoption(
        "--all-releases",
        action="store_true",
        help="test all eight cuDNN releases, not three (7.6.5 needs a conda client)",
    )


def pytest_configure(config):
    # As activation would: Rust and Java programs find NVIDIA's wheel through this.
    os.environ["VIRTUAL_ENV"] = sys.prefix


def pytest_generate_tests(metafunc):
    """A test that takes `release` runs once for each cuDNN release."""
    if "release" in metafunc.fixturenames:
        everything = metafunc.config.getoption("--all-releases")
        metafunc.parametrize("release", RELEASES if everything else EVERYDAY_RELEASES)


@pytest.fixture(scope="session")
def cases_library(tmp_path_factory):
    """libcases.so, which implements every header that cases/all.h includes."""
    folder = tmp_path_factory.mktemp("cases")
    flags = ["-Wno-deprecated-declarations"]
    return build_library(folder, "cases", CASES / "cases.c", flags=flags)
