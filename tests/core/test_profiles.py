"""Reading a profile: its errors, and warnings about names that match nothing."""

import pytest

from cudnngen.errors import InputError
from cudnngen.ir import snapshot
from cudnngen.profiles import profile_named, read_profile
from cudnngen.profiles.mentions import diff_mentions, mentions, unmatched
from cudnngen.sources import Source, load
from cudnngen.sources.shipped import shipped_snapshot, shipped_versions
from tests.support import PINNED, cudnngen

HEADER = """
#define LIMIT 4
typedef enum { GOOD, BAD } status_t;
status_t fill(float *values, int count);
status_t show(const char *format, ...);
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib.h").write_text(HEADER)


@pytest.fixture
def profile(tmp_path):
    def write(text, format=2):
        path = tmp_path / "p.toml"
        path.write_text(f"format = {format}\n{text}")
        return path.relative_to(tmp_path)

    return write


@pytest.fixture
def warnings(tmp_path, capsys):
    def of(**options):
        load(Source(**{"header": tmp_path / "lib.h"} | options))
        return capsys.readouterr().err.splitlines()

    return of


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name = 3", "'name' must be a string, in quotes, not 3"),
        ("bind = [1]", "'bind' must be a list of strings"),
        ("trace = 1", "'trace' must be a table, not 1"),
        (
            "sublibraries.9 = true",
            "[sublibraries]: '9' must be a list of strings, not True",
        ),
        ('title = "a\\"b"', """'a"b' may hold only letters, digits and ' ._+-'"""),
        (
            "releases = {root='a', header='a.h'}",
            "[releases] needs the library's 'name'",
        ),
        ('[upstream]\npreset = "a.b"', "[upstream]: 'inherit' is missing"),
        (
            "[trace.descriptors.box_t]\nneed = 'f'",
            "[trace.descriptors.box_t]: unknown key 'need'\n"
            "hint: the keys are hooks, needs, source",
        ),
        (
            "[trace.descriptors.box_t.hooks]\nin = 'a b'",
            "[trace.descriptors.box_t.hooks]: 'in' must be a C identifier, not 'a b'",
        ),
        (
            "[[diff.replacements]]\n[[diff.replacements]]\nuse = 1",
            "[[diff.replacements]] 2: 'use' must be a string, in quotes, not 1",
        ),
        (
            "[releases]\nroot = '../up'\nheader = 'a.h'",
            "[releases]: 'root' must be a relative path, written with /, not '../up'",
        ),
    ],
)
def test_an_error_names_the_file_and_the_key(profile, text, message):
    with pytest.raises(InputError) as error:
        read_profile(profile(text))
    assert str(error.value) == f"p.toml: {message}"


def test_an_error_in_a_sections_own_file_names_that_file(profile, tmp_path):
    (tmp_path / "trace.toml").write_text("[backend.attributes]\ntensor = 'A'")
    wanted = r"^trace.toml: \[backend.attributes\]: unknown key 'tensor'\n.* tensor_id,"
    with pytest.raises(InputError, match=wanted):
        read_profile(profile('trace = "trace.toml"'))


def test_formats(profile):
    first = read_profile(profile('bind = "a.h"\ndiff.guards = "V"', format=1))
    assert (first.format, first.bind, first.diff.guards) == (1, ("a.h",), ("V",))
    with pytest.raises(InputError, match="reads format 1 or 2, not 3"):
        read_profile(profile("key_of_the_future = 1", format=3))


@pytest.mark.parametrize(
    ("section", "reads", "ignores"),
    [
        ("roles", "rust --header lib.h", "diff lib.h lib.h"),
        ("diff", "diff lib.h lib.h", "rust --header lib.h"),
        ("trace", "trace --header lib.h", "python --header lib.h"),
        ("upstream", "java --upstream --header lib.h", "java --header lib.h"),
        ("shim", "ir --language c++ --header lib.h", "ir --header lib.h"),
    ],
)
def test_in_format_1_a_broken_section_stops_only_its_readers(
    profile, section, reads, ignores
):
    option = ("--profile", profile(f'{section} = "lost.toml"', format=1))
    cudnngen(*ignores.split(), *option)
    refusal = cudnngen(*reads.split(), *option, status=2).stderr
    assert "error: lost.toml: No such file" in refusal


@pytest.mark.parametrize(
    ("line", "good", "bad", "kind"),
    [
        ("skip = '{}'", "LIM*", "GOOD", "declaration"),
        ("bind = '{}'", "lib*.h", "other.h", "file that the header includes"),
        ("status_type = '{}'", "status_t", "fill", "type"),
        ("version_function = '{}'", "fill", "LIMIT", "function"),
        ("device_parameters = '{}'", "*.values", "fill.value", "parameter"),
        ("trace.missing_status = '{}'", "BAD", "WORSE", "name"),
        ("trace.hooks.after = {{ {} = 'f' }}", "fill", "fil", "function"),
        ("trace.backend.attributes.tensor_id = '{}'", "GO*", "fill", "enumerator"),
    ],
)
def test_a_name_that_matches_nothing(profile, warnings, line, good, bad, kind):
    assert warnings(profile=profile(line.format(good))) == []
    key = line.partition(" ")[0]
    expected = f"warning: p.toml: {key}: '{bad}' matches no {kind}"
    assert warnings(profile=profile(line.format(bad))) == [expected]


def test_what_is_skipped_is_still_in_the_header(profile, warnings):
    path = profile('device_parameters = ["fill.values", "show.format"]')
    assert warnings(profile=path, skip=("fill",)) == []


def test_a_skip_that_matches_nothing(warnings, tmp_path):
    skip = ("fill", "LIMIT", "status_t", "show", "fil")
    (tmp_path / "lib.h").write_text(f"{HEADER}int kept(void);")
    expected = ["warning: --skip: 'fil' matches no declaration"]
    assert warnings(skip=skip) == expected
    stored = tmp_path / "api.json"
    stored.write_text(snapshot.dumps(load(Source(header=tmp_path / "lib.h")).api))
    assert warnings(header=None, snapshot=stored, skip=skip) == expected


def test_a_diff_looks_in_both_sides(profile, tmp_path):
    (tmp_path / "new.h").write_text("int pour(void), spill(void);")
    path = profile("[[diff.replacements]]\nnames = ['fill', 'fil']\nuse = 'pour'")
    options = ("--profile", path, "--skip=spill", "--skip=show")
    assert cudnngen("diff", "lib.h", "new.h", *options, status=1).stderr == (
        "warning: p.toml: diff.replacements: 'fil' matches no name\n"
    )


def test_a_built_in_profile_does_not_warn_of_names(warnings, tmp_path):
    parts = ("MAJOR", "MINOR", "PATCHLEVEL")
    version = "".join(f"#define CUDNN_{each} 9\n" for each in parts)
    (tmp_path / "lib.h").write_text(version + HEADER)
    assert warnings(profile=tmp_path.joinpath("cudnn").relative_to(tmp_path)) == []


def test_every_name_in_cudnns_profile_is_in_some_release():
    cudnn = profile_named("cudnn")
    apis = {each: snapshot.load(shipped_snapshot(each)) for each in shipped_versions()}
    named = [*mentions(cudnn), *diff_mentions(cudnn)]
    assert unmatched(named, list(apis.values())) == []
    assert unmatched(named, [apis[PINNED]])
