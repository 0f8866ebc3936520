"""Comments as rustdoc. Their text stays text: no markup, doctest or stray link."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from cudnngen.ir import Doc, Item, ReturnDoc, TypeDeclaration
from cudnngen.targets import layout
from cudnngen.targets.api_queries import deprecation_note
from cudnngen.targets.rust.const_expressions import string
from cudnngen.targets.rust.names import Names

WIDTH = 88
URL = r"https?://[\w.~:/?#@!$&*+,;=%-]*[\w/]"
CODE = r"`(?<![`\\]`)[\w.,()*+/=-]+`(?!`)"
# Only words like `a_b` and `aB` may be linked. `run` is more likely plain English.
NAME = r"\b[A-Z0-9]*+[a-z0-9]*+[A-Z_]\w*"
MARKUP = r"[\\`*\[\]<>#|~&]|-(?<=--)"
TOKEN = re.compile(f"(?P<url>{URL})|(?P<code>{CODE})|!?(?P<name>{NAME})|{MARKUP}", re.A)
# What would begin a list or underline a heading, were a line to start with it.
BLOCK_START = re.compile(r"\d+(?=[.)](?: |$))|(?=[-+](?: |$)|[-=]+$)")


def attributes(names: Names, item: Item) -> Iterator[str]:
    """What stands above an item: its doc comment and its deprecation."""
    doc = item.doc
    if doc and doc.since and (feature := names.features.get(item.name)):
        doc = doc.replace(since=f"{doc.since}. It needs the feature `{feature}`.")
    if doc and (text := comment(names, doc)):
        yield text
    if item.deprecated is not None:
        yield deprecation(deprecation_note(item))


def deprecation(note: str) -> str:
    # rustdoc reads a note as Markdown, but rustc prints it as it is: escape little.
    escaped = re.sub(r"[\[\]<]", r"\\\g<0>", " ".join(note.split()))
    return f"#[deprecated = {string(escaped)}]" if escaped else "#[deprecated]"


def comment(names: Names, doc: Doc) -> str:
    return "\n///\n".join(
        "\n".join([f"/// {line}" if line else "///" for line in block])
        for block in blocks(names, doc)
    )


def blocks(names: Names, doc: Doc) -> Iterator[list[str]]:
    for paragraph in doc.paragraphs:
        text = paragraph.text
        yield fenced(text) if paragraph.verbatim else wrap(inline(names, text))
    if doc.deprecated:
        yield wrap(f"**Deprecated:** {inline(names, doc.deprecated)}")
    if doc.since:
        yield wrap(f"**Since:** {inline(names, doc.since)}")
    parameters = [
        f"{code(each.name)}{f' ({each.direction})' if each.direction else ''}: "
        + inline(names, each.text)
        for each in doc.parameters
    ]
    yield from section("Parameters", parameters)
    yield from section("Returns", [returned(names, each) for each in doc.returns])
    yield from section("See also", [reference(names, each) for each in doc.see])


def section(title: str, entries: list[str]) -> Iterator[list[str]]:
    if entries:
        yield [f"# {title}"]
        yield [line for entry in entries for line in bullet(entry)]


@lru_cache(maxsize=4096)  # Many functions share a parameter, a status or a link.
def bullet(text: str) -> tuple[str, ...]:
    return tuple(f"{'  ' if n else '- '}{line}" for n, line in enumerate(wrap(text)))


def returned(names: Names, doc: ReturnDoc) -> str:
    parts = (reference(names, doc.value or ""), inline(names, doc.text))
    return ": ".join(filter(None, parts))


def fenced(text: str) -> list[str]:
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return [f"{fence}text", *map(str.rstrip, text.splitlines()), fence]


def wrap(text: str) -> list[str]:
    lines = layout.wrap(text.strip(), WIDTH) if text else []
    for index, line in enumerate(lines):
        if start := BLOCK_START.match(line):
            lines[index] = f"{start[0]}\\{line[start.end():]}"
    return lines


def inline(names: Names, text: str) -> str:
    """Plain text as one line of Markdown, with links to the crate's items."""
    return markdown_for(names)[text]


class Markdown(dict[str, str]):
    """Remembers the Markdown of each text and each word, as comments repeat both."""

    def __init__(self, names: Names) -> None:
        self.write_token = partial(markdown, names)

    def __missing__(self, text: str) -> str:
        words = text.split()  # No token spans a space.
        if words == [text]:
            self[text] = TOKEN.sub(self.write_token, text)
        else:
            self[text] = " ".join(map(self.__getitem__, words))
        return self[text]


markdown_for = lru_cache(maxsize=2)(Markdown)  # One for each of the two crates.


def markdown(names: Names, token: re.Match[str]) -> str:
    text = token[0]
    match token.lastgroup:
        case "url":
            return f"<{text}>"
        case "code":
            return text
        case "name" if (name := token["name"]) in names.items:
            # A `!` before a link would make it an image.
            return ("" if name == text else "\\!") + reference(names, name)
        case "name":
            is_emphasis = token["name"].strip("_") != token["name"]
            return text.replace("_", "\\_") if is_emphasis else text
    return f"\\{text}"


def reference(names: Names, text: str) -> str:
    """A link if the crate has that name, else code or plain text."""
    if names.items.get(text) != text:
        return f"`{text}`" if text.isidentifier() else inline(names, text)
    kind = ""
    if text.islower():  # It may also name one of the crate's modules or macros.
        is_type = isinstance(names.api.by_name.get(text), TypeDeclaration)
        kind = "type@" if is_type else "value@"
    return f"[`{text}`]({kind}{names.prefix or 'crate::'}{text})"


def code(name: str) -> str:
    return f"`{' '.join(name.replace('`', ' ').split())}`"
