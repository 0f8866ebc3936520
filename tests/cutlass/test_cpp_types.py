"""The C++ front end, on a header of our own."""

import ctypes
import shutil
from pathlib import Path

import pytest

from cudnngen import ir
from cudnngen.ir import snapshot
from cudnngen.sources import Source, load
from tests.cutlass import oracle
from tests.support import cudnngen, python, run, rust

HERE = Path(__file__).parent
SOURCE = ("--header", HERE / "shapes.hpp", "--language", "c++")
PREFIX = "demo_library_"


@pytest.fixture(scope="module")
def loaded():
    return load(Source(header=HERE / "shapes.hpp", language="c++"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shapes")
    python.generate(folder, *SOURCE)
    return folder


@pytest.fixture(scope="module")
def shapes(project):
    return python.import_package(project, "shapes_sys")


def lower(tmp_path, text, **options):
    (tmp_path / "own.hpp").write_bytes(
        text if isinstance(text, bytes) else text.encode()
    )
    return load(Source(header=tmp_path / "own.hpp", language="c++", **options)).api


def test_the_planar_configuration_of_cutlass_2_has_13_fields_in_112_bytes(loaded):
    record = loaded.api.by_name[f"{PREFIX}GemmPlanarComplexBatchedConfiguration"]
    strides = [f"{kind}_stride_{m}" for kind in ("imag", "batched") for m in "ABCD"]
    names = ["problem_size", "lda", "ldb", "ldc", "ldd", *strides]
    assert (record.size, [each.name for each in record.fields]) == (112, names)
    assert [each.offset for each in record.fields] == [0, *range(16, 112, 8)]
    assert {each.type for each in record.fields[1:]} == {ir.Primitive("int64_t")}


def test_a_private_array_is_named_by_its_accessors(shapes):
    coord = shapes.demo_gemm_GemmCoord(m=1, k=3)
    coord.n = 2
    assert list((ctypes.c_int * 3).from_buffer(coord)) == [1, 2, 3]


def test_enumerators_have_their_scope_value_and_size(loaded):
    values = {e.name.removeprefix(PREFIX): e.value for e in loaded.api.enumerators}
    assert values == {
        **{"Layout_kUnknown": 0, "Layout_kRowMajor": 5, "Layout_kColumnMajor": 6},
        **{"Provider_kUnknown": -1, "Provider_kHost": 0, "first": 0, "second": 1},
        **{"Small_kLow": 0, "Small_kHigh": 200, "Huge_kTop": 2**64 - 1},
        **{"Variant_Kind_kNumber": 1, "Variant_Kind_kText": 2},
    }
    sizes = [
        loaded.api.size_of(ir.Named(PREFIX + n)) for n in ("Small", "Byte", "Huge")
    ]
    assert sizes == [1, 1, 8]


def test_bases_are_flattened_where_the_compiler_puts_them(loaded):
    def offsets(name):
        return {f.name: f.offset for f in loaded.api.by_name[PREFIX + name].fields}

    assert offsets("Derived") == {"name": 0, "provider": 8, "tucked": 12, "nested": 16}
    assert offsets("Padded") == {"wide": 0, "narrow_": 8, "padding_9": 9, "narrow": 16}


def test_standard_integers_keep_their_names(loaded):
    assert loaded.api.by_name[f"{PREFIX}Packed"].fields[1].type.name == "int32_t"


def test_new_structs_hold_what_new_cpp_objects_do(loaded, shapes, tmp_path):
    names = "Defaults Description Derived Padded Delegating Packed Variant"
    spellings = {PREFIX + name: f"demo::library::{name}" for name in names.split()}
    for name, expected in oracle.new_objects(loaded, spellings, tmp_path).items():
        found = bytes(getattr(shapes, name)())
        oracle.assert_same_defaults(
            loaded.api, loaded.api.by_name[name], expected, found
        )
    given = shapes.demo_library_Derived(tucked=1)
    assert (given.name, given.tucked) == (b"derived", 1)
    assert given.nested[0].label == b'a "label"\n'


def test_lists_unions_copies_and_macros_give_the_same_defaults(tmp_path):
    source = Source(header=HERE / "defaults.hpp", language="c++")
    loaded = load(source)
    python.generate(tmp_path, "--header", source.header, "--language", "c++")
    package = python.import_package(tmp_path, "defaults_sys")
    assert [each.name for each in loaded.api.skipped] == ["FIELD", "Box"]
    spellings = {each.name: each.name for each in loaded.api.records}
    del spellings["Box_3"]
    expected = oracle.new_objects(loaded, spellings, tmp_path)
    assert {name: bytes(getattr(package, name)()) for name in spellings} == expected
    assert loaded.api.by_name["Wrapped"].defaults == ()


def test_what_libclang_hides_is_not_taken_for_padding(tmp_path):
    text = """
        struct Base { int inherited; };
        template <class T> struct Outer {
          template <class U> struct Inner : Base { U own; };
        };
        struct Nested { Outer<int>::Inner<int> member; };
        struct Nameless { struct { virtual void f(); int own; } member; };
    """
    api = lower(tmp_path, text)
    assert [each.name for each in api.records] == ["Base"]
    assert {"Nested", "Nameless"} <= {each.name for each in api.opaques}
    assert not any(str(tmp_path) in each.reason for each in api.skipped)


def test_an_enum_too_wide_for_c_is_reported(tmp_path):
    api = lower(tmp_path, "enum class E : __int128 { a }; struct S { E e; };")
    assert isinstance(api.by_name["S"], ir.Opaque)
    assert [each.name for each in api.skipped] == ["E", "S"]


def test_rust_has_the_same_defaults(tmp_path):
    crate = rust.generate_crate(tmp_path / "crate", *SOURCE)
    rust.lint(crate)
    program = """
        fn main() {
            let made = shapes_sys::demo_library_Derived::default();
            let last = made.nested[1];
            let label = unsafe { std::ffi::CStr::from_ptr(last.label) };
            let numbers = (last.count, last.steps, last.scale, last.zero, last.tile.k);
            println!("{numbers:?} {:?} {label:?}", last.small);
        }
    """
    printed = run(rust.build_program(tmp_path / "program", program, crate)).stdout
    assert printed.split(") ") == [
        "(10, [4, -5, 0], 0.1, -0.0, 32",
        'demo_library_Small_kHigh "a \\"label\\"\\n"\n',
    ]


REPORTED = {
    "Strided": "opaque: its member strides: std::vector<long> is not plain data",
    "HoldsStrided": "opaque: its member inner",
    "Operation": "opaque: it has virtual functions",
    "Owning": "opaque: it has a destructor",
    "Referring": "opaque: its member value: C has no equivalent of 'int &'",
    "Flags": "opaque: it has bit-fields",
    "Shared": "opaque: it has a virtual base",
    "FromTemplate": "opaque: its member boxed",
    "Branching": "without its default values",
    "Description": "without is_known()",
    "Pair": "template",
    "kLimit": "constant",
    "launch": "function",
    "SHAPES_LIMIT": "macro",
}


def test_all_else_is_opaque_or_reported(loaded):
    reasons = {s.name.removeprefix(PREFIX): s.reason for s in loaded.api.skipped}
    assert reasons.keys() == REPORTED.keys()
    for name, words in REPORTED.items():
        assert words in reasons[name]
        is_opaque = isinstance(loaded.api.by_name.get(PREFIX + name), ir.Opaque)
        assert is_opaque == words.startswith("opaque")
    assert all(each.location.file == "shapes.hpp" for each in loaded.api.skipped)
    assert loaded.api.by_name[f"{PREFIX}PointsToStrided"].size == 16


def test_only_the_needed_types_of_other_folders_come_in(loaded):
    assert loaded.api.by_name["demo_gemm_GemmCoord"].foreign
    assert "demo_gemm_Unused" not in loaded.api.names


def test_comments_and_places_are_those_of_the_cpp(loaded):
    layout = loaded.api.by_name[f"{PREFIX}Layout"]
    record = loaded.api.by_name[f"{PREFIX}GemmPlanarComplexBatchedConfiguration"]
    items = (layout, layout.enumerators[2], record.fields[0])
    texts = [each.doc.paragraphs[0].text for each in items]
    assert texts == ["How a matrix is stored.", "Columns first.", "The sizes."]
    assert str(layout.location) == "shapes.hpp:14"


def test_a_snapshot_of_types_gives_the_same_package(loaded, project, tmp_path):
    (tmp_path / "api.json").write_text(snapshot.dumps(loaded.api))
    python.generate(tmp_path / "out", "--snapshot", tmp_path / "api.json")
    module = Path("shapes_sys", "__init__.py")
    assert (tmp_path / "out" / module).read_text() == (project / module).read_text()


def test_verify_passes_and_notices_a_change_in_the_cpp(project, tmp_path):
    assert "c++  " in cudnngen("verify", project, *SOURCE).stdout
    shutil.copytree(HERE / "vendor", tmp_path / "vendor")
    text = (HERE / "shapes.hpp").read_text().replace("kRowMajor = 5", "kRowMajor")
    (tmp_path / "shapes.hpp").write_text(text.replace("lda, ldb", "ldb, lda"))
    changed = ("--header", tmp_path / "shapes.hpp", "--language", "c++")
    report = cudnngen("verify", project, *changed, status=1).stdout
    assert f"SAME_VALUE({PREFIX}Layout_kRowMajor, kRowMajor); does not hold" in report
    assert "SAME_FIELD(lda, lda); does not hold" in report


def test_diff_compares_values_layouts_and_defaults(tmp_path):
    text = "namespace n {{ enum class E {{ {} kB }}; struct S {{ int count = {}; }}; }}"
    (tmp_path / "old.hpp").write_text(text.format("", 1))
    (tmp_path / "new.hpp").write_text(text.format("kA,", 2))
    sides = ("old.hpp", "new.hpp", "--language", "c++")
    report = cudnngen("diff", *sides, cwd=tmp_path, status=1).stdout
    assert "n_E_kB  the value was 0, is now 1" in report
    assert "the default of count was 1, is now 2" in report
    assert "library" not in report


def test_names_that_would_collide_stay_apart(tmp_path):
    api = lower(tmp_path, "namespace a { struct b_c { int x; }; } struct a_b_c {};")
    assert [(each.name, each.size) for each in api.records] == [
        ("a_b_c", 4),
        ("a_b_c_", 1),
    ]


def test_a_header_as_windows_saves_it(tmp_path):
    folder = tmp_path / "my headers"
    folder.mkdir()
    text = b"\xef\xbb\xbf/// Gr\xf6\xdfe.\r\nstruct S {\r\n  int n = SIZE;\r\n};\r\n"
    (record,) = lower(folder, text, define=("SIZE=4",)).records
    assert record.defaults == (ir.Default(("n",), 4),)
    assert record.doc.paragraphs[0].text.startswith("Gr")


@pytest.mark.parametrize(
    "constructor",
    [
        "S() { for (int i = 0; i < 2; i = 0) n = i; }",
        "S() : n(elsewhere()) {}",
        "S() { static int made = 0; n = ++made; }",
        "S() : self(this) {}",
        "S();",
        "S() { n = (n++, 2); }",
        "int v[2]; S() { *v = 4; }",
        "struct A { int a; } v[2]; S() { v->a = 4; }",
        "struct A { int a, b; } v = {.b = 3};",
        "union { int a; float b; }; S() { b = 2; }",
        "union U { char a; int b; } u; S() { u.b = 258; u.a = 0; }",
        "S() { struct A { int &a; A(int &a) : a(a) {} ~A() { a = 2; } } a(n); }",
        "struct A { int a; A(int a) : a(a) {} }; struct B : A { using A::A; } b{4};",
        "struct A { int a; A() {} A(A const &) : a(7) {} } a; struct B { A a; } b{a};",
    ],
)
def test_a_default_that_cannot_be_followed_is_not_guessed(constructor, tmp_path):
    struct = f"struct S {{ int n = 1; S *self; {constructor} }};"
    api = lower(tmp_path, f"int elsewhere(); {struct}", skip=("elsewhere",))
    assert api.by_name["S"].defaults == ()
    assert ["without its default values" in each.reason for each in api.skipped] == [
        True
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("struct S { unknown_t x; };", "own.hpp:1: unknown type name 'unknown_t'"),
        ("#include <absent.hpp>", "file not found\nhint: pass the folder"),
        ("int only_a_function();", "holds nothing to bind"),
    ],
)
def test_a_bad_header_is_named(text, message, tmp_path):
    (tmp_path / "own.hpp").write_text(text)
    arguments = ("ir", "--header", "own.hpp", "--language", "c++")
    assert message in cudnngen(*arguments, cwd=tmp_path, status=2).stderr


def test_a_missing_compiler_is_named():
    result = cudnngen("ir", *SOURCE, env={"CXX": "no-such-compiler"}, status=2)
    assert "no-such-compiler does not run" in result.stderr
