from functools import cache

import pytest

from cudnngen.plans import checked_api
from cudnngen.roles import find_roles
from cudnngen.sources import Source, load
from cudnngen.sources.releases import Release
from tests.libraries.cuda_releases import CUDA_13, SMALL
from tests.roles.cuda_libraries import installed
from tests.support import PINNED


@pytest.fixture(scope="session")
def roles_of():
    """A release's API and its roles, found with comments switched off."""

    @cache
    def find(release=PINNED):
        loaded = load(Source(cudnn=release), docs=False)
        return loaded.api, find_roles(loaded.api, loaded.profile)

    return find


@pytest.fixture(scope="session")
def library_of(pytestconfig):
    """The checked layer of one of CUDA's other libraries, with the header's comments.

    The version "installed" is that of the wheel in this environment.
    """

    @cache
    def find(name, version, *defines):
        if version == "installed":
            source = Source(**installed(name))
        elif (name in SMALL and version == CUDA_13[name]) or pytestconfig.getoption(
            "--libraries"
        ):
            source = Source(release=Release(name, version), define=defines)
        else:
            pytest.skip("it needs --libraries")
        loaded = load(source)
        return checked_api(loaded.api, loaded.profile)

    return find
