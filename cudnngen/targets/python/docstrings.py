"""Comments as Google-style docstrings."""

from collections.abc import Iterable, Mapping

from cudnngen.ir import Doc, Item
from cudnngen.targets.layout import wrap
from cudnngen.targets.python.syntax import WIDTH

QUOTES = '"""'


def docstring(
    item: Item, indent: int, default: str = "", names: Mapping[str, str] | None = None
) -> str:
    """The indented literal, or "" if there is nothing to say.

    `default` is used if the item has no description. `names` are the Python names of
    its parameters.
    """
    if item.doc is None and item.deprecated is None:
        return f"{' ' * indent}{QUOTES}{default}{QUOTES}" if default else ""
    doc, width = item.doc or Doc(), WIDTH - indent - 2 * len(QUOTES) - 1
    blocks = [
        each.text.split("\n") if each.verbatim else wrap(each.text, width)
        for each in doc.paragraphs
    ] or ([[default]] if default else [])
    if item.deprecated is not None or doc.deprecated:
        advice = " ".join(filter(None, [item.deprecated, doc.deprecated]))
        blocks += (
            section("Deprecated", [advice], width) if advice else [["Deprecated."]]
        )
    parameters = [
        f"{(names or {}).get(each.name, each.name)}: "
        + (f"[{each.direction}] {each.text}" if each.direction else each.text)
        for each in doc.parameters
    ]
    returns = [f"{r.value}: {r.text}" if r.value else r.text for r in doc.returns]
    blocks += section("Args", parameters, width)
    blocks += section("Returns", returns, width)
    blocks += section("See Also", [", ".join(f"`{each}`" for each in doc.see)], width)
    if doc.since:
        blocks.append(wrap(f"Since: {doc.since}", width))
    return quoted("\n\n".join(map("\n".join, blocks)), indent)


def section(title: str, entries: Iterable[str], width: int) -> list[list[str]]:
    lines = []
    for entry in filter(None, entries):
        first, *rest = wrap(entry, width - 8)
        lines += [f"    {first}", *[f"        {line}" for line in rest]]
    return [[f"{title}:", *lines]] if lines else []


def quoted(text: str, indent: int) -> str:
    margin = " " * indent
    text = text.strip().replace("\\", "\\\\").replace(QUOTES, r"\"\"\"")
    text = text.replace("\0", "")
    if text.startswith('"'):
        text = f"\\{text}"
    if "\n" not in text:
        padding = " " if text.endswith('"') else ""
        return f"{margin}{QUOTES}{text}{padding}{QUOTES}"
    lines = f"{QUOTES}{text}\n{QUOTES}".split("\n")
    return "\n".join([(margin + line).rstrip() for line in lines])
