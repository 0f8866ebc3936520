"""Line breaks, against the tools whose layout they copy, and text that stays text."""

import textwrap

import black
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cudnngen.targets.layout import Style, between, call, wrap
from cudnngen.targets.rust import rustdoc
from cudnngen.targets.rust.names import Names

WORDS = st.lists(st.text("ab-", min_size=1, max_size=14), min_size=1, max_size=20)


@given(WORDS, st.integers(6, 30), st.sampled_from(["", "    "]))
def test_prose_breaks_where_textwrap_breaks_it(words, width, hanging):
    text = " ".join(words)
    assert wrap(text, width, hanging) == textwrap.wrap(
        text,
        width,
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )


@pytest.mark.parametrize("length", [1, 20, 35, 36, 60])
def test_black_leaves_broken_brackets_as_they_are(length):
    inner = call("g", "a" * length, "b" * length)
    text = Style(88).lay_out(between("x = ", call("f", inner, "c"))) + "\n"
    assert max(map(len, text.splitlines())) <= 88
    assert black.format_str(text, mode=black.Mode()) == text


def test_a_hanging_closing_follows_the_last_item():
    style = Style(12, step=8, hanging=True)
    assert style.listed("f(", ["first", "second"], ");") == (
        "f(\n        first,\n        second);"
    )


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("see  RUN_IT\nor run", "see [`RUN_IT`](crate::RUN_IT) or run"),
        ("if !RUN_IT", "if \\![`RUN_IT`](crate::RUN_IT)"),
        ("if !NO_STOP or !_X", "if !NO_STOP or !\\_X"),
        ("![a](b)", "!\\[a\\](b)"),
        ("", ""),
    ],
)
def test_a_comment_becomes_markdown_that_says_the_same(read, text, markdown):
    assert rustdoc.inline(Names(read("#define RUN_IT 1")), text) == markdown
