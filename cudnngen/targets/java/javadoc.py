"""Comments as Javadoc."""

import re
from collections.abc import Callable, Iterator, Mapping

from cudnngen.ir import Doc, Item
from cudnngen.targets.layout import wrap

ACTIVE = re.compile(
    r"""
    [^\w ,.]  # Starting with a class of characters makes the search many times faster.
    (?: (?<=[<>&@\\`])  # It means something to HTML, javadoc, javac or JavaCPP.
      | (?<=\*/) | (?<=/)(?=\*) | (?<=^[*/])  # It could open or close a comment.
      | (?<=\?)(?=\?)  # It could begin a trigraph.
      | (?<![\n -~])  # It is not printable ASCII.
    )""",
    re.ASCII | re.MULTILINE | re.VERBOSE,
)
ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
WIDTH = 88


def escape(text: str) -> str:
    def entity(match: re.Match[str]) -> str:
        character = match[0]
        if character in ENTITIES:
            return ENTITIES[character]
        return f"&#{ord(character)};" if character.isprintable() else " "

    return ACTIVE.sub(entity, text)


class Javadoc:
    def __init__(self, link: Callable[[str], str | None]) -> None:
        self.link = link  # Gives the target of `@see` for a C name that is bound.

    def of(
        self,
        item: Item,
        parameters: Mapping[str, str] | None = None,
        *,
        returns: bool = False,
        remark: str = "",
        opening: str = "/**",
    ) -> str:
        """A whole comment with its line break, or "". `remark` is HTML to add to it."""
        if item.doc is None and not item.deprecated and not remark:
            return ""
        doc = item.doc or Doc()
        lines = list(description(item, doc, remark))
        tags = list(self.tags(item, doc, parameters or {}, returns))
        if lines and tags:
            lines.append("")
        lines += (line for tag in tags for line in wrap(tag, WIDTH, "    "))
        if len(lines) < 2:
            return "".join(f"{opening} {line} */\n" for line in lines)
        body = "\n".join([f" * {line}".rstrip() for line in lines])
        return f"{opening}\n{body}\n */\n"

    def tags(
        self, item: Item, doc: Doc, parameters: Mapping[str, str], returns: bool
    ) -> Iterator[str]:
        for each in doc.parameters:
            if name := parameters.get(each.name):
                direction = f"[{each.direction}] " if each.direction else ""
                yield f"@param {name} {direction}{escape(each.text)}".rstrip()
        if returns and doc.returns:
            outcomes = (
                (f"<code>{escape(each.value)}</code> " if each.value else "")
                + escape(each.text)
                for each in doc.returns
            )
            yield f"@return {'<br> '.join(outcomes)}"
        for name in doc.see:
            quoted = '"' + escape(name).replace('"', "&quot;") + '"'
            yield f"@see {self.link(name) or quoted}"
        if doc.since:
            yield f"@since {escape(doc.since)}"
        if item.deprecated is not None and (
            advice := doc.deprecated or item.deprecated
        ):
            yield f"@deprecated {escape(advice)}"


def description(item: Item, doc: Doc, remark: str) -> Iterator[str]:
    blocks = [(escape(each.text), each.verbatim) for each in doc.paragraphs]
    if doc.deprecated and item.deprecated is None:
        # As a tag, the advice alone would make javac treat the item as deprecated.
        blocks.append((f"Deprecated: {escape(doc.deprecated)}", False))
    if remark:
        blocks.append((remark, False))
    for index, (text, verbatim) in enumerate(blocks):
        if index:
            yield ""
        if verbatim:
            yield from ("<pre>", *text.splitlines(), "</pre>")
        else:
            yield from wrap(f"<p>{text}" if index else text, WIDTH)
