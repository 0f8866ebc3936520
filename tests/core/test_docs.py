"""The README's examples run, and the manual's links lead somewhere."""

import re
import shlex

from tests.support import ROOT, cudnngen, require
from tests.support.python import run_program

README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readme_examples(tmp_path):
    require("gcc")
    commands = re.findall(r"^cudnngen (.*)", README, re.MULTILINE)
    commands = [each for each in commands if "#" in each]
    assert len(commands) == 5
    for command in commands:
        cudnngen(*shlex.split(command, comments=True), cwd=tmp_path)
    attention, program = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    # That one needs a GPU, where the example is run.
    assert attention in (ROOT / "examples/python/attention.py").read_text("utf-8")
    printed = run_program(program, tmp_path / "bindings").stdout
    assert printed.splitlines() == re.findall(r"  # (.*)", program)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_links():
    for page in PAGES:
        links = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8"))
        for file, anchor in links:
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, file, anchor)
