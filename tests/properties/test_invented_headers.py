"""Whatever header hypothesis invents, the bindings agree with gcc.

The seed is fixed. To search further: pytest tests/properties --hypothesis-profile hunt
"""

from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from cudnngen.sources import Source
from tests.properties.headers import headers, joined
from tests.support import require
from tests.support.verify import generate, verified

LAYOUTS = ["record", "record", "record", "enum", "typedef"]
VALUES = ["constant", "constant", "macro", "macro", "enum"]
CALLS = ["function", "function", "function", "record", "enum", "typedef"]
JAVA_BATCH = 2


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


def varied(kinds, size):
    """The first example is always the plainest: one declaration over and over."""
    return headers(kinds, size).filter(
        lambda text: len({len(line) for line in text.splitlines()}) > 10
    )


def agrees_with_gcc(target, text):
    print(text)  # Shown if the test fails.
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
@given(varied(LAYOUTS, 25))
def test_layouts(text):
    agrees_with_gcc("python", text)


@examples(4)
@given(varied(VALUES, 50))
def test_constants_and_macros(text):
    agrees_with_gcc("python", text)


@examples(4)
@given(varied(CALLS, 40))
def test_calls(text):
    agrees_with_gcc("python", text)


@examples(2)
@given(varied(LAYOUTS + VALUES + CALLS, 60))
def test_rust(text):
    require("cargo")
    agrees_with_gcc("rust", text)


def test_java(monkeypatch):
    """A build takes many seconds, so each holds several headers."""
    require("mvn")
    # With so little room, the constants are spread over several classes.
    monkeypatch.setattr("cudnngen.targets.java.constants.CLASS_ROOM", 2000)
    drawn = [invented(*each) for each in ((LAYOUTS, 25), (VALUES, 50), (CALLS, 40))]
    rounds = list(zip(*drawn, strict=False))
    assert rounds
    for start in range(0, len(rounds), JAVA_BATCH):
        batch = chain.from_iterable(rounds[start : start + JAVA_BATCH])
        agrees_with_gcc("java", joined(batch))


def invented(kinds, size):
    texts = []

    @examples(JAVA_BATCH)
    @given(varied(kinds, size))
    def collect(text):
        texts.append(text)

    collect()
    return texts
