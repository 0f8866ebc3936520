"""Faults are planted in generated bindings, and in the IR, and each must be caught."""

from dataclasses import replace

from cudnngen import ir
from cudnngen.sources import loading
from tests.support import require
from tests.support.verify import edit, generate, verified


def assert_found(report, expected):
    """Exactly these are wrong, and each for a reason that holds the given words."""
    found = {
        subject: " / ".join(problems)
        for subjects in report.checked.values()
        for subject, problems in subjects.items()
        if problems
    }
    assert found.keys() == expected.keys(), str(report)
    for subject, words in expected.items():
        assert words in found[subject], str(report)


IN_EVERY_LANGUAGE = {
    "subtract": "argument 1 was",
    "widen": "argument 1 was",
    "GREEN": "its value is 3, and in C 2",
    "LIMIT": "its value is 13, and in C 12",
    "TITLE": "b'simple', and in C b'sample'",
    "CATEGORY": "at (-1) it is -1000, and in C 0",
    "pair_t.first": "its offset is 4, and in C 0",
    "pair_t.second": "its offset is 0, and in C 4",
    "measure": "the type of parameter 2 is",
    "start": "it calls stop, and C calls start",
}


def test_python(bindings, sample):
    folder = bindings("python")
    edit(
        folder / "sample_sys" / "__init__.py",
        ("_native.subtract(left, right)", "_native.subtract(right, left)"),
        ("declare(_c.c_int64, _c.c_int64)", "declare(_c.c_int64, _c.c_int32)"),
        ("Member(2)", "Member(3)"),
        ("Final = 12", "Final = 13"),
        ('b"sample"', 'b"simple"'),
        ("_rt.divide(code, 1000)", "code // 1000"),
        ('"first", _c.c_int),\n    ("second"', '"second", _c.c_int),\n    ("first"'),
        ("_c.POINTER(_c.c_size_t)", "_c.POINTER(_c.c_uint)"),
        ("_native.start()", "_native.stop()"),
        ("_native.flags(one, two, three)", "_native.flags(three, two, one)"),
        ("pair_t, _c.c_float)", "pair_t, _c.c_double)"),
        ("_native.describe(color)", "_c.string_at(8)"),
        ("def stop() -> int:", "def stop(extra) -> int:"),
    )
    more = {
        "flags": "argument 1 was 0, and arrived as 1",
        "turn": "parameter 2 is f64, and in C f32",
        "describe": "signal 11",
        "stop": "TypeError",
    }
    assert_found(verified(folder, sample), IN_EVERY_LANGUAGE | more)


def test_rust(bindings, sample):
    require("cargo")
    source = bindings("rust") / "src"
    swapped = "pub unsafe fn subtract(a: i32, b: i32) -> i32 { real(b, a) }"
    edit(
        source / "functions.rs",
        ("fn subtract(", "fn real("),
        ("right: c_int) -> c_int", 'right: c_int) -> c_int = "subtract"'),
        ("use crate::types::*;", f"use crate::types::*; {swapped}"),
        ("value: i64", "value: i32"),
        ("*mut usize", "*mut u32"),
        ("fn start() -> c_int", 'fn start() -> c_int = "stop"'),
        ("two: bool, three: bool", "two: bool"),
        ("-> *const c_char", "-> *mut c_char"),
        ("fn stop() -> c_int", "fn stop() -> c_uint"),
    )
    edit(
        source / "constants.rs",
        ("color_t(2)", "color_t(3)"),
        ("= 12", "= 13"),
        ('c"sample"', 'c"simple"'),
    )
    edit(source / "macros.rs", ("wrapping_div", "div_euclid"))
    edit(
        source / "types.rs",
        ("first: c_int,\n    pub second", "second: c_int,\n    pub first"),
    )
    # The crate's own assertions stop the build, which is a finding too.
    assert_found(verified(source.parent, sample), {str(source.parent): "offset_of"})

    (source / "layout.rs").write_text("")
    more = {
        "flags": "takes 2 arguments",
        "describe": "the result is *i8, and in C *const i8",
        "stop": "the result is u32, and in C i32",
    }
    assert_found(verified(source.parent, sample), IN_EVERY_LANGUAGE | more)


def test_a_rust_type_that_is_missing_spoils_only_its_users(bindings, sample):
    require("cargo")
    folder = bindings("rust")
    edit(
        folder / "src/types.rs",
        ("struct queue ", "struct line "),
        ("t queue;", "t line;"),
    )
    expected = {"queue_t": "Shaped", "measure": "Shaped"}
    assert_found(verified(folder, sample), expected)


def test_java(bindings, sample):
    require("mvn")
    folder = bindings("java")
    include = folder / "src/main/include"
    swapped = "static int c_subtract(int a, int b) { return real(b, a); }"
    edit(
        include / "sample_declarations.h",
        ("int64_t value", "int value"),
        ("size_t *bytes", "int *bytes"),
    )
    edit(
        include / "sample_forwarders.h",
        ('c_subtract{"subtract"};', 'real{"subtract"};' + swapped),
        ("size_t *)>", "int *)>"),
        ('{"start"}', '{"stop"}'),
        ("int first;\n    int second;", "int second;\n    int first;"),
        ("static_assert(offsetof", "// "),
    )
    edit(
        folder / "src/main/java/cudnngen/sample/helper/sample.java",
        ("GREEN = 2", "GREEN = 3"),
        ("LIMIT = 12", "LIMIT = 13"),
        ('TITLE = "sample"', 'TITLE = "simple"'),
        ("(code / 1000)", "Math.floorDiv(code, 1000)"),
    )
    before = sorted(folder.rglob("*"))
    assert_found(verified(folder, sample), IN_EVERY_LANGUAGE)
    assert sorted(folder.rglob("*")) == before


def test_a_package_that_does_not_import(bindings, sample):
    folder = bindings("python")
    edit(
        folder / "sample_sys/__init__.py",
        ('"weight", _c.c_double', '"weight", _c.c_float'),
    )
    assert_found(verified(folder, sample), {str(folder): "ImportError"})


def misread(api):
    """What a faulty parser might make of the sample."""
    by_name, wide = dict(api.by_name), ir.Primitive("long long")
    color, pair, widen = by_name["color_t"], by_name["pair_t"], by_name["widen"]
    first, second, weight = pair.fields
    moved = first.replace(name="second"), second.replace(name="first"), weight
    by_name |= {
        "color_t": color.replace(enumerators=color.enumerators[:1]),
        "pair_t": pair.replace(fields=moved),
        "LIMIT": by_name["LIMIT"].replace(value=13),
        "widen": widen.replace(parameters=(ir.Parameter("value", ir.INT),)),
        "start": by_name["start"].replace(returns=wide),
        "subtract": by_name["subtract"].replace(label="turn"),
        "invented": ir.Function(name="invented", returns=ir.INT, parameters=()),
    }
    dropped = ("stop", "TITLE", "CATEGORY")
    kept = (each for name, each in by_name.items() if name not in dropped)
    return replace(api, declarations=tuple(kept))


def test_the_oracle_owes_nothing_to_the_parser(monkeypatch, tmp_path, sample):
    """The bindings, and the IR that verify itself reads, are wrong in the same way."""
    parse = loading.parse
    monkeypatch.setattr(loading, "parse", lambda *a, **k: misread(parse(*a, **k)))
    generate("python", tmp_path, sample)
    dropped = ("GREEN", "stop", "TITLE", "CATEGORY")
    assert_found(
        verified(tmp_path, sample),
        {
            **dict.fromkeys(dropped, "neither bound nor reported as skipped"),
            "pair_t.first": "its offset is 4, and in C 0",
            "pair_t.second": "its offset is 0, and in C 4",
            "LIMIT": "its value is 13, and in C 12",
            "widen": "parameter 1 is i32, and in C i64",
            "start": "the result is i64, and in C i32",
            "subtract": "it calls turn, and C calls subtract",
            "invented": "undeclared",
        },
    )
