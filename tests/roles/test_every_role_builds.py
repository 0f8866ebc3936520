"""Each role, on each type that can have it, gives code that builds or no code."""

import sys
from itertools import product
from typing import get_args

import pytest

from cudnngen.profiles.roles_section import RoleName
from tests.support import build_library, cudnngen, run
from tests.support.java import maven
from tests.support.python import generate, run_program
from tests.support.rust import cargo, generate_crate

HEADER = """
#include <stddef.h>
#include <stdint.h>
typedef enum { OK, BAD } status;
typedef enum { F32 } kind_t;
typedef struct { float x, y; } point_t;
typedef union { int a; float b; } either_t;
typedef float quad_t[4];
typedef struct box *__box_t;
typedef struct lid *lid_t;
typedef uint64_t address_t;
status __box_open(__box_t *box);
status __box_close(__box_t *box);
status box_get_size(__box_t box, size_t *size);
"""
PROFILE = """
format = 2
name = "allRoles"
status_type = "status"
roles.data_types.F32 = { bits = 32, encoding = "f32" }
[roles.conventions]
lifetimes = { close = "open" }
other_verbs_use = true
addresses = ["address_t"]
"""
VALUES = ["int", "size_t", "_Bool", "kind_t", "point_t", "address_t"]
VALUES += ["short", "long", "double", "__box_t", "lid_t"]
POINTED = [*VALUES, "void", "char", "uint8_t", "either_t", "quad_t", "struct box"]
POINTED += ["void *", "void *const", "char *", "char *const", "float *"]
TYPES = VALUES + [f"{const}{e} *" for e in POINTED for const in ("", "const ")]
LENGTHS = ['counter = "n"', "fixed = 3", 'ask = "box_get_size.size", of = "box"']
FACTS = [
    *product(get_args(RoleName), [""]),
    *product(["array", "strings", "bytes"], [f"length = {{ {e} }}" for e in LENGTHS]),
    *product(["array", "bytes"], ['direction = "in"\nlength = { counter = "n" }']),
    *product(["record"], ['direction = "in"', "nullable = true"]),
    *product(["factor", "scale", "element"], ['data_type = "kind"']),
    ("memory", 'on_host = true\nsize = "n"'),
    ("memory", 'on_host = true\nspan = { rows = "n" }'),
    ("object", 'handle = "__box_t"'),
]


def source(folder, types):
    """The parameter has a name that generated closures like too."""
    header, profile = [HEADER], [PROFILE]
    for number, (role, more) in enumerate(FACTS):
        header += (
            f"status f{number}_{place}(__box_t box, kind_t kind, int n, {each} it);"
            for place, each in enumerate(types)
        )
        rule = f'functions = "f{number}_*"\nnames = "it"\nrole = "{role}"\n{more}'
        profile.append(f"[[roles.parameters]]\n{rule}")
    (folder / "roles.h").write_text("\n".join(header))
    (folder / "roles.toml").write_text("\n".join(profile))
    return "--header", folder / "roles.h", "--profile", folder / "roles.toml"


@pytest.mark.parametrize(
    "types", [["const void **", "const void *const *"], TYPES], ids=["few", "all"]
)
def test_rust(types, tmp_path):
    crate = generate_crate(tmp_path / "crate", *source(tmp_path, types))
    assert "Arguments::new" in (crate / "checked/src/functions.rs").read_text()
    assert "warning" not in cargo("check", cwd=crate / "checked").stderr


def test_java(tmp_path):
    cudnngen("java", *source(tmp_path, TYPES), "-o", tmp_path / "java")
    maven(tmp_path / "java", "compile", "-Djavacpp.compiler.skip=true")
    assert list(tmp_path.glob("java/target/classes/**/checked/Box.class"))


def test_python_types(tmp_path):
    generate(tmp_path / "out", *source(tmp_path, TYPES))
    run(sys.executable, "-m", "mypy", "--strict", "allRoles_sys", cwd=tmp_path / "out")


def test_python_calls_a_destructor_whose_name_a_class_would_rewrite(tmp_path):
    generate(tmp_path / "out", *source(tmp_path, []))
    (tmp_path / "box.c").write_text("""
        #include <stdio.h>
        int __box_open(void **box) { *box = stdout; return 0; }
        int __box_close(void **box) { return fputs("closed", *box) < 0; }
    """)
    env = {"ALLROLES_LIBRARY": build_library(tmp_path, "box", tmp_path / "box.c")}
    code = "from allRoles_sys import checked\nchecked.box_open().close()"
    assert run_program(code, tmp_path / "out", env=env).stdout == "closed"
