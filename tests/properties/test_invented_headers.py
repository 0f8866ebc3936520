"""Whatever header hypothesis invents, the bindings agree with gcc.

The seed is fixed. To search further: pytest tests/properties --hypothesis-profile hunt
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, Phase, assume, given, note, settings

from cudnngen.sources import Source
from tests.properties.headers import headers
from tests.support import require
from tests.support.verify import generate, verified

LAYOUTS = ["record", "record", "record", "enum", "typedef"]
VALUES = ["constant", "constant", "macro", "macro", "enum"]
CALLS = ["function", "function", "function", "record", "enum", "typedef"]


def examples(count):
    if settings.get_current_profile_name() == "hunt":
        return settings(max_examples=count * 25)
    return settings(
        max_examples=count,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],  # Shrinking takes minutes, so it is left to the hunt.
        suppress_health_check=list(HealthCheck),
    )


def agrees_with_gcc(target, text):
    # The first example is always the plainest: one declaration over and over.
    assume(len({len(line) for line in text.splitlines()}) > 10)
    note(text)
    with TemporaryDirectory() as folder:
        source = Source(header=Path(folder, "invented.h"))
        source.header.write_text(text)
        generate(target, Path(folder, target), source)
        report = verified(Path(folder, target), source)
    assert not report.mismatches, str(report)
    assert sum(map(len, report.checked.values())) > 10


@pytest.fixture(autouse=True, scope="module")
def compiler():
    require("cc")


@examples(4)
@given(headers(LAYOUTS, 25))
def test_layouts(text):
    agrees_with_gcc("python", text)


@examples(4)
@given(headers(VALUES, 50))
def test_constants_and_macros(text):
    agrees_with_gcc("python", text)


@examples(4)
@given(headers(CALLS, 40))
def test_calls(text):
    agrees_with_gcc("python", text)


@examples(2)
@given(headers(LAYOUTS + VALUES + CALLS, 60))
def test_rust(text):
    require("cargo")
    agrees_with_gcc("rust", text)


@examples(1)
@given(headers(LAYOUTS + VALUES + CALLS, 60))
def test_java(text):
    require("mvn")
    agrees_with_gcc("java", text)
