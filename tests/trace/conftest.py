import os

import pytest
from filelock import FileLock

from tests.trace.kit import Kit


@pytest.fixture(scope="session")
def build_kit(tmp_path_factory):
    """Each kit is built once for all of a test run."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def build(sanitizers=None):
        kit = Kit(shared / f"trace-{sanitizers}".replace(",", "-"), sanitizers)
        with FileLock(f"{kit.folder}.lock"):
            if not kit.program.exists():
                kit.build()
        return kit

    return build


@pytest.fixture(scope="session")
def kit(build_kit):
    return build_kit()


@pytest.fixture(scope="session", params=["address,undefined", "thread"])
def sanitized(request, build_kit):
    return build_kit(request.param)


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "a trace.jsonl"
