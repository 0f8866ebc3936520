"""Awkward headers give crates that compile cleanly and agree with C."""

import html
import re
import shutil
from pathlib import Path

import pytest

from tests.support import CASES, build_library, cudnngen, require, run
from tests.support.rust import (
    build_program,
    cargo,
    generate_crate,
    lint,
    target_folder,
    write_program,
)

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases-sys")
    return generate_crate(folder, "--header", CASES / "all.h", "--name", "cases")


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile-sys")
    return generate_crate(folder, "--header", HERE / "hostile.h")


def page(crate, name):
    """A rustdoc page, as HTML."""
    cargo("doc", "--no-deps", cwd=crate)
    return Path(target_folder().name, "doc", name).read_text("utf-8")


def visible(markup):
    return " ".join(html.unescape(re.sub("<.*?>", "", markup)).split())


def test_cases_when_loaded(cases, cases_library, tmp_path):
    program = build_program(tmp_path, HERE / "cases.rs", cases)
    result = run(program, env={"CASES_LIBRARY": cases_library})
    assert result.stdout == "all cases hold\n"


def test_cases_when_linked(cases, cases_library, tmp_path):
    write_program(tmp_path, HERE / "cases.rs", cases, features=["link"])
    result = cargo("run", cwd=tmp_path, env={"CASES_LIB_DIR": cases_library.parent})
    assert result.stdout == "all cases hold\n"


@pytest.mark.parametrize("name", ["cases", "hostile"])
def test_lints_pass(name, request):
    crate = request.getfixturevalue(name)
    lint(crate)
    lint(crate, "--features", "link")
    cargo("fmt", "--check", cwd=crate)


def test_deprecations_warn_with_their_note(cases, tmp_path):
    source = "fn main() { unsafe { cases_sys::run_old() }; cases_sys::AGE_OLD; }"
    warnings = cargo("check", cwd=write_program(tmp_path, source, cases)).stderr
    assert "deprecated function `cases_sys::run_old`: use run" in warnings
    assert "deprecated constant `cases_sys::AGE_OLD`" in warnings


def test_a_wrong_layout_stops_the_build(cases, tmp_path):
    crate = shutil.copytree(cases, tmp_path / "crate")
    types = crate / "src" / "types.rs"
    types.write_text(types.read_text().replace("pub time: f32", "pub time: f64"))
    errors = cargo("check", cwd=crate, status=101).stderr
    assert "size_of::<crate::perf_t>() == 32" in errors


def test_only_layouts_that_hold_a_long_are_not_asserted_on_windows(cases):
    layout = (cases / "src" / "layout.rs").read_text()
    guarded = re.findall(r"not\(windows\).*?crate::(\w+)", layout, re.DOTALL)
    assert guarded == ["mixed_t"]


def test_constants_compile_with_a_narrow_long_and_an_unsigned_char(hostile, tmp_path):
    crate = shutil.copytree(hostile, tmp_path / "crate")
    with (crate / "src" / "types.rs").open("a") as types:
        types.write("pub type c_long = ::core::primitive::i32; pub type c_char = u8;")
    cargo("check", cwd=crate)


def test_comment_text_stays_text(cases):
    markup = page(cases, "cases_sys/fn.scale.html")
    text = visible(markup)
    assert "Scales x[i] for all i < n && n > 0." in text
    assert (
        r"\N \u000a \u002a\u002f {{ 7 * 7 }} {% raw %} <script> @see ``` C:\users\x"
        in text
    )
    assert '<pre class="language-text"><code>y = alpha times x' in markup
    assert "How many." in page(cases, "cases_sys/struct.tally_t.html")


def test_markdown_in_a_comment_stays_text(hostile):
    text = visible(page(hostile, "hostile_sys/fn.old.html"))
    assert "a[0], [load], ![x](y) and <b>." in text
    assert "1. _one_ *two* three ``four & &amp; #5 ~~six~~ | --seven - a ===" in text
    assert "[^note]: is_available!is_available" in text
    assert "running 0 tests" in cargo("test", "--doc", cwd=hostile).stdout


def test_doxygen_becomes_rustdoc(hostile):
    markup = page(hostile, "hostile_sys/fn.load.html")
    assert (
        "Gives a number. Deprecated: Soon. Since: 1.2 "
        "§Parameters seed (in): Where to start. "
        "§Returns Ok: Always. §See also bind types loader match macros nowhere"
    ) in visible(markup)
    links = re.findall(
        r'<li><a href="(.*?)"', markup.partition("Gives a number.</p>")[2]
    )
    assert links == [
        "constant.Ok.html",
        "fn.bind.html",
        "type.types.html",
        "struct.loader.html",
        "fn.macros.html",
    ]


MACRO_CALLS = [
    "FIRST(1, 2)",
    "SQUARE(70000)",
    "NEGATE(-2147483647 - 1)",
    *(f"LOGIC({a}, {b})" for a in (-1, 0, 2) for b in (-1, 0, 3)),
    *(f"NARROW({x})" for x in (0, 200, 256, 127, 111)),
    *(f"ROTATE(2147483649, {n})" for n in (0, 1, 31, -3)),
    "WIDE_LONG",
    "HIGH_CHAR",
    "LOWEST",
]


def test_macros_agree_with_the_c_compiler(hostile, tmp_path):
    require("cc")
    in_c = "".join(f'printf("%lld\\n", (long long){call});' for call in MACRO_CALLS)
    source = tmp_path / "oracle.c"
    source.write_text(f'#include "hostile.h"\nint printf(); int main() {{ {in_c} }}')
    run(
        "cc", "-std=c11", "-w", "-fwrapv", "-I", HERE, source, "-o", tmp_path / "oracle"
    )
    in_rust = "".join(f'println!("{{}}", hostile_sys::{call});' for call in MACRO_CALLS)
    program = build_program(tmp_path, f"fn main() {{ {in_rust} }}", hostile)
    assert run(program).stdout == run(tmp_path / "oracle").stdout


def test_c_names_win_over_the_crates_own(hostile, tmp_path):
    source = tmp_path / "hostile.c"
    source.write_text("int load(int seed) { return seed + 7; }")
    library = build_library(tmp_path, "hostile", source)
    main = """
        use hostile_sys as c;
        fn main() {
            c::loader_::load().unwrap();
            let it = c::Option { self__: 2, r#type: 3, ..Default::default() };
            let _: (c::loader, c::types, c::LoadError) = Default::default();
            assert!(c::NO_CALLBACK.is_none() && c::NO_POINTER.is_null() && c::YES);
            assert!(c::NOT_A_NUMBER.is_nan() && c::LARGEST_FLOAT == f32::MAX);
            assert!(c::WIDE_SIZE == usize::MAX && c::PI == std::f64::consts::PI);
            println!("{} {:?} {}", unsafe { c::load(1) }, c::AS_STATE(6), it.r#type);
        }"""
    program = build_program(tmp_path, main, hostile)
    assert run(program, env={"HOSTILE_LIBRARY": library}).stdout == "8 Ok 3\n"


def test_what_rust_cannot_express_is_reported(tmp_path):
    arguments = ["--header", HERE / "hostile.h", "-o", tmp_path, "--strict"]
    result = cudnngen("rust", *arguments, status=1)
    assert "skipped IGNORE: a constant function pointer in Rust" in result.stderr


@pytest.mark.parametrize(
    "text", ["#define ONLY 1", "void only(void);", "struct s {int a;};"]
)
def test_a_header_with_one_kind_of_declaration(text, tmp_path):
    (tmp_path / "My-Small.h").write_text(f"{text}\n")
    crate = generate_crate(tmp_path / "crate", "--header", tmp_path / "My-Small.h")
    lint(crate)
    cargo("fmt", "--check", cwd=crate)
