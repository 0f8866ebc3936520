import pytest

from tests.support import PINNED
from tests.support.rust import generate_crate


@pytest.fixture(scope="session")
def cudnn_crate(tmp_path_factory):
    return generate_crate(tmp_path_factory.mktemp("cudnn-sys"), "--cudnn", PINNED)
