"""Laying out comment text."""


def wrap(text: str, width: int) -> list[str]:
    """Break at spaces alone. `textwrap` would take as long as the whole parse."""
    lines = []
    while len(text) > width:
        cut = text.rfind(" ", 0, width + 1)
        if cut <= 0 and (cut := text.find(" ", width)) < 0:
            break
        lines.append(text[:cut])
        text = text[cut + 1 :]
    return [*lines, text]
