"""Work grows with the length of a chain of declarations, and not with its square."""

import sys

import pytest

from cudnngen import ir, targets
from cudnngen.errors import InputError
from cudnngen.parse import Header
from cudnngen.parse.header_reader import read_header
from cudnngen.profiles import Profile


def steps(work):
    """How many lines of Python it runs, which does not depend on the machine."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(None)
    return count


def assert_linear(work_for):
    work_for(2)()  # Fills the caches.
    assert steps(work_for(400)) < 4.4 * steps(work_for(100))


def chain(length, first="int t0", suffix=""):
    """Each typedef names the one before, and a function and a struct use it."""
    return f"typedef {first};\n" + "".join(
        f"typedef t{n - 1} t{n}; void f{n}(t{n} x);"
        f"struct s{n} {{ t{n} {suffix}x; }};\n"
        for n in range(1, length + 1)
    )


@pytest.mark.parametrize(
    ("first", "suffix"),
    [
        ("int t0", ""),
        ("struct { int a; } t0", ""),
        ("int t0[2]", ""),
        ("int t0(int)", "*"),
        ("__builtin_va_list t0", "*"),
    ],
)
def test_reading_typedefs(tmp_path, first, suffix):
    def work_for(length):
        (tmp_path / "lib.h").write_text(chain(length, first, suffix))
        return lambda: read_header(Header(tmp_path / "lib.h"), docs=True)

    assert_linear(work_for)


def test_resolving_typedefs(read):
    def work_for(length):
        api = read(chain(length, "const enum e { A } t0"))
        (enum,) = api.enums

        def work():
            for each in api.typedefs:
                assert api.resolve(ir.Named(each.name)) == ir.Named(enum.name, True)
                assert api.definition(ir.Named(each.name)) is enum

        return work

    assert_linear(work_for)


def test_skipping_records_that_point_to_later_ones(read):
    def work_for(length):
        records = (f"struct s{n} {{ struct s{n + 1} *next; }};" for n in range(length))
        api = read("\n".join(records) + f"struct s{length} {{ int a; }}; int f(void);")

        def work():
            rest = api.without({f"s{length}": "a test"})
            assert list(rest.by_name) == ["f"]
            assert rest.skipped[0].reason == "it needs s1, which is skipped"

        return work

    assert_linear(work_for)


@pytest.mark.parametrize("language", ["rust", "java", "python"])
@pytest.mark.parametrize(
    "first",
    ["enum e { A } t0", "struct { int a; } t0", "struct opaque *t0", "void *t0"],
)
def test_rendering_typedefs(read, language, first):
    def work_for(length):
        constants = "".join(f"static const t{n} c{n} = 0;" for n in range(length))
        is_struct = first.startswith("struct {")
        api = read(chain(length, first) + ("" if is_struct else constants))
        assert len(api.constants) == (0 if is_struct else length)
        return lambda: targets.render(language, targets.Bindings(api, Profile()))

    assert_linear(work_for)


def nested(step, length):
    links = (step.format(inner=f"t{n}", outer=f"t{n + 1}") for n in range(length))
    return f"typedef int t0; {' '.join(links)}"


@pytest.mark.parametrize("length", [191, 1500])
def test_python_skips_pointers_that_it_could_not_read_back(read, length):
    uses = "t190 f(t190 x); void g(t190 *x); typedef t190 (*h)(t190); int k(h x);"
    api = read(nested("typedef {inner} *{outer};", length) + uses)
    project = targets.render("python", targets.Bindings(api, Profile()))
    too_deep = {f"t{n}" for n in range(191, length + 1)}
    assert {each.name for each in project.skipped} == too_deep | {"g"}
    compile(project.files["lib_sys/__init__.py"], "__init__.py", "exec")


@pytest.mark.parametrize(
    ("language", "step"),
    [
        ("java", "typedef {inner} {outer}[1];"),
        ("rust", "typedef {inner} {outer}[1];"),
        ("python", "typedef struct {{ {inner} x; }} {outer};"),
    ],
)
def test_nesting_too_deep_to_follow_is_an_error(read, language, step):
    api = read(nested(step, 1500) + "struct s { t1500 x; }; void f(struct s x);")
    with pytest.raises(InputError, match="too deeply nested"):
        targets.render(language, targets.Bindings(api, Profile()))
