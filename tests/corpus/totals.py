"""`python -m tests.corpus.totals` prints the table of docs/corpus.md."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cudnngen.targets import LANGUAGES
from tests.corpus.coverage import coverage, planned
from tests.corpus.installed import callable_functions, is_installed
from tests.corpus.packages import PACKAGES

COLUMNS = ("Functions", *(f"Bound in {each.title()}" for each in LANGUAGES), "Lost")


def counts(package):
    functions = callable_functions(package)
    with TemporaryDirectory() as folder:
        results = planned(package, Path(folder)).values()
    found = [coverage(functions, each) for each in results]
    lost = set().union(*(each.lost for each in found))
    return len(functions), *(len(each.bound) for each in found), len(lost)


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main():
    if missing := [each.debian for each in PACKAGES if not is_installed(each)]:
        sys.exit(f"install these first: {' '.join(missing)}")
    print_row("Library", *COLUMNS)
    print("|---|" + "--:|" * len(COLUMNS))
    rows = []
    for package in PACKAGES:
        rows.append(counts(package))
        print_row(package.name, *rows[-1])
    print_row(f"All {len(rows)}", *map(sum, zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
