import sys
from functools import cache

import pytest

from tests.released.readings import Workspace
from tests.released.surfaces import BINDINGS, java_classpath
from tests.support import ROOT


@pytest.fixture(scope="session")
def project_of(tmp_path_factory):
    """Today's bindings, by label and language."""

    @cache
    def generate(label, language):
        folder = tmp_path_factory.mktemp(label) / language
        return BINDINGS[label].generate(ROOT, sys.executable, language, folder)

    return generate


@pytest.fixture(scope="session")
def classpath_of(project_of):
    return cache(
        lambda label: java_classpath(BINDINGS[label], project_of(label, "java"))
    )


@pytest.fixture
def work(tmp_path):
    return Workspace.unpack(sys.executable, tmp_path / "work")
