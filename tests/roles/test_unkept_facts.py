"""What a profile of format 2 states is honoured, or else its function is raw-only."""

import re

import pytest

from cudnngen.plans import checked_api
from cudnngen.plans.steps import Keep
from cudnngen.roles import Fixed, OutArray, find_roles
from cudnngen.roles.find import misfits
from cudnngen.sources import Source, load
from tests.roles.cuda_libraries import is_safe
from tests.support import ROOT

HEADER = """
#include <stddef.h>
typedef enum { OK, FAILED } status;
typedef enum { NARROW, WIDE } width;
typedef struct { int used; int items[]; } list;
typedef struct { int flag : 1; void *next; } link;
typedef struct box_s *box;
typedef struct lid_s *lid;
status box_open(box *made);
status box_close(box b);
status lid_open(lid *made);
status lid_close(lid l);
status read_rank(box b, int *rank);
"""
PROFILE = """
format = 2
status_type = "status"
[roles.conventions]
lifetimes = { close = "open", free = "alloc" }
verbs = { put = "set", read = "get", release = "destroy" }
other_verbs_use = true
single_pointers = true
strings = true
counts = ["n"]
"""
FACT = '[[roles.parameters]]\nnames = "x"\n'


@pytest.fixture
def read(tmp_path):
    def read(header, profile):
        (tmp_path / "lib.h").write_text(header)
        (tmp_path / "lib.toml").write_text(profile)
        loaded = load(Source(header=tmp_path / "lib.h", profile=tmp_path / "lib.toml"))
        return loaded.api, loaded.profile

    return read


def test_the_first_profile_of_the_manual(read):
    page = (ROOT / "docs" / "roles.md").read_text().partition("## A first profile")[2]
    header, profile, *_ = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    roles = find_roles(*read(header, profile))
    assert [each.name.pascal for each in roles.handles.values()] == ["Box"]
    assert {
        call.name.snake: [each.name.snake for each in call.inputs]
        for call in roles.calls.values()
    } == {"box_open": [], "box_put_sides": ["box", "sides"], "box_read_color": ["box"]}
    [color] = roles.calls["gizmo_box_read_color"].outputs
    assert color.role.capacity == Fixed(4)


@pytest.mark.parametrize(
    ("declaration", "rules", "reason"),
    [
        ("put(box b, const char *x)", FACT + 'kept_by = "b"', "x cannot be kept"),
        ("put(box b, int n, const int *x)", FACT + 'kept_by = "b"', "x cannot be kept"),
        (
            "run(const char *x, int bytes)",
            FACT + 'length = { counter = "bytes" }',
            "x has a length",
        ),
        ("read(box b, int *x)", FACT + 'direction = "in,out"', "x is read"),
        (
            "put(box b, int n, const lid *x)",
            FACT + 'role = "array"',
            "the handles in x cannot be kept",
        ),
        (
            "run(int n, const lid *x)",
            FACT + 'role = "array"\nchanged = true',
            "the handles in x cannot be changed",
        ),
        (
            "run(int n, const int *x)",
            FACT + "length = { less = 2 }",
            "no array before x gives n",
        ),
        ("release(box x)", FACT + 'role = "object"', "it may destroy"),
        ("run(const list *x)", "", "x ends in an array"),
        ("read(list *x)", "", "x ends in an array"),
        ("read(int n, list x[])", "", "x ends in an array"),
        ("run(const link *x)", "", "x is opaque storage"),
        (
            "run(void *x, int bytes)",
            FACT + 'role = "memory"\non_host = true',
            "x may be a host array, and its size is unknown",
        ),
        (
            "run(void *x, float size)",
            FACT + 'role = "memory"\nspan = { element = "size" }',
            "the length of x is unknown",
        ),
        ("read(box b, int *x, size_t *n)", "", "n seems to count x"),
        ("release(int device)", "", "it may destroy"),
        (
            "put(box b, lid x)",
            '[roles.threads]\nbox = "shared"',
            "b keeps x, which has a stricter rule",
        ),
        (
            "read(box b, lid *x)",
            '[roles.threads]\nbox = "exclusive"',
            "b keeps x, which has a stricter rule",
        ),
        (
            "run(width w, const void *x)",
            FACT + 'role = "scale"\ndata_type = "w"',
            "an enum that data_types lacks",
        ),
    ],
)
def test_a_function_stays_raw_only(read, declaration, rules, reason):
    roles = find_roles(*read(f"{HEADER}status {declaration};", PROFILE + rules))
    [raw_only] = roles.raw_only
    assert declaration.startswith(raw_only.function.name)
    assert reason in raw_only.reason


def test_only_a_reviewed_function_is_safe(read):
    header = HEADER + "status read_age(box b, int *age);"
    checked = checked_api(*read(header, PROFILE + '[roles.review]\nsafe = "read_rank"'))
    calls = checked.roles.calls
    assert is_safe(calls["read_rank"], checked)
    assert not is_safe(calls["read_age"], checked)


def test_a_second_destructor_is_not_a_call(read):
    pair = "status box_alloc(box *made); status box_free(box b);"
    roles = find_roles(*read(HEADER + pair, PROFILE))
    assert not {"box_close", "box_free"} & roles.calls.keys()


def test_an_asked_length_makes_an_array(read):
    header = HEADER + "status read_sizes(box b, int *x);"
    rule = FACT + 'length = { ask = "read_rank.rank", of = "b" }'
    [sizes] = find_roles(*read(header, PROFILE + rule)).calls["read_sizes"].outputs
    assert isinstance(sizes.role, OutArray)
    assert sizes.role.capacity.query.output == "rank"


def test_functions_for_errors_must_fit(read):
    header = HEADER + "status name(status s, const char **text); char *why(box b);"
    rules = '[roles.statuses]\ndescribe = "name"\nlast_error = "why"'
    library = read(header, PROFILE + rules)
    statuses = find_roles(*library).statuses
    assert (statuses.describe, statuses.last_error) == (None, None)
    assert list(misfits(*library)) == [
        "roles: name must take a status and return a const char *",
        "roles: why must take a char * and a size_t",
    ]


def test_roles_without_an_enum_of_statuses_are_reported(read):
    library = read("typedef int status; status run(void);", PROFILE)
    assert find_roles(*library) is None
    assert list(misfits(*library)) == [
        "roles: a checked layer needs a status_type that is an enum with a 0"
    ]


def test_setters_of_parts_do_not_release_what_another_keeps(read):
    names = ("put_left", "put_right", "put_box", "put_whole_box")
    header = HEADER + "".join(f"status {each}(box b, lid x);" for each in names)
    steps = (
        step
        for plan in checked_api(*read(header, PROFILE)).plans
        for step in plan.steps
    )
    left, right, whole, again = (each.key for each in steps if isinstance(each, Keep))
    assert len({left, right, whole}) == 3
    assert whole == again


def test_a_reason_is_one_line(read):
    rules = '[roles.raw_only]\nread_rank = "too\\r\\n  slow"'
    assert find_roles(*read(HEADER, PROFILE + rules)).notes == (
        "read_rank is raw-only: too slow",
    )
