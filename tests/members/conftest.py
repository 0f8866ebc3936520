from pathlib import Path

import pytest

from tests.support import build_library

HEADER = Path(__file__).with_name("members.h")


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("members")
    return build_library(folder, "members", HEADER.with_suffix(".c"))
