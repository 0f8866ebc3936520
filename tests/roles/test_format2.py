"""A profile of format 2 proves only what it states."""

import cProfile
import dataclasses

import pytest

from cudnngen import generation, roles
from cudnngen.errors import InputError
from cudnngen.ir import Primitive
from cudnngen.roles import find_roles
from cudnngen.sources import Source, load

HEADER = """
#include <stddef.h>
typedef enum { TOY_OK, TOY_BAD } Status;
typedef enum { TOY_F32, TOY_F64 } Kind;
typedef struct box *Box;
typedef struct lid *Lid;
typedef unsigned long long Wide;
typedef struct { int x; } Point;
typedef void (*DataHook)(void *data);
Status make_box(Box *box);
Status drop_box(Box box);
"""
PROFILE = 'format = 2\nstatus_type = "Status"\n[roles]\nprefix = "toy"\n'
PAIRED = 'conventions.lifetimes = { drop = "make" }\n'
GETTER = 'conventions.verbs = { get = "get" }\n'


@pytest.fixture
def source(tmp_path):
    def write(parameters, rules, profile=PROFILE):
        (tmp_path / "toy.h").write_text(f"{HEADER}Status get({parameters});")
        (tmp_path / "toy.toml").write_text(profile + rules)
        return Source(header=tmp_path / "toy.h", profile=tmp_path / "toy.toml")

    return write


@pytest.fixture
def outcome(source):
    """The names of the roles in `get`, or why it is raw-only."""

    def find(*arguments):
        loaded = load(source(*arguments))
        found = find_roles(loaded.api, loaded.profile)
        if call := found.calls.get("get"):
            return [type(each.role).__name__ for each in call.arguments]
        return next(e.reason for e in found.raw_only if e.function.name == "get")

    return find


def stating(**facts):
    rules = (f'{{ names = "{name}", {text} }}' for name, text in facts.items())
    return f"parameters = [{', '.join(rules)}]\n"


@pytest.mark.parametrize(
    ("parameters", "others", "convention", "expected"),
    [
        ("Box a", GETTER, PAIRED, "Object"),
        ("Box a", PAIRED, GETTER, "Object"),
        ("Box a", PAIRED, "conventions.other_verbs_use = true", "Object"),
        ("Wide a", "", 'conventions.numbers = "Wide"', "Value"),
        ("Wide a", "", 'conventions.addresses = "Wide"', "Value"),
        ("int *a", GETTER, "conventions.single_pointers = true", "Out"),
        ("const Point *a", "", "conventions.single_pointers = true", "InRecord"),
        ("const char *a", "", "conventions.strings = true", "InString"),
        ("int n, const int a[]", "", 'conventions.counts = "n"', "Count InArray"),
        (
            "DataHook a, void *b",
            "",
            "conventions.user_data = true",
            "Callback UserData",
        ),
    ],
)
def test_a_convention_holds_once_stated(
    outcome, parameters, others, convention, expected
):
    assert isinstance(outcome(parameters, others), str)
    assert outcome(parameters, others + convention) == expected.split()


@pytest.mark.parametrize(
    ("parameters", "role", "expected"),
    [
        ("Wide a", '"value"', "Value"),
        ("Wide a", '"address"', "Value"),
        ("Box a", '"object"', "Object"),
        ("Lid a", '"foreign"', "Foreign"),
        ("void *a", '"memory"', "Memory"),
        ("Kind b, const void *a", '"scale", data_type = "b"', "Value Scale"),
        ("Kind b, const void *a", '"element", data_type = "b"', "Value Element"),
        ("const int *a", '"array", length.fixed = 4', "InArray"),
        ("int *a", '"array", length.fixed = 4', "OutArray"),
        ("const Point *a", '"record"', "InRecord"),
        ("const char *a", '"string"', "InString"),
        ("int *a", '"out"', "Out"),
        ("Box *a", '"created"', "Created"),
        ("int *a", '"unused"', "Null"),
    ],
)
def test_a_role_can_be_given_outright(outcome, parameters, role, expected):
    rules = PAIRED + 'double_types = "TOY_F64"\n'
    assert isinstance(outcome(parameters, rules), str)
    assert outcome(parameters, rules + stating(a=f"role = {role}")) == expected.split()


MEMORY, OBJECT = 'role = "memory", ', 'role = "object", '
ARRAY, SCALE = 'role = "array", ', 'role = "scale", data_type = "b"'


@pytest.mark.parametrize(
    ("parameters", "facts", "reason"),
    [
        ("Box a", {"a": OBJECT + 'kept_by = "a"'}, "a cannot keep a"),
        ("void *a, int b", {"a": MEMORY + 'kept_by = "b"'}, "b cannot keep a"),
        (
            "void *a, Box b",
            {"a": MEMORY + 'kept_by = "b"', "b": OBJECT + "nullable = true"},
            "b cannot keep a",
        ),
        ("void *a, float b", {"a": MEMORY + 'size = "b"'}, "length of a is unknown"),
        ("void *a", {"a": MEMORY + 'size = "b"'}, "length of a is unknown"),
        ("const int *a, int b", {"a": ARRAY + 'length.sum = "b"'}, "length of a is"),
        ("const void *a, int b", {"a": SCALE}, "b cannot give the type of a"),
        ("void *a", {"a": MEMORY + 'kept_by = "b"'}, "a parameter b, which it lacks"),
    ],
)
def test_a_reference_that_cannot_serve_is_refused(outcome, parameters, facts, reason):
    assert reason in outcome(parameters, PAIRED + stating(**facts))


@pytest.mark.parametrize(
    ("rules", "key"),
    [
        ("conventions.strngs = true", "strngs"),
        ('conventions.threads = "some"', "threads"),
        (stating(a='role = "output"'), "role"),
        (stating(a="length.fixed = 0"), "fixed"),
        ("nullable.get = []", "nullable"),
    ],
)
def test_an_error_names_its_key(source, rules, key):
    with pytest.raises(InputError, match=rf"toy\.toml.*\b{key}\b"):
        load(source("int a", rules))


@pytest.mark.parametrize(
    ("facts", "warning"),
    [
        ({"b": "nullable = true"}, "'*.b' matches no parameter"),
        ({"a": 'role = "out"'}, "the type of 'a' cannot have the role out"),
    ],
)
def test_a_rule_that_does_nothing_warns(source, capsys, facts, warning):
    load(source("int a", stating(a='role = "value"')))
    assert capsys.readouterr().err == ""
    load(source("int a", stating(**facts)))
    assert warning in capsys.readouterr().err


def test_format_1_keeps_the_conventions_that_it_assumed(outcome):
    parameters = "const char *name, int nbItems, const int items[], int *found"
    old = PROFILE.replace("format = 2", "format = 1")
    assert isinstance(outcome(parameters, ""), str)
    assert outcome(parameters, "", old) == ["InString", "Count", "InArray", "Out"]
    assert outcome(parameters, 'unused.get = ["found"]', old)[-1] == "Null"


def test_roles_are_frozen_and_differ_by_their_class():
    kind = Primitive("int")
    assert roles.Null(kind) != roles.Out(kind) == roles.Out(kind)
    with pytest.raises(dataclasses.FrozenInstanceError):
        roles.Out(kind).type = None


def test_three_targets_share_one_pass(source, tmp_path):
    given = source("int a", PAIRED)
    jobs = [
        generation.Job(target=each, output=tmp_path / each, source=given)
        for each in ("rust", "java", "python")
    ]
    with cProfile.Profile() as profiler:
        generation.plan(jobs)
    passes = [e for e in profiler.getstats() if e.code is find_roles.__code__]
    assert [each.callcount for each in passes] == [1]
