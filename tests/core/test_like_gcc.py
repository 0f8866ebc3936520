"""A header means to cudnngen what it means to gcc, and parses if gcc parses it."""

import platform
import re
from pathlib import Path

import pytest

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.parse import Header, parse
from cudnngen.parse.expansion_sizes import runaway
from tests.support import CASES, build_library, cudnngen, require, run

WIDE = "#if __GNUC__ >= 5\ntypedef long wide_t;\n#else\ntypedef int wide_t;\n#endif\n"
ISO_C = """assert complex ctype errno fenv float inttypes iso646 limits locale math
    setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib
    stdnoreturn string tgmath threads time uchar wchar wctype"""
POSIX = "dirent dlfcn fcntl malloc netdb pthread regex sys/socket sys/stat unistd"
linux = pytest.mark.skipif(platform.system() != "Linux", reason="it needs glibc")


def reasons(api):
    return {each.name: each.reason for each in api.skipped}


def including(names):
    return "".join(f"#include <{name}.h>\n" for name in names.split())


def values_by_gcc(folder, names):
    """What a program prints for each integer, with the lib.h in this folder."""
    require("gcc")
    lines = "".join(f'printf("%lld\\n", (long long)({name}));' for name in names)
    text = f'#include "lib.h"\n#include <stdio.h>\nint main(void) {{ {lines} }}'
    (folder / "main.c").write_text(text)
    run("gcc", "-std=gnu17", "-w", "main.c", "-o", "main", cwd=folder)
    return dict(zip(names, map(int, run(folder / "main").stdout.split()), strict=True))


def assert_constants_as_gcc(api, folder, count):
    values = {each.name: each.value for each in api.constants}
    assert len(values) == count
    assert values == values_by_gcc(folder, list(values))


@linux
def test_the_compilers_identity(read, tmp_path):
    text = WIDE + "#define WIDTH sizeof(wide_t)\n"
    text += "#define VERSION (__GNUC__ * 100 + __GNUC_MINOR__)\n"
    text += "#define FAST (sizeof(__INT_FAST16_TYPE__) + __UINT_FAST32_MAX__ / 4)\n"
    tested = ("__clang__", "__llvm__", "__STDC_IEC_559__", "__GNUC_STDC_INLINE__")
    for name in tested:
        text += (
            f"#ifdef {name}\n#define HAS{name} 1\n#else\n#define HAS{name} 0\n#endif\n"
        )
    assert_constants_as_gcc(read(text), tmp_path, 7)


@pytest.mark.parametrize(
    ("triple", "expected"),
    [
        ("aarch64-linux-gnu", "long"),
        ("i686-linux-gnu", "long"),
        ("x86_64-w64-mingw32", "long"),
        ("x86_64-pc-windows-msvc", "int"),  # MSVC does not define __GNUC__.
        ("arm64-apple-darwin", "int"),  # Apple's compiler does say 4.
    ],
)
def test_other_platforms(read, triple, expected):
    text = including("stddef stdint stdatomic iso646") + WIDE + "void run(wide_t);"
    api = read(text, triple=triple)
    assert api.by_name["wide_t"].type == ir.Primitive(expected)
    assert (api.by_name["run"].label, api.skipped) == (None, ())


@pytest.mark.parametrize("triple", ["aarch64-linux-gnu", "x86_64-w64-mingw32"])
def test_the_c_library_of_another_platform(read, triple):
    if not (folder := Path("/usr", triple, "include")).is_dir():
        pytest.skip(f"the C library for {triple} is not installed")
    text = including("stdio stdlib math complex wchar") + "int own(FILE *);"
    options = {"include_folders": (folder,), "defines": ("_GNU_SOURCE",)}
    api = read(text, triple=triple, **options)
    assert ([each.name for each in api.functions], api.skipped) == (["own"], ())


@linux
@pytest.mark.parametrize(
    "defines", [(), ("_GNU_SOURCE", "_FORTIFY_SOURCE=3", "__OPTIMIZE__")]
)
def test_the_c_librarys_headers(read, defines):
    api = read(including(f"{ISO_C} {POSIX}") + "int own(FILE *);", defines=defines)
    assert [each.name for each in api.functions] == ["own"]
    assert "lib.h" not in reasons(api)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86's")
def test_gccs_own_headers(read, tmp_path):
    require("gcc")
    text = including("iso646 stdatomic x86intrin cpuid omp unwind quadmath") + (
        "static inline __m128 twice(__m128 a) { return _mm_add_ps(a, a); }\n"
        "#define ORDER _MM_SHUFFLE(3, 2, 1, 0)\n#define BOTH (3 bitand 6)\n"
        "#define SIZES (sizeof(__m256) + sizeof(atomic_int_fast16_t))\n"
        "#define STRICT (memory_order_seq_cst + ATOMIC_LONG_LOCK_FREE)\n"
        "int bump(atomic_int *n);\n"
    )
    api = read(text)
    assert [each.name for each in api.functions] == ["bump"]
    assert "lib.h" not in reasons(api)
    assert_constants_as_gcc(api, tmp_path, 4)


def test_neon_types(read):
    text = "#include <arm_neon.h>\n#define SIZE sizeof(float32x4x3_t)"
    assert read(text, triple="aarch64-linux-gnu").by_name["SIZE"].value == 48


def test_without_a_compiler(tmp_path):
    (tmp_path / "lib.h").write_text(including("stdatomic") + "#define MAJOR __GNUC__")
    result = cudnngen("ir", "--header", "lib.h", cwd=tmp_path, env={"CC": "absent-cc"})
    assert re.search(r'"value": 14\b', result.stdout)


@linux
def test_gccs_extensions(read):
    api = read(
        "void drop(void *);\nvoid *make(void) __attribute__((malloc(drop, 1)));\n"
        "_Float32 narrow(_Float64 x);\n"
        "static inline int count(int a, ...) { return __builtin_va_arg_pack_len(); }\n"
    )
    assert [each.name for each in api.functions] == ["drop", "make", "narrow"]
    assert reasons(api).keys() == {"count"}


@linux
def test_a_branch_that_only_gcc_parses_is_reported(read):
    api = read("#if __GNUC__ >= 5\n_Decimal64 price(void);\n#endif\nint run(void);")
    assert [each.name for each in api.functions] == ["run"]
    assert "it is read as clang reads it" in reasons(api)["lib.h"]


def test_c23(read):
    api = read(
        "#include <stddef.h>\n#include <stdckdint.h>\n"
        "constexpr int ROWS = 1'000;\nstatic constexpr long COLUMNS = 0b11;\n"
        "static_assert(ROWS == 1000);\nenum level : unsigned char { LOW = true };\n"
        "struct grid { alignas(4) int cells[ROWS]; };\n#define NONE nullptr\n"
        '[[nodiscard, deprecated("old")]] bool is_set(typeof_unqual(ROWS) index);\n'
    )
    assert [api.by_name[name].value for name in ("ROWS", "COLUMNS")] == [1000, 3]
    assert api.by_name["level"].underlying == ir.Primitive("unsigned char")
    function = api.by_name["is_set"]
    assert (function.returns, function.deprecated) == (ir.Primitive("bool"), "old")


def test_verify_reads_c23(tmp_path):
    (tmp_path / "lib.h").write_text("enum { ROWS = 1'000 };\nint rows(void);")
    (tmp_path / "lib.c").write_text("int rows(void) { return 1000; }")
    library = {"LIB_LIBRARY": str(build_library(tmp_path, "lib", tmp_path / "lib.c"))}
    cudnngen("python", "--header", "lib.h", "-o", "out", cwd=tmp_path)
    cudnngen("verify", "out", "--header", "lib.h", cwd=tmp_path, env=library)


def test_c17_comes_first_and_errors_are_those_of_the_nearest_standard(read):
    assert read("typedef int bool;\nbool f(void);").functions
    with pytest.raises(InputError, match=r"lib\.h:2: unknown type name 'typo_t'"):
        read("bool f(void);\ntypo_t g(void);")


@pytest.mark.parametrize("name", ["comments.h", "macros.h"])
@pytest.mark.parametrize("ending", [b"\r", b"\r\n"])
def test_line_endings(tmp_path, name, ending):
    text = (CASES / name).read_bytes() + b"#define SPLIT(a) \\\n(a + 1\\\n0)\n"
    apis = []
    for saved in (text, text.replace(b"\n", ending)):
        (tmp_path / name).write_bytes(saved)
        apis.append(parse(Header(tmp_path / name, include_folders=(CASES,))))
    assert apis[0] == apis[1]
    assert [d.location for d in apis[0].declarations] == [
        d.location for d in apis[1].declarations
    ]


@linux
def test_include_searches_as_the_directive_does(tmp_path):
    (tmp_path / "lib.h").write_text(
        "#include <time.h>\nssize_t f(FILE *, struct tm *);"
    )
    names = (
        "--include",
        "stdio.h",
        "--include",
        "sys/types.h",
        "--include",
        "stddef.h",
    )
    result = cudnngen("python", "--header", "lib.h", *names, cwd=tmp_path)
    assert "(1 function" in result.stdout
    (tmp_path / "cudnngen.toml").write_text(
        'format = 1\n[[bindings]]\nheader = "lib.h"\ntargets = ["python"]\n'
        'include = ["stdio.h", "sys/types.h", "stddef.h"]\n'
    )
    cudnngen("generate", "--check", "--config", tmp_path / "cudnngen.toml")
    absent = ("--header", "lib.h", "--include", "absent.h")
    assert "absent.h" in cudnngen("python", *absent, cwd=tmp_path, status=2).stderr


VARYING = {
    "FUNCTION": "__func__",
    "PRETTY": "__PRETTY_FUNCTION__",
    "LENGTH": "sizeof(__FUNCTION__)",
    "LINE": "(__LINE__ + 1)",
    "TEXT": "STRING(__LINE__)",
    "NESTED": "TEXT",
    "NEXT": "__COUNTER__",
    "BUILT": '"on " __DATE__',
    "COMPILER": '"by " __VERSION__',
    "CALLER": "__builtin_LINE()",
    "COLUMN": "__builtin_COLUMN()",
    "SOURCE": "__builtin_FILE()",
    "ADD(a)": "((a) + __builtin_LINE())",
}


def test_values_that_depend_on_their_place_are_skipped(read):
    text = "#define QUOTE(a) #a\n#define STRING(a) QUOTE(a)\n#define JOIN(a, b) a##b\n"
    text += "".join(f"#define {name} {body}\n" for name, body in VARYING.items())
    text += "#define PASTED JOIN(__fu, nc__)\nstatic const char *const DAY = BUILT;\n"
    api = read("static const int FIRST = __LINE__;\n" + text)
    assert {each.name: each.value for each in api.declarations} == {"FIRST": 1}
    for name in (*VARYING, "DAY"):
        assert "depends on where or when" in reasons(api)[name.removesuffix("(a)")]
    assert "PASTED" in reasons(api)


@pytest.mark.parametrize(
    "body",
    [
        "__has_builtin(a)",
        "sizeof(#a)",
        "(a + LENGTH(a))",
        "__builtin_types_compatible_p(__typeof__(a), long)",
    ],
)
def test_so_are_those_that_inspect_an_argument(read, body):
    api = read(f"int f(void);\n#define LENGTH(a) sizeof(#a)\n#define M(a) {body}")
    assert "an argument's spelling or type" in reasons(api)["M"]


@pytest.mark.parametrize(
    "hiding",
    ["#define scale(a) ((a) * 2)", "#define scale(a)", '#include "vendor/fast.h"'],
)
def test_a_macro_that_hides_a_function_is_reported(read, tmp_path, hiding):
    (tmp_path / "vendor").mkdir()
    (tmp_path / "vendor" / "fast.h").write_text("#define scale(a) ((a) * 2)")
    api = read(f"int scale(int a);\n{hiding}\n")
    assert isinstance(api.by_name["scale"], ir.Function)
    assert "only as a macro; the function is bound" in reasons(api)["scale"]


@pytest.mark.parametrize(
    "harmless", ["#define f f", "#define f(a) f(a)", "#define f(a) 1\n#undef f"]
)
def test_a_macro_that_leaves_the_call_alone_is_not(read, harmless):
    assert read(f"int f(int a);\n{harmless}\n").skipped == ()


@linux
def test_symbols_are_those_that_gcc_calls(read, tmp_path):
    require("gcc")
    (tmp_path / "vendor").mkdir()
    (tmp_path / "vendor" / "late.h").write_text('int e(void) __asm__("e_r2");')
    api = read(
        "#pragma redefine_extname a a_r2\nint a(void);\n"
        "int b(void);\n#pragma redefine_extname b b_r2\n"
        'int c(void) __asm__("c_" "r2");\nint c(void);\n'
        "#define RENAME(x) _Pragma(#x)\nRENAME(redefine_extname d d_r2)\nint d(void);\n"
        'int e(void);\n#include "vendor/late.h"\nint f(void) __attribute__((cold));\n'
    )
    calls = "".join(f"{each.name}();" for each in api.functions)
    (tmp_path / "main.c").write_text(f'#include "lib.h"\nvoid run(void) {{ {calls} }}')
    run("gcc", "-c", "main.c", cwd=tmp_path)
    called = run("nm", "-uj", tmp_path / "main.o").stdout.split()
    assert [each.label or each.name for each in api.functions] == called
    assert len(called) == 6


def test_a_macro_that_only_silences_warnings_is_bound(read):
    def pragmas(*words):
        return " ".join(f'_Pragma("GCC diagnostic {each}")' for each in words)

    ignored = r"ignored \"-Wshift-count-overflow\""
    api = read(
        f"#define QUIET(a) {pragmas('push', ignored)} a {pragmas('pop')}\n"
        f"#define FOR_GOOD(a) {pragmas(ignored)} a\n#define HIGH(a) ((a) << 40)\n"
    )
    assert [each.name for each in api.macros] == ["QUIET", "HIGH"]
    assert api.by_name["HIGH"].returns == ir.Primitive("long long")


@linux
def test_an_enum_with_a_mode_has_gccs_sign(read, tmp_path):
    text = (
        "#define MODE(m) __attribute__((__mode__(m)))\n"
        "enum MODE(QI) a { A = 1 };\nenum MODE(HI) b { B = 1 };\n"
        "typedef enum { C = -1 } MODE(QI) c;\nenum MODE(SI) d { D = 1 };\n"
        "struct s { enum a a : 2; enum b b : 2; c c : 2; enum d d : 2; };\n"
    )
    api = read(text)
    signs = values_by_gcc(
        tmp_path, [f"(struct s){{ .{n} = 3 }}.{n} < 0" for n in "abcd"]
    )
    expected = list(map(bool, signs.values()))
    assert [each.bits.signed for each in api.by_name["s"].stored_fields] == expected
    numbers = [api.by_name[name].underlying for name in "abc"]
    assert list(map(api.platform.is_signed, numbers)) == expected[:3]
    by_clang = read(text, triple="arm64-apple-darwin")
    assert by_clang.by_name["a"].underlying == ir.Primitive("signed char")


@linux
def test_a_struct_with_swapped_bytes_is_reported(read):
    api = read(
        'struct __attribute__((scalar_storage_order("big-endian"))) a { int n; };\n'
        "struct b { int n; }"
        '__attribute__((__scalar_storage_order__("little-endian")));'
    )
    assert [len(each.all_fields) for each in api.records] == [0, 1]
    assert "swaps their bytes" in reasons(api)["a"]


@linux
def test_a_layout_that_is_not_gccs_is_reported(read, tmp_path):
    api = read(
        "struct a { _Atomic struct { char c[3]; } f[2]; };\n"
        "struct b { _Atomic struct { char c[4]; } f; };\n"
        "struct c { char c; int f : 1 __attribute__((aligned(8))); };\n"
        "#pragma pack(4)\n"
        "struct d { char c; int f : 1 __attribute__((aligned(8))); };\n"
        "struct e { char c; int f : 1; };\n"
    )
    sizes = values_by_gcc(tmp_path, [f"sizeof(struct {name})" for name in "abcde"])
    differing = [
        name
        for name, size in zip("abcde", sizes.values(), strict=True)
        if api.by_name[name].size != size
    ]
    reported = [each.name for each in api.skipped if "GCC may differ" in each.reason]
    assert reported == differing == ["a", "d"]


def doubling(first, step):
    return first + "".join(step.format(n=n + 1, m=n) + "\n" for n in range(40))


OBJECTS = doubling("#define A0 1\n", "#define A{n} (A{m} + A{m})")
CALLS = doubling("#define F0(x) x + x\n", "#define F{n}(x) F{m}(F{m}(x))")
NESTED = "D(" * 40 + "1" + ")" * 40
PASTES = doubling(
    "#define P0(x) x +\n#define CAT(a, b) a ## b\n",
    "#define P{n}(x) CAT(P, {m})(x##a) CAT(P, {m})(x##b)",
)
APPLIED = doubling(
    "#define G0(x) x +\n#define BOTH(f, ...) f(__VA_ARGS__) f(__VA_ARGS__)\n",
    "#define G{n}(x) BOTH{n}(G{m}, x)\n#define BOTH{n}(f, x) f(x) f(x)",
)
IDLE = doubling("#define E0(x) x\n", "#define E{n}(x) E{m}(E{m}(x))")
RUNAWAYS = {
    "pasted": (PASTES + "int a[P40(1) 1];", "far.h:43: the macro P40"),
    "argument": (APPLIED + "int a[BOTH(G40, 1) 1];", "far.h:83: the macro BOTH"),
    "idle": (IDLE + "int a[E40(1)];", "far.h:42: the macro E40"),
    "array": (OBJECTS + "/* A40\n*/\nint a[A40];", "far.h:44: the macro A40"),
    "condition": (OBJECTS + "# if A40\n#endif", "far.h:42: the macro A40"),
    "calls": (CALLS + "int f(void) { return F9(1); }", "far.h:42: the macro F9"),
    "nested": (f"#define D(x) x + x\nenum {{ A = {NESTED} }};", "far.h:2: the macro D"),
    "unused": (f"#define D(x) x + x\n#define N {NESTED}", "lib.h: the macro N"),
}


@pytest.mark.parametrize("place", RUNAWAYS)
def test_a_runaway_macro_is_named(read, tmp_path, place):
    text, cause = RUNAWAYS[place]
    Path(tmp_path, "far.h").write_text(text)
    with pytest.raises(InputError, match=f"{cause} expands to more than 10,000,000"):
        read('#include "far.h"\n')


@pytest.mark.parametrize(
    "use",
    ["DROP(A40)", "QUOTE(A40)", "CAT(A40, x)", "F9", "SAME(" * 40 + "SELF" + ")" * 40],
)
def test_a_runaway_macro_that_is_not_expanded_is_no_cause(tmp_path, use):
    (tmp_path / "lib.h").write_text(
        f"{OBJECTS}{CALLS}#define DROP(x)\n#define QUOTE(x) #x\n"
        f"#define CAT(a, b) a ## b\n#define SAME(x) x\n#define SELF SELF SELF\n{use}"
    )
    assert runaway(Header(tmp_path / "lib.h"), "", lambda: True) is None
