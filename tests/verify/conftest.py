from pathlib import Path

import pytest

from cudnngen.sources import Source
from tests.support import require
from tests.support.verify import generate


@pytest.fixture(autouse=True)
def tools(monkeypatch, tmp_path_factory):
    require("cc")
    monkeypatch.setenv(
        "CARGO_TARGET_DIR", str(tmp_path_factory.getbasetemp() / "cargo")
    )


@pytest.fixture
def sample():
    return Source(header=Path(__file__).with_name("sample.h"))


@pytest.fixture
def bindings(tmp_path, sample):
    """Generates the sample's bindings for a target, and gives their folder."""

    def bindings(target):
        generate(target, tmp_path / "out" / target, sample)
        return tmp_path / "out" / target

    return bindings
