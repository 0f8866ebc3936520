"""What a user does to the output of `cudnngen profile`, as text."""

import re
from pathlib import Path

from cudnngen.profiles import read_profile

GIZMO = Path(__file__).with_name("gizmo.h")
SWITCHED_OFF = re.compile(r"(?:^# .*\n)+", re.MULTILINE)


def switched_on(text, chosen=None):
    """Uncomment the runs of lines with these numbers, or else all of them."""
    text = text.replace("fixed = N", "fixed = 2")
    numbers = iter(range(len(text)))

    def edited(run):
        is_chosen = chosen is None or next(numbers) in chosen
        return re.sub(r"(?m)^# ", "", run[0]) if is_chosen else run[0]

    return SWITCHED_OFF.sub(edited, text)


def saved(text, folder):
    path = folder / "mine.toml"
    path.write_text(text, "utf-8")
    return read_profile(path)
