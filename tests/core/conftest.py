import pytest

from cudnngen.parse import Header, parse


@pytest.fixture
def read(tmp_path):
    """Parse C text as the header lib.h."""

    def read(text, **options):
        (tmp_path / "lib.h").write_text(text, "utf-8")
        return parse(Header(tmp_path / "lib.h", **options))

    return read


@pytest.fixture
def header(tmp_path):
    path = tmp_path / "lib.h"
    path.write_text("/** Doubles it. */\nint twice(int value);\n#define LIMIT 3\n")
    return path
