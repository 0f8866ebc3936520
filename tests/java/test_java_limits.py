"""Headers that are larger than a class file allows, or whose files would collide."""

import pytest

from cudnngen.sources import Source
from tests.support.java import PROGRAMS, package, run_checks
from tests.support.verify import generate


def parameters(longs, ints):
    return ", ".join(["long"] * longs + ["int"] * ints)


def macro(name, count):
    names = [f"a{number}" for number in range(count)]
    return f"#define {name}({', '.join(names)}) ((a0) + ({names[-1]}))\n"


WIDE = f"""
int fits({parameters(127, 1)});
int too_wide({parameters(127, 2)});
#define also_too_wide too_wide
typedef void (*fits_fn)({parameters(127, 0)});
typedef void (*too_wide_fn)({parameters(127, 1)});
void needs_it(too_wide_fn callback);
{macro("FITS", 255)}{macro("TOO_WIDE", 256)}
"""
TWINS = """
struct Frame { int whole; };
struct frame { double real; };
typedef struct { struct frame inner; } FRAME_;
#define NO_FRAME ((struct frame *)8)
"""


@pytest.fixture
def generated(tmp_path):
    def generated(text):
        (tmp_path / "limits.h").write_text(text, "utf-8")
        source = Source(header=tmp_path / "limits.h")
        return generate("java", tmp_path / "project", source)

    return generated


def test_too_many_parameters_are_a_reported_skip(generated):
    reasons = {each.name: each.reason for each in generated(WIDE).skipped}
    assert reasons.keys() == {
        *("too_wide", "also_too_wide", "too_wide_fn", "needs_it", "TOO_WIDE")
    }
    assert "take 256 slots, and the JVM allows 255" in reasons["too_wide"]
    assert "take 255 slots, and the JVM allows 254" in reasons["too_wide_fn"]


def test_one_class_with_two_spellings_needs_no_portable_sources(generated, tmp_path):
    generated("typedef struct frame { int whole; } Frame;")
    assert [each.name for each in (tmp_path / "project/src").iterdir()] == ["main"]


def test_checked_classes_that_differ_only_in_case(tmp_path):
    (tmp_path / "mylib.h").write_text(
        "typedef enum { OK } status_t;\nstatus_t run(void);\n"
        "struct my_lib { int a; };\nenum nativeobject { ONE };\n"
        "struct Frame { struct my_lib inner; };\nstruct frame { struct Frame inner; };"
    )
    (tmp_path / "mylib.toml").write_text(
        'format = 2\nname = "mylib"\nstatus_type = "status_t"\n[roles]\nprefix = "x"'
    )
    source = Source(header=tmp_path / "mylib.h", profile=str(tmp_path / "mylib.toml"))
    generate("java", tmp_path / "project", source)
    exact, portable = (
        [each.stem for each in tmp_path.glob(f"project/src/{kind}/**/checked/*.java")]
        for kind in ("main", "portable")
    )
    assert {"Mylib", "MyLib", "NativeObject", "Nativeobject"} < set(exact)
    assert set(portable) - set(exact) == {"MyLib_", "Nativeobject_"}
    assert len({each.lower() for each in portable}) == len(exact)


def test_a_header_at_the_limits_builds(generated, tmp_path):
    numbers = ", ".join(f"N{n} = {n + 2**40}" for n in range(25_000))
    texts = "".join(f'#define BYTES{n} "\\377{n}"\n' for n in range(6000))
    generated(
        f"{WIDE}{TWINS}typedef enum {{ {numbers} }} number_t;\n{texts}"
        "#define FIRST ((number_t)N0)\n"
        f'#define LONG_TEXT "{"aé😀" * 10_000}"\n'
        f'#define LONG_BYTES "{"a" * 70_000}\\xff"\n'
    )
    project = tmp_path / "project"
    # As if file names ignored case.
    (project / "POM.XML").symlink_to("pom.xml")
    run_checks(tmp_path, package(project), PROGRAMS / "Limits.java")
    built = [str(path).lower() for path in (project / "target").rglob("*")]
    assert len(set(built)) == len(built)
