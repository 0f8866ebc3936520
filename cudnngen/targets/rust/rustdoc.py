"""Comments as rustdoc. Their text stays text: no markup, doctest or stray link."""

import re
from collections.abc import Iterator

from cudnngen.ir import Doc, Item, Paragraph, ReturnDoc, TypeDeclaration
from cudnngen.targets.rust.const_expressions import string
from cudnngen.targets.rust.names import Names

LINE = re.compile(r"\S.{0,87}(?= |$)|\S+")  # Several times faster than textwrap.
URL = r"https?://[\w.~:/?#@!$&*+,;=%-]*[\w/]"
CODE = r"`(?<![`\\]`)[\w.,()*+/=-]+`(?!`)"
# With `_` or an inner capital: a name such as `run` is more likely a plain word.
NAME = r"\b[A-Z0-9]*+[a-z0-9]*+[A-Z_]\w*"
MARKUP = r"[\\`*\[\]<>#|~&]|-(?<=--)"
TOKEN = re.compile(f"(?P<url>{URL})|(?P<code>{CODE})|(?P<name>{NAME})|{MARKUP}", re.A)
# What would begin a list or underline a heading, were a line to start with it.
BLOCK_START = re.compile(r"\d+(?=[.)](?: |$))|(?=[-+](?: |$)|[-=]+$)")


def attributes(names: Names, item: Item) -> list[str]:
    """The lines above an item: its doc comment and its deprecation."""
    lines = comment(names, item.doc) if item.doc else []
    if item.deprecated is not None:
        note = item.deprecated or (item.doc and item.doc.deprecated)
        lines.append(deprecation(note or ""))
    return lines


def deprecation(note: str) -> str:
    # rustdoc reads a note as Markdown, but rustc prints it as it is: escape little.
    escaped = re.sub(r"[\[\]<]", r"\\\g<0>", " ".join(note.split()))
    return f"#[deprecated = {string(escaped)}]" if escaped else "#[deprecated]"


def comment(names: Names, doc: Doc) -> list[str]:
    lines = [line for block in blocks(names, doc) for line in ("", *block)]
    return [f"/// {line}".rstrip() for line in lines[1:]]


def blocks(names: Names, doc: Doc) -> Iterator[list[str]]:
    for paragraph in doc.paragraphs:
        yield (
            fenced(paragraph)
            if paragraph.verbatim
            else wrap(inline(names, paragraph.text))
        )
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
        yield [
            f"{'  ' if index else '- '}{line}"
            for entry in entries
            for index, line in enumerate(wrap(entry))
        ]


def returned(names: Names, doc: ReturnDoc) -> str:
    parts = (reference(names, doc.value or ""), inline(names, doc.text))
    return ": ".join(filter(None, parts))


def fenced(paragraph: Paragraph) -> list[str]:
    longest = max(map(len, re.findall("`+", paragraph.text)), default=0)
    fence = "`" * max(3, longest + 1)
    return [f"{fence}text", *paragraph.text.splitlines(), fence]


def wrap(text: str) -> list[str]:
    return [
        (
            f"{start[0]}\\{line[start.end():]}"
            if (start := BLOCK_START.match(line))
            else line
        )
        for line in LINE.findall(text)
    ]


def inline(names: Names, text: str) -> str:
    def markdown(token: re.Match[str]) -> str:
        word = token[0]
        match token.lastgroup:
            case "url":
                return f"<{word}>"
            case "code":
                return word
            case "name" if word in names.items:
                return reference(names, word)
            case "name":
                return word.replace("_", "\\_") if word.strip("_") != word else word
        return f"\\{word}"

    # A `!` before a link would make it an image.
    return TOKEN.sub(markdown, " ".join(text.split())).replace("![", "\\![")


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
