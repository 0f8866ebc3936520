"""Reading the scenarios in scripts/, each of which is the transcript of a program.

    # a title
    only python java: why the other languages cannot run it
    > grid = grid_open()
    > read_bytes(grid)
    C: a line that the library prints
    192
    ! refused: parts of ... the message

A step is written in Python's syntax. It calls a checked function, a method for
attributes, or a helper that each prelude in languages/ defines.
"""

import re
from pathlib import Path
from typing import NamedTuple

LANGUAGES = ("python", "rust", "java")


class Scenario(NamedTuple):
    title: str
    languages: tuple[str, ...]
    lines: list[str]

    @property
    def steps(self):
        return [line[2:] for line in self.lines if line.startswith("> ")]


def sections(text):
    """Each title, with the lines under it."""
    for section in re.split("^# ", text, flags=re.M)[1:]:
        title, *lines = filter(None, section.splitlines())
        yield title, lines


def read_scenarios():
    for path in sorted(Path(__file__).with_name("scripts").glob("*.txt")):
        for title, lines in sections(path.read_text("utf-8")):
            if only := re.fullmatch(r"only ([a-z ]+): .+", lines[0]):
                languages = tuple(only[1].split())
                assert set(languages) < set(LANGUAGES), title
                yield Scenario(title, languages, lines[1:])
            else:
                yield Scenario(title, LANGUAGES, lines)


def is_error_like(printed, expected):
    """Each language words an error its own way, and writes names in its own case."""
    kind, _, parts = expected.partition(": ")
    said = printed.lower().replace("_", "")
    return printed.startswith(f"{kind}: ") and all(
        part in said for part in parts.lower().replace("_", "").split(" ... ")
    )


def abridged(printed, expected):
    """The printed lines, with each error that is as expected in the expected words."""
    pairs = zip(printed, expected, strict=False)
    alike = [e if e[0] == "!" and is_error_like(line, e) else line for line, e in pairs]
    return alike + printed[len(expected) :]


SCENARIOS = list(read_scenarios())
