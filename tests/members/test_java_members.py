"""C's rarer members and variables, used from Java."""

from tests.members.conftest import HEADER
from tests.support import cudnngen
from tests.support.java import compile_program, package


def test_program(library, tmp_path):
    warnings = cudnngen("java", "--header", HEADER, "-o", tmp_path / "java").stderr
    assert "skipped lib_log: JavaCPP cannot pass a variable number" in warnings
    source = HEADER.with_name("Members.java")
    program = compile_program(tmp_path, package(tmp_path / "java"), source)
    program.run(env={"MEMBERS_LIBRARY": library})
