"""What `diff` says of each pair of declarations, and of headers as a whole."""

import pytest

from tests.diff.pairs import CASES
from tests.diff.support import cli, headers, names, report, write

PREFIXES = {case: f"C{number:02}_" for number, case in enumerate(CASES)}


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    old, new = (
        "\n".join(CASES[case][side].replace("$", PREFIXES[case]) for case in CASES)
        for side in (0, 1)
    )
    return headers(tmp_path_factory.mktemp("pair"), old, new)


@pytest.fixture(scope="module")
def changes(pair):
    return report(*pair, status=1)["changes"]


@pytest.mark.parametrize("case", CASES)
def test_verdict(changes, case):
    found = [
        f"{each['entity']}: {each['message']} "
        f"[{' '.join([each['severity'], *each['breaks'], *each['languages']])}]"
        for each in changes
        if each["message"].startswith(PREFIXES[case])
    ]
    assert [each.replace(PREFIXES[case], "$") for each in found] == [*CASES[case][2:]]


def test_every_change_belongs_to_a_case(changes):
    assert len(changes) == sum(len(each) - 2 for each in CASES.values())


def test_a_diff_with_itself_is_empty(pair):
    assert report(pair[1], pair[1], status=0)["changes"] == []


def test_swapping_the_sides_swaps_additions_and_removals(pair, changes):
    swapped = report(*reversed(pair))["changes"]
    assert names(swapped, kind="added") == names(changes, kind="removed")
    assert names(swapped, kind="removed") == names(changes, kind="added")


def test_snapshots_give_the_diff_of_their_headers(pair, changes, tmp_path):
    for header in pair:
        cli("ir", "--header", header, "-o", tmp_path / header.stem)
    assert report(tmp_path / "old", tmp_path / "new")["changes"] == changes


def test_a_declaration_may_move_to_another_file(tmp_path):
    files = {
        "a/lib.h": "int f(void);\nint g(void);",
        "b/lib.h": '#include "more.h"\nint f(void);',
        "b/more.h": "int g(void);",
    }
    write(tmp_path, files)
    assert report(tmp_path / "a/lib.h", tmp_path / "b/lib.h")["changes"] == []


def test_a_library_that_is_renamed_breaks_binaries(tmp_path):
    header, _ = headers(tmp_path, "", "")
    for name in ("one", "two"):
        cli("ir", "--header", header, "--lib", name, "-o", tmp_path / name)
    (change,) = report(tmp_path / "one", tmp_path / "two", status=1)["changes"]
    assert (change["entity"], change["breaks"]) == ("library", ["binary"])
    assert "was libone.so, is now libtwo.so" in change["message"]


def test_what_cannot_be_compared_is_named(tmp_path):
    say = "long double say({} a);".format
    pair = headers(tmp_path, say("int"), say("long"))
    assert "say is not compared in full" in cli("diff", *pair).stderr
    assert names(report(*pair, "--skip=GONE")["uncompared"]) == {"say"}


def test_where_a_replacement_comes_from(tmp_path):
    old = """
        GONE("slow; superseded by fast()") int noted(void);
        GONE("call nothing; anchor is unrelated") int unadvised(void);
        int run(void), step_v6(void), listed(void), newest_v9(void), stale(void);
    """
    new = """
        int fast(void), run_v8(void), run_v10(void), step_v8(void), newest_v8(void);
        GONE("use fast") int slow(void);
    """
    profile = """
        format = 1
        [[diff.replacements]]
        names = ["listed"]
        use = "slow"
        [[diff.replacements]]
        names = ["stale"]
        use = "absent"
        note = "only true of absent"
    """
    write(tmp_path, {"lib.toml": profile})
    pair = headers(tmp_path, old, new)
    changes = report(*pair, "--profile", tmp_path / "lib.toml")["changes"]
    removed = {each["name"]: each for each in changes if each["kind"] == "removed"}
    assert {name: each["replacement"] for name, each in removed.items()} == {
        "noted": "fast",
        "unadvised": None,
        "run": "run_v10",
        "step_v6": "step_v8",
        "listed": "fast",
        "newest_v9": None,
        "stale": None,
    }
    assert removed["stale"]["note"] is None


@pytest.mark.parametrize(
    ("link", "other", "breaks"),
    [("{} {}", "double", ["source", "binary"]), ("{} *{}", "unsigned", ["source"])],
    ids=["aliases", "pointers"],
)
def test_a_change_at_the_end_of_a_long_chain_is_found(tmp_path, link, other, breaks):
    def chain(prefix, base):
        typedefs = [f"{prefix}{number}" for number in range(2000)]
        links = map(link.format, [base, *typedefs], typedefs)
        return (
            "".join(f"typedef {each};" for each in links) + f"{typedefs[-1]} f(void);"
        )

    # The names differ, so the function is the first to reach the whole chain.
    found = report(*headers(tmp_path, chain("A", "int"), chain("B", other)))["changes"]
    (function,) = (each for each in found if each["name"] == "f")
    assert function["breaks"] == breaks


def test_a_message_spells_out_only_the_start_of_a_chain(tmp_path):
    links = "".join(f"typedef void (*T{n + 1})(T{n}, T{n});" for n in range(40))
    sides = headers(tmp_path, f"typedef int T0;{links}", f"typedef long T0;{links}")
    messages = {each["name"]: each["message"] for each in report(*sides)["changes"]}
    assert messages["T1"].endswith("void (*)(int, int), is now void (*)(long, long)")
    assert len(messages["T40"]) < 5000
