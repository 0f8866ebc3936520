"""What the parser makes of C."""

import pytest

from cudnngen import ir
from cudnngen.ir.c_syntax import declare
from cudnngen.ir.validation import first_problem


def reasons(api):
    return {each.name: each.reason for each in api.skipped}


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        ("const char *const *x", "const char *const *x"),
        ("const row x", "const int *x"),
        ("row *x", "row *x"),
        ("int x[2][3]", "int (*x)[3]"),
        ("int x[static 2]", "int *x"),
        ("volatile unsigned x", "unsigned int x"),
        ("size_t x", "size_t x"),
        ("uint64_t *restrict x", "uint64_t *x"),
        ("__typeof__(1.0f) x", "float x"),
        ("void x(int)", "f_x x"),
    ],
)
def test_parameter_types(read, written, read_as):
    prelude = "#include <stddef.h>\n#include <stdint.h>\ntypedef int row[4];\n"
    (parameter,) = read(f"{prelude}void f({written});").by_name["f"].parameters
    assert declare(parameter.type, "x") == read_as


def test_a_home_made_standard_name_keeps_its_real_meaning(read):
    api = read("typedef long int32_t; typedef int bool; bool f(int32_t x);")
    assert api.resolve(api.by_name["f"].parameters[0].type) == ir.Primitive("long")
    assert api.resolve(api.by_name["f"].returns) == ir.INT


def test_records_follow_what_they_hold(read):
    api = read(
        "typedef struct outer outer; struct inner;"
        "struct link { struct inner *i; outer *o; };"
        "struct inner { struct link link; }; struct outer { struct inner inner[2]; };"
    )
    assert [each.name for each in api.records] == ["link", "inner", "outer"]
    assert first_problem(api) is None


def test_a_tag_gives_way_to_a_function(read):
    api = read("struct stat { int size; }; int stat(struct stat *out);")
    assert api.by_name["struct_stat"].spelling == "struct stat"
    assert isinstance(api.by_name["stat"], ir.Function)


def test_layouts_that_fields_do_not_explain_become_storage(read):
    api = read(
        "#pragma pack(push, 2)\nstruct two { char a; int b; };\n#pragma pack(pop)\n"
        "struct gap { char a; _Alignas(8) char b; };"
        "struct wide { long double x; }; struct holder { struct gap gap; };"
        "void by_pointer(struct gap *p); void by_value(struct holder h);"
    )
    assert (api.by_name["two"].pack, api.by_name["two"].size) == (2, 6)
    assert (api.by_name["gap"].fields, api.by_name["gap"].size) == ((), 16)
    assert reasons(api).keys() == {"wide", "by_value"}
    assert [each.offset for each in api.by_name["gap"].stored_fields] == [0, 8]
    assert "by_pointer" in api.by_name


def test_a_pointer_to_what_cannot_be_bound_is_still_a_pointer(read):
    api = read(
        "typedef __int128 big; void f(big *p); void g(big v); void h(long double *p);"
    )
    assert [each.name for each in api.functions] == ["f", "h"]
    assert isinstance(api.by_name["big"], ir.Opaque)
    assert "__int128" in reasons(api)["g"]


def test_macros_that_hold_no_value_are_no_finding(read):
    api = read(
        '#define API __attribute__((visibility("default")))\n#define LINK extern\n'
        "#define RESTRICT __restrict\n#define GONE 1\n#undef GONE\n"
        "enum { RED = 4 };\n#define RED RED\n"
        "#define AGAIN 1\n#undef AGAIN\n#define AGAIN 2\n"
    )
    assert {each.name: each.value for each in api.declarations} == {
        "RED": 4,
        "AGAIN": 2,
    }
    assert api.skipped == ()


def test_unusable_macros_are_reported_and_harm_no_other(read):
    api = read(
        "int now(void);\n#define OPEN {\n#define PAREN (\n#define CALL now()\n"
        '#define BUILT __DATE__\n#define WIDE L"w"\n#define NAME(x) #x\n'
        "#define SIZE(x) sizeof(x)\n#define SET(x) ((x) = 1)\n#define LAST 5\n"
    )
    unusable = {"OPEN", "PAREN", "CALL", "BUILT", "WIDE", "NAME", "SIZE", "SET"}
    assert reasons(api).keys() == unusable
    assert api.by_name["LAST"].value == 5


def test_macros_as_second_names(read):
    api = read(
        "int run_v2(int a, int b);\n#define run run_v2\n#define go(a, b) run_v2(a, b)\n"
        "#define all(...) run_v2(__VA_ARGS__)\n#define swapped(a, b) run_v2(b, a)\n"
        "#define count_t unsigned short\n"
    )
    assert [each.name for each in api.aliases] == ["run", "go", "all"]
    assert "swapped" in reasons(api)
    assert api.by_name["count_t"].type == ir.Primitive("unsigned short")


def test_what_is_bound(read, tmp_path):
    (tmp_path / "vendor").mkdir()
    (tmp_path / "beside.h").write_text("int beside(void);")
    (tmp_path / "vendor" / "far.h").write_text(
        "typedef int need; typedef int no; int far(void);"
    )
    text = '#include "beside.h"\n#include "vendor/far.h"\n'
    text += "need own(void); int other(need n);"
    api = read(text)
    assert set(api.by_name) == {"beside", "need", "own", "other"}
    assert api.by_name["need"].foreign
    assert set(read(text, bind=("far.h",)).by_name) == {
        "need",
        "no",
        "far",
        "own",
        "other",
    }
    assert reasons(api).keys() == {"vendor/far.h"}
    assert read(text, skip=("o*", "vendor/*")).skipped == ()
    assert reasons(read(text, skip=("need", "vendor/*"))).keys() == {"own", "other"}


def test_defines(read):
    assert read("#define TWICE (N * 2)", defines=("N=21",)).by_name["TWICE"].value == 42


def test_a_later_typedef_of_an_enums_tag_does_not_rename_it(read):
    api = read("typedef enum tag { A } name;\ntypedef enum tag tag;\ntag get(name n);")
    assert [each.name for each in api.enums] == ["name"]
    assert api.by_name["tag"].type == ir.Named("name")
    assert api.by_name["get"].returns == ir.Named("tag")


def test_opaque_storage_is_not_passed_by_value_after_its_own_callback_did(read):
    api = read("""
        struct s { void (*f)(struct s); char c; int i __attribute__((packed)); };
        void take(struct s value);
    """)
    assert "take" not in api.by_name
    assert "passes s by value" in reasons(api)["take"]
