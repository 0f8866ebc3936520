"""Diffs of small headers, made in this process."""

import json
import re

from click.testing import CliRunner

from cudnngen.cli import main

PRELUDE = """\
#include <stddef.h>
#include <stdint.h>
#define GONE(note) __attribute__((deprecated(note)))
int anchor(void);
"""


def cli(*arguments, status=0, **options):
    result = CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False, **options
    )
    assert status is None or result.exit_code == status, result.output
    return result


def report(*arguments, status=None):
    return json.loads(cli("diff", *arguments, "--format=json", status=status).stdout)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else content.encode()
        (folder / name).write_bytes(data)


def headers(folder, old, new):
    write(folder, {"old.h": f"{PRELUDE}{old}\n", "new.h": f"{PRELUDE}{new}\n"})
    return folder / "old.h", folder / "new.h"


def verdicts(text):
    """A line that a scan must report ends with its verdict, as in `=breaking`."""
    ends = (re.search(r" =(\w+)$", line) for line in text.split("\n"))
    return [(number, end[1]) for number, end in enumerate(ends, 1) if end]


def names(changes, **wanted):
    return {
        each["name"]
        for each in changes
        if all(each[key] == value for key, value in wanted.items())
    }
