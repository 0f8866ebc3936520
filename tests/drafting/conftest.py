from functools import cache
from pathlib import Path

import pytest

from cudnngen.sources import Source, load
from cudnngen.sources.releases import Release
from tests.libraries.cuda_releases import CUDA_13, SMALL
from tests.roles.cuda_libraries import INSTALLED, installed
from tests.support import PINNED


@pytest.fixture(scope="session")
def loaded(pytestconfig):
    """A library's API, with its built-in profile if it has one."""

    @cache
    def find(name):
        if name == "gizmo":
            source = Source(header=Path(__file__).with_name("gizmo.h"))
        elif name == "cudnn":
            source = Source(cudnn=PINNED)
        elif name in INSTALLED:
            source = Source(**installed(name))
        elif name in SMALL or pytestconfig.getoption("--libraries"):
            source = Source(release=Release(name, CUDA_13[name]))
        else:
            pytest.skip("it needs --libraries")
        return load(source, docs=False)

    return find
