import pytest


@pytest.fixture
def slow(request):
    if not request.config.getoption("--publishing"):
        pytest.skip("--publishing runs it")
