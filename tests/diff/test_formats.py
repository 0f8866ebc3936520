"""The reports, read back by a Markdown parser and a browser."""

import html
import json
import re

import pytest
from markdown_it import MarkdownIt

from tests.diff.support import cli, headers, write
from tests.support import require, run

NOTE = "<img src=x> *a* _b_ `c` | [d](e) &amp; 100% </script>"
FILE = "a, b: <i>_x_|.c"
OLD = """
    #define V 2
    int gone(void), dated(void), renamed(int a);
    typedef enum { BAD = 3 } status;
"""
NEW = f"""
    #define V 2
    GONE("{NOTE}\\n::error::\x1b[2J") int dated(void);
    int renamed(int b), fresh(void);
    typedef enum {{ BAD = 2000 }} status;
"""
SHOWN_NOTE = f"{NOTE} ::error::\\x1b[2J"


@pytest.fixture
def diff(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    headers(tmp_path, OLD, NEW)
    write(tmp_path, {FILE: "gone();\ndated();\n#if V < 2\ngone();\n#endif"})

    def output(*options, **settings):
        return cli("diff", "old.h", "new.h", *options, status=1, **settings).stdout

    return output


def test_text(diff):
    assert diff() == f"""\
old.h to new.h: 2 breaking, 2 warnings, 1 compatible

breaking: 1 function removed (breaks source and built binaries in C/C++, Rust, Java and Python)
  gone

breaking: 1 enumerator changed (breaks built binaries in C/C++, Rust, Java and Python)
  BAD  the value was 3, is now 2000

warning: 1 function changed (breaks source in Python)
  renamed  parameter 1, a, is renamed b

warning: 1 function deprecated
  dated  {SHOWN_NOTE}

Added: 1 function. --all lists them.
"""  # noqa: E501
    assert diff("--all").endswith("compatible: 1 function added\n  fresh\n")


def test_text_after_a_scan(diff):
    lines = [line for line in diff("--scan", ".").splitlines() if line]
    assert lines[1:] == [
        "1 file scanned: 1 breaking use, 1 warning, 1 guarded",
        f"{FILE}:1: breaking: gone is removed",
        f"{FILE}:2: warning: dated is deprecated: {SHOWN_NOTE}",
        f"{FILE}:4: guarded: gone is removed",
        "--all lists the changes too.",
    ]


def test_what_breaks_comes_first_and_the_rest_is_folded(diff, tmp_path):
    write(
        tmp_path, {"x/a.c": "dated();\ndated();", "x/b.c": "dated();\ngone();\ngone();"}
    )
    dated = f"warning: dated is deprecated: {SHOWN_NOTE}"
    breaking = [f"x/b.c:{line}: breaking: gone is removed" for line in (2, 3)]
    assert [line for line in diff("--scan", "x").splitlines() if line][2:] == [
        *breaking,
        f"x/a.c:1: {dated} (3 uses in 2 files)",
        "--all lists every use, and the changes too.",
    ]
    listed = re.findall("(?m)^x/.*", diff("--scan", "x", "--all"))
    assert listed == [
        *breaking,
        *(f"x/{e}: {dated}" for e in ("a.c:1", "a.c:2", "b.c:1")),
    ]
    assert len(json.loads(diff("--scan", "x", "--format=json"))["uses"]) == 5
    assert "<b>Warning</b>: 3 uses" in diff("--scan", "x", "--format=markdown")


def test_colour_on_a_terminal_unless_refused(diff):
    assert "\x1b[31m\x1b[1mbreaking:" in diff(color=True)
    assert diff(color=True, env={"NO_COLOR": "1"}) == diff()


def test_json_has_uses_only_after_a_scan(diff):
    data = json.loads(diff("--format=json"))
    assert (data["format"], len(data["changes"]), "uses" in data) == (1, 5, False)


def test_github_annotations(diff):
    place = "file=a%2C b%3A <i>_x_|.c"
    note = SHOWN_NOTE.replace("%", "%25")
    rest = "col=1,title=old.h to new.h::"
    assert diff("--format=github", "--scan", ".").splitlines()[1:] == [
        f"::error {place},line=1,{rest}gone is removed",
        f"::warning {place},line=2,{rest}dated is deprecated: {note}",
        f"::notice {place},line=4,{rest}guarded: gone is removed",
    ]
    assert "::error title=old.h to new.h::gone is removed\n" in diff("--format=github")


def test_a_file_name_cannot_start_another_annotation(diff, tmp_path):
    write(tmp_path, {"odd/a\n::error::.c": "gone();"})
    _, line = diff("--format=github", "--scan", "odd").splitlines()
    assert line.startswith("::error file=odd/a%0A%3A%3Aerror%3A%3A.c,line=1,")


def test_markdown_renders_to_the_same_words(diff):
    text = diff("--format=markdown", "--scan", ".", "--all")
    page = MarkdownIt("commonmark").enable("table").render(text)
    cells = re.findall("<td>(.*)</td>", page)
    assert html.escape(f"{FILE}:1") in cells
    assert html.escape(SHOWN_NOTE) in cells
    assert "<code>fresh</code>" in page
    assert "fresh" not in diff("--format=markdown")


def test_markdown_of_a_major_upgrade_fits_a_pull_request_comment():
    text = cli("diff", "8.9.7", "9.29", "--format=markdown", "--all", status=1).stdout
    assert "`cudnnRNNForwardInference`" in text
    assert len(text) < 65536


# Works the page's controls as a user would, and leaves what it saw in the title.
DRIVER = """<script>
(async () => {
  const controls = document.querySelector("form");
  const visible = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.offsetParent);
  const rows = () => visible("tbody code").map((each) => each.innerText);
  const seen = { start: rows(), cells: visible("td").map((each) => each.innerText) };
  for (const [name, value] of STEPS) {
    controls.elements[name].value = value;
    controls.elements[name].dispatchEvent(new Event("input", { bubbles: true }));
    seen[value] = rows();
    seen.count = document.querySelector("#changes output").value;
    visible("button")[0].click();
    await new Promise((resume) => setTimeout(resume));
  }
  seen.cleared = rows();
  seen.fetched = document.querySelectorAll("[src], [href]").length;
  document.title = JSON.stringify(seen);
})();
</script>"""


def test_the_page_in_a_browser(diff, tmp_path):
    require("chromium")
    uses = [f"{FILE}:{line}" for line in (1, 2, 4)]
    steps = {
        ("search", "VALUE 2000"): ["BAD"],
        ("search", "no such thing"): [],
        ("severity", "breaking"): [uses[0], "gone", "BAD"],
        ("severity", "guarded"): [uses[2]],
        ("kind", "added"): ["fresh"],
        ("entity", "enumerator"): ["BAD"],
        ("breaks", "source"): [uses[0], uses[2], "gone", "renamed"],
        ("language", "rust"): ["gone", "BAD"],
    }
    page = diff("--format=html", "--scan", ".")
    write(tmp_path, {"p.html": page + DRIVER.replace("STEPS", json.dumps(list(steps)))})
    dom = run(
        *("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"),
        *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"),
        *(f"--user-data-dir={tmp_path / 'profile'}", "--virtual-time-budget=2000"),
        (tmp_path / "p.html").as_uri(),
    ).stdout
    seen = json.loads(html.unescape(re.search("<title>(.*)</title>", dom)[1]))
    everything = [*uses, "gone", "BAD", "renamed", "dated", "fresh"]
    assert seen["start"] == seen["cleared"] == everything
    assert {step: seen[step[1]] for step in steps} == steps
    assert seen["count"] == "2 of 5"
    assert SHOWN_NOTE in seen["cells"]
    assert seen["fetched"] == 0
