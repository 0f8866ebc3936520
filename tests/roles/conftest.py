from functools import cache

import pytest

from cudnngen.roles import find_roles
from cudnngen.sources import Source, load
from tests.support import PINNED


@pytest.fixture(scope="session")
def roles_of():
    """A release's API and its roles, found with comments switched off."""

    @cache
    def find(release=PINNED):
        loaded = load(Source(cudnn=release), docs=False)
        return loaded.api, find_roles(loaded.api, loaded.profile)

    return find
