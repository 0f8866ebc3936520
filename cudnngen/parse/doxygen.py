"""A comment's text, split into the parts of a `Doc`."""

import re
from collections.abc import Collection, Iterator

from cudnngen.ir import Direction, Doc, Paragraph, ParameterDoc, ReturnDoc

REMARKS = {"note": "Note", "warning": "Warning", "remark": "Note", "pre": "Requires"}
DIRECTIONS: dict[tuple[bool, bool], Direction] = {
    (True, False): "in",
    (False, True): "out",
    (True, True): "in,out",
}
# These patterns scan every comment. Each starts with a literal character, and only then
# looks behind it, because `re` skips to such a character many times faster.
COMMAND_SIGN = r"[@\\](?<!\S.)"
COMMAND = re.compile(
    rf"{COMMAND_SIGN}(brief|details|param|returns?|retval|since|deprecated"
    rf"|{'|'.join(REMARKS)}|(?:see|sa)(?=\s+\w)|ingroup)\b"
)
CODE = re.compile(r"[@\\](?:code(?:\{.*?\})?|verbatim)\s(.*?)[@\\]end\w+", re.DOTALL)
# Markup within a sentence, and the words that are left of it.
INLINE = (
    (re.compile(r'[@\\]ref\s+[^\s("]+(?:\([^"]*?\))?\s+"([^"]*)"'), r"\1"),
    (re.compile(r"[@\\]link\s+\S+\s+(.*?)\s*[@\\]endlink", re.DOTALL), r"\1"),
    (re.compile(r"[@\\](?<![^\s(\[].)(?:[pcabe]|ref)\s+(?=[\w*:])"), ""),
    (re.compile(r"::(?<![^\s(\[]..)(?=\w)"), ""),
    (re.compile(r"<tt>(.*?)</tt>"), r"\1"),
    # A project's own command on a line by itself, whose text is not in the header.
    (re.compile(r"\n *[@\\]note\w+ *$", re.MULTILINE), ""),
)
PARAMETER = re.compile(r"\s*(?:\[([a-z, ]+)\])?\s*(\w+(?:,\w+)*)(.*)", re.DOTALL)
GROUP = re.compile(r"[@\\](?:file|name|defgroup|addtogroup|mainpage|page|[{}])(?!\w)")
BANNER = re.compile(
    r"[-=#~]{4}|[^*\s/] *\*{4}|\*{4} *[^*\s/]|(?i:copyright)|SPDX-License"
)
SLASHES = re.compile(r"\n[^\S\n]*//[/!]?<?")
OPENING = re.compile(r"^/\*[*!]?<?")
STAR = re.compile(r"\n[^\S\n]*+\*(?![^\s@\\])")
INDENT = re.compile(r"\n *+(?=.)")
BLANK_LINE = re.compile(r"\n\s*\n")
LIST_ITEM = re.compile(r"\n\s*+(?:[-*+]|\d+[.)]) [^\S\n]*\S")
UNINDENTED = re.compile(r"^(?!    )[^\S\n]*\S", re.MULTILINE)
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def is_doxygen(comment: str) -> bool:
    return comment[:3] in ("/**", "/*!", "///", "//!") and comment[3:4] not in "*/"


def is_heading(comment: str) -> bool:
    """A banner, a licence or a Doxygen group, which is about no one declaration."""
    if GROUP.search(comment):
        return True
    if is_doxygen(comment):
        return False
    return comment.startswith(("/***", "////")) or bool(BANNER.search(comment))


def strip_markers(comment: str) -> str:
    is_clean = comment.replace("\n", "").isprintable()  # Far quicker than `CONTROL`.
    text = comment if is_clean else CONTROL.sub("", comment).expandtabs(4)
    if comment.startswith("//"):
        return dedented(SLASHES.sub("\n", f"\n{text}"))[1:]
    text = text.removesuffix("/").rstrip("*")
    first, newline, rest = text.partition("\n")
    first = OPENING.sub("", first).strip()
    return first + dedented(STAR.sub("\n", f"\n{rest}")) if newline else first


def dedented(lines: str) -> str:
    """A faster `textwrap.dedent`, for lines that each start with a line break."""
    return lines.replace(min(INDENT.findall(lines), default="\n"), "\n")


def one_line(text: str) -> str:
    return " ".join(text.split())


def paragraphs(text: str) -> Iterator[Paragraph]:
    parts = CODE.split(text) if "end" in text else [text]  # Most have no `@endcode`.
    for index, part in enumerate(parts):
        is_code = index % 2 == 1
        for block in [part] if is_code else BLANK_LINE.split(part):
            if not (content := block.strip()):
                continue
            if is_code or LIST_ITEM.search(content) or not UNINDENTED.search(block):
                lines = (line.rstrip() for line in block.split("\n") if line.strip())
                yield Paragraph(dedented("\n" + "\n".join(lines))[1:], verbatim=True)
            else:
                yield Paragraph(one_line(content))


def parse_comment(comment: str, parameters: Collection[str] = ()) -> Doc:
    text = strip_markers(comment)
    has_markup = is_doxygen(comment) or COMMAND.match(text.lstrip())
    if not has_markup or not ("@" in text or "\\" in text):
        return Doc(tuple(paragraphs(text)))
    for markup, words in INLINE:
        text = markup.sub(words, text)
    lead, *pieces = COMMAND.split(text)
    body = list(paragraphs(lead))
    described: dict[str, ParameterDoc] = {}
    returns: list[ReturnDoc] = []
    see: list[str] = []
    since = deprecated = None
    for command, piece in zip(pieces[::2], pieces[1::2], strict=True):
        # A command's text ends at a blank line; what follows is description again.
        argument, *rest = BLANK_LINE.split(piece, maxsplit=1)
        if command in ("brief", "details"):
            body += paragraphs(argument.lstrip())
        elif command == "param":
            described.update(parameter_docs(argument, parameters))
        elif command == "retval":
            value, _, meaning = one_line(argument).partition(" ")
            returns.append(ReturnDoc(meaning, value))
        elif command in ("return", "returns") and argument.strip():
            returns.append(ReturnDoc(one_line(argument)))
        elif command in ("see", "sa"):
            see += references(one_line(argument))
        elif command == "since":
            since = one_line(argument) or None
        elif command == "deprecated":
            deprecated = one_line(argument) or None
        elif command in REMARKS:
            body.append(Paragraph(f"{REMARKS[command]}: {one_line(argument)}"))
        if rest:
            body += paragraphs(*rest)
    return Doc(
        tuple(body),
        tuple(described.values()),
        tuple(returns),
        tuple(see),
        since,
        deprecated,
    )


def parameter_docs(argument: str, known: Collection[str]) -> dict[str, ParameterDoc]:
    """What follows `@param`: perhaps a direction, then one or more names, then text."""
    found = PARAMETER.match(argument)
    if not found:
        return {}
    tag, names, text = found.groups("")
    direction = DIRECTIONS.get(("in" in tag, "out" in tag))
    return {
        name: ParameterDoc(name, one_line(text).removeprefix("- "), direction)
        for name in names.split(",")
        if name in known
    }


def references(text: str) -> list[str]:
    names = [each.strip().lstrip(":#").rstrip("().") for each in text.split(",")]
    names = [name for name in names if name]
    return names if all(name.isidentifier() for name in names) else [text]
