"""What the parser binds and skips of initialisers, variables and odd fields."""

import json
import re

import pytest

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.ir import snapshot
from cudnngen.parse import Header, parse
from tests.members.conftest import HEADER


@pytest.fixture(scope="module")
def api():
    return parse(Header(HEADER))


def read(tmp_path, text):
    (tmp_path / "lib.h").write_text(text, "utf-8")
    api = parse(Header(tmp_path / "lib.h"))
    return api, {each.name: each.reason for each in api.skipped}


def test_a_snapshot_holds_everything(api):
    assert snapshot.loads(snapshot.dumps(api)) == api


@pytest.mark.parametrize(
    ("name", "key", "change", "message"),
    [
        ("flags_t", "stored_fields", {"offset": 8}, "outside its storage"),
        ("flags_t", "stored_fields", {"bits": {"start": 0, "width": 65}}, "<= 64"),
        ("flags_t", "stored_fields", {"name": "a;b"}, "not an identifier"),
        ("NAMED", "values", {"path": ["none"]}, "no member"),
        ("NAMED", "values", {"value": 0.5}, "cannot hold"),
    ],
)
def test_a_damaged_snapshot_is_refused(api, name, key, change, message):
    data = json.loads(snapshot.dumps(api))
    next(e for e in data["declarations"] if e["name"] == name)[key][0] |= change
    with pytest.raises(InputError, match=message):
        snapshot.loads(json.dumps(data))


def test_storage_outlives_a_skipped_type(api):
    rest = api.excluding({"level_t", "flags_t"})
    kinds, tight = (rest.by_name[name].stored_fields for name in ("kinds_t", "tight_t"))
    assert (kinds[1].type, kinds[1].bits.width) == (ir.INT, 2)
    assert tight[-1].opaque and rest.size_of(tight[-1].type) == 8
    assert snapshot.loads(snapshot.dumps(rest)) == rest


def test_which_struct_an_initializer_is_for(tmp_path):
    api, skipped = read(
        tmp_path,
        """
        typedef struct { int x, y; } point_t;
        struct size { int width, height; };
        typedef struct { unsigned long size; void (*run)(void); long double odd; } job;
        typedef struct { float a, b, c, d; } quad_t;
        void run(void);
        #define POINT_INIT { 1 }
        #define DEFAULT_SIZE { 1, 2 }
        #define WIDE { .width = 9 }
        #define CAST (struct size){ 3 }
        #define SIZED { sizeof(job) }
        #define ONES_INIT { 1, 1, 1, 1 }
        #define EITHER_INIT { 1, 2 }
        #define PRIMES { 2, 3, 5, 7 }
        #define JOB_INIT { 0, run }
        #define JOB_DEFAULTS { .odd = 1 }
        #define QUAD_INIT { __LINE__ }
        #define POINT(x) { x, x }
        #define SWAP { int t; }
        #define OPEN } {
        #define height 5
        """,
    )
    assert {each.name: each.type.name for each in api.initializers} == {
        "POINT_INIT": "point_t",
        "DEFAULT_SIZE": "size",
        "WIDE": "size",
        "CAST": "size",
        "SIZED": "job",
        "ONES_INIT": "quad_t",
    }
    assert "more than one struct" in skipped["EITHER_INIT"]
    assert "nothing shows" in skipped["PRIMES"]
    assert "its run is no number" in skipped["JOB_INIT"]
    assert "its odd is no number" in skipped["JOB_DEFAULTS"]
    assert {"QUAD_INIT", "POINT", "SWAP", "OPEN"} < skipped.keys()


@pytest.mark.parametrize(
    ("fields", "values"),
    [
        ("union { float v __attribute__((vector_size(8))); int i; } u;", "{{1, 2}}"),
        ("union { struct { int a; volatile int b; } s; long l; } u;", "{{2, 3}}"),
        ("struct { int é; } inner;", "{5}"),
        ("unsigned __int128 wide : 70;", "5"),
        ("long double odd;", "-0.0L"),
        ("const char *a, *b;", r'"a\0b", "a"'),
    ],
)
def test_an_initializer_is_bound_whole_or_not_at_all(fields, values, tmp_path):
    api, skipped = read(
        tmp_path, f"struct s {{ int n; {fields} }};\n#define S_INIT {{ 1, {values} }}"
    )
    assert not api.initializers
    assert re.search("is no number|is left out", skipped["S_INIT"])


def test_variables_that_no_library_exports_are_skipped(tmp_path):
    api, skipped = read(
        tmp_path,
        """
        extern const int table[4];
        static int own;
        extern __thread int last_error;
        extern long double odd;
        static inline int twice(int n) { return 2 * n; }
        """,
    )
    assert [each.name for each in api.declarations] == ["table"]
    assert isinstance(api.by_name["table"], ir.Variable)
    assert "thread-local" in skipped["last_error"]
    assert skipped.keys() == {"own", "last_error", "odd", "twice"}


@pytest.mark.parametrize(
    "text",
    [
        "struct s { void (*f)(struct s); int bit : 1; };",
        "struct s { struct s (*f)(void); long double odd; };",
        "struct s; typedef void (*f)(struct s); struct s { f g; int bit : 1; };",
        "struct s; typedef void f(struct s); struct s { f *g; int bit : 1; };",
        "struct b { int bit : 1; }; struct s { void (*f)(struct s); struct b b; };",
        "struct b { int bit : 1; }; typedef void (*f)(struct b);",
    ],
)
def test_no_callback_takes_storage_by_value(text, tmp_path):
    api, skipped = read(tmp_path, text)
    assert not [each for each in api.typedefs if each.signature]
    assert any("by value" in reason for reason in skipped.values())
    assert snapshot.loads(snapshot.dumps(api)) == api


def test_a_typedef_that_realigns_a_number_leaves_it_a_number(tmp_path):
    wide = "typedef int wide_t __attribute__((aligned(16)));"
    api, _ = read(tmp_path, f"{wide} struct s {{ char c; wide_t n; }};")
    field = api.by_name["s"].stored_fields[1]
    assert (field.type, field.offset) == (ir.INT, 16)
