"""What diff says of members, initialisers, variables and variadic functions."""

import pytest

from tests.diff.support import headers, report
from tests.members.conftest import HEADER

BITS = "typedef struct {{ {} }} s;".format
INIT = "typedef struct {{ int a; const char *b; }} s;\n#define S_INIT {{ {} }}".format
ODD = "typedef struct {{ {}; long double odd; }} s;".format


@pytest.mark.parametrize(
    ("old", "new", "name", "severity", "words"),
    [
        (BITS("int a : 2;"), BITS("int a : 3;"), "a", "breaking", "now 3 signed bits"),
        (BITS("int a:2, b:2;"), BITS("int b:2, a:2;"), "b", "breaking", "from bit 0"),
        (BITS("int a : 2;"), BITS("unsigned a : 2;"), "a", "breaking", "unsigned bits"),
        (BITS("int a : 2;"), BITS("int a : 2, b : 1;"), "b", "warning", "added"),
        (BITS("int a;"), BITS("int a : 2;"), "s", "breaking", "bound as storage"),
        (ODD("int a"), ODD("float a"), "a", "breaking", "is now float"),
        (BITS("char a[64];"), BITS("_Alignas(64) char a[64];"), "s", "breaking", "64"),
        (INIT("1"), INIT("2"), "S_INIT", "warning", "value of a was 1, is now 2"),
        (INIT('1, "x"'), INIT("1"), "S_INIT", "warning", "b was 'x', is now 0"),
        ("extern int v;", "extern long v;", "v", "breaking", "is now long"),
        ("extern int v;", "", "v", "breaking", "binary"),
        ("extern int v;", 'extern int v __asm__("w");', "v", "breaking", "the symbol"),
        ("int f(int, ...);", "int f(int);", "f", "breaking", "no longer takes"),
        ("int f(int, ...);", "int f(char *, ...);", "f", "breaking", "is now char *"),
    ],
)
def test_change(old, new, name, severity, words, tmp_path):
    changes = report(*headers(tmp_path, old, new))["changes"]
    (change,) = (each for each in changes if each["name"] == name)
    assert change["severity"] == severity
    assert words in str(change)


def test_a_snapshot_of_the_first_release_shows_no_change():
    """That release skipped most of this header."""
    header = HEADER.with_name("older.h")
    snapshot = header.with_suffix(".json")
    assert report(snapshot, header)["changes"] == []
    assert report(header, snapshot)["changes"] == []
