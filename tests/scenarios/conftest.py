import pytest

from tests.scenarios.toy import JavaBuild, PythonBuild, RustBuild


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    return PythonBuild(tmp_path_factory.mktemp("toy-python"))


@pytest.fixture(scope="session")
def rust(tmp_path_factory):
    return RustBuild(tmp_path_factory.mktemp("toy-rust"))


@pytest.fixture(scope="session")
def java(tmp_path_factory):
    return JavaBuild(tmp_path_factory.mktemp("toy-java"))


@pytest.fixture
def build(request, language):
    return request.getfixturevalue(language)
