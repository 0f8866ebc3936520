"""A comment's text, split into the parts of a `Doc`."""

import re
import textwrap
from collections.abc import Collection, Iterator
from typing import cast

from cudnngen.ir import Direction, Doc, Paragraph, ParameterDoc, ReturnDoc

REMARKS = {"note": "Note", "warning": "Warning", "remark": "Note", "pre": "Requires"}
COMMAND = re.compile(
    r"(?<!\S)[@\\](brief|details|param|returns?|retval|since|deprecated"
    rf"|{'|'.join(REMARKS)}|(?:see|sa)(?=\s+\w)|ingroup)\b"
)
CODE = re.compile(r"[@\\](?:code(?:\{.*?\})?|verbatim)\s(.*?)[@\\]end\w+", re.DOTALL)
WORD_MARKUP = re.compile(r"(?<!\S)[@\\](?:[pcabe]|ref) +(?=\w)")
PARAMETER = re.compile(r"\s*(?:\[([a-z, ]+)\])?\s*(\w+(?:,\w+)*)(.*)", re.DOTALL)
HEADING = re.compile(
    r"[@\\](?:file|name|defgroup|addtogroup|mainpage|page|[{}])(?!\w)"
    r"|[-=#~]{4}|[^*\s/] *\*{4}|\*{4} *[^*\s/]|(?i:copyright)|SPDX-License"
)
LIST_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) ")
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def is_doxygen(comment: str) -> bool:
    return comment[:3] in ("/**", "/*!", "///", "//!") and comment[3:4] not in "*/"


def is_heading(comment: str) -> bool:
    """A banner, a licence or a Doxygen group, which is about no one declaration."""
    found = HEADING.search(comment)
    if not is_doxygen(comment):
        return bool(found) or comment.startswith(("/***", "////"))
    return any(each[0][0] in "@\\" for each in HEADING.finditer(comment))


def strip_markers(comment: str) -> str:
    lines = CONTROL.sub("", comment).expandtabs(4).split("\n")
    if comment.startswith("//"):
        lines = [re.sub(r"^\s*//[/!]?<?", "", line) for line in lines]
        return textwrap.dedent("\n".join(lines))
    lines[-1] = re.sub(r"\*+/$", "", lines[-1])
    first = re.sub(r"^/\*[*!]?<?", "", lines[0]).strip()
    rest = [re.sub(r"^\s*\*(?!\S)|^\s*\*(?=[@\\])", "", line) for line in lines[1:]]
    return first + "\n" + textwrap.dedent("\n".join(rest))


def one_line(text: str) -> str:
    return " ".join(text.split())


def paragraphs(text: str) -> Iterator[Paragraph]:
    for index, part in enumerate(CODE.split(text)):
        for block in [part] if index % 2 else re.split(r"\n\s*\n", part):
            lines = [line.rstrip() for line in block.split("\n") if line.strip()]
            indented = all(line.startswith("    ") for line in lines)
            listed = any(LIST_ITEM.match(line.lstrip()) for line in lines[1:])
            if lines and (index % 2 or indented or listed):
                yield Paragraph(textwrap.dedent("\n".join(lines)), verbatim=True)
            elif lines:
                yield Paragraph(one_line(block))


def parse_comment(comment: str, parameters: Collection[str] = ()) -> Doc:
    text = strip_markers(comment)
    has_markup = is_doxygen(comment) or COMMAND.match(text.lstrip())
    if not has_markup or not ("@" in text or "\\" in text):
        return Doc(tuple(paragraphs(text)))
    lead, *pieces = COMMAND.split(WORD_MARKUP.sub("", text))
    body = list(paragraphs(lead))
    described: list[ParameterDoc] = []
    returns: list[ReturnDoc] = []
    see: list[str] = []
    since = deprecated = None
    for command, piece in zip(pieces[::2], pieces[1::2], strict=True):
        # A command's text ends at a blank line; what follows is description again.
        argument, *rest = re.split(r"\n\s*\n", piece, maxsplit=1)
        line = one_line(argument)
        if command in ("brief", "details"):
            body += paragraphs(argument.lstrip())
        elif command == "param" and (found := PARAMETER.match(argument)):
            names = [name for name in found[2].split(",") if name in parameters]
            way = direction(found[1])
            described += [ParameterDoc(name, one_line(found[3]), way) for name in names]
        elif command == "retval":
            value, _, meaning = line.partition(" ")
            returns.append(ReturnDoc(meaning, value))
        elif command in ("return", "returns") and line:
            returns.append(ReturnDoc(line))
        elif command in ("see", "sa"):
            see += references(line)
        elif command == "since":
            since = line or None
        elif command == "deprecated":
            deprecated = line or None
        elif command in REMARKS:
            body.append(Paragraph(f"{REMARKS[command]}: {line}"))
        body += paragraphs("".join(rest))
    unique = {each.name: each for each in described}.values()
    return Doc(
        tuple(body), tuple(unique), tuple(returns), tuple(see), since, deprecated
    )


def direction(tag: str | None) -> Direction | None:
    return (
        cast(Direction, ",".join(w for w in ("in", "out") if w in (tag or ""))) or None
    )


def references(text: str) -> list[str]:
    names = [each.strip().lstrip(":#").rstrip("().") for each in text.split(",")]
    names = [name for name in names if name]
    return names if all(name.isidentifier() for name in names) else [text]
