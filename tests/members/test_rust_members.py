"""C's rarer members, variables and variable arguments, used from Rust."""

import pytest

from tests.members.conftest import HEADER
from tests.support import run
from tests.support.rust import build_program, generate_crate, lint


@pytest.fixture(scope="module")
def crate(tmp_path_factory):
    return generate_crate(tmp_path_factory.mktemp("rust"), "--header", HEADER)


@pytest.mark.parametrize("features", [(), ("link",)], ids=["loaded", "linked"])
def test_program(crate, library, tmp_path, features):
    env = {"MEMBERS_LIBRARY": library, "LD_LIBRARY_PATH": library.parent}
    source = HEADER.with_suffix(".rs")
    run(build_program(tmp_path, source, crate, features=features, env=env), env=env)


def test_the_crate_has_no_warnings(crate):
    lint(crate)
