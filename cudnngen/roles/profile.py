"""The `roles` section of a profile, checked. docs/roles.md explains its keys."""

from collections import defaultdict
from fnmatch import fnmatchcase
from typing import Generic, TypeVar

from cudnngen.tomlfile import Table

Entry = TypeVar("Entry")

KEYS = (
    *("prefix", "unsplit", "context", "indirect", "double_types", "raw_only"),
    *("statuses", "threads", "descriptors", "data_types", "attributes"),
    *("nullable", "read_only", "in_out", "filled", "undescribed", "elements", "unused"),
    *("scales", "lines", "blended", "kept", "lengths", "hazards"),
)


class PerParameter(Generic[Entry]):
    """Entries under a function's glob and a parameter's name, indexed by the name."""

    def __init__(self) -> None:
        self.entries: dict[str, list[tuple[str, Entry]]] = defaultdict(list)

    def get(self, function: str, parameter: str) -> Entry | None:
        for glob, entry in self.entries.get(parameter, ()):
            if fnmatchcase(function, glob):
                return entry
        return None


class Exceptions:
    """What the rules cannot know about single parameters."""

    def __init__(self, section: Table) -> None:
        section.allow_only(KEYS)
        self.nullable = listed(section.table("nullable"))
        self.read_only = listed(section.table("read_only"))
        self.in_out = listed(section.table("in_out"))
        self.filled = listed(section.table("filled"))
        self.undescribed = listed(section.table("undescribed"))
        self.elements = listed(section.table("elements"))
        self.scales = listed(section.table("scales"))
        self.lines = listed(section.table("lines"))
        self.unused = listed(section.table("unused"))
        self.blended = related(section.table("blended"))
        self.kept = related(section.table("kept"))
        self.lengths = lengths(section.table("lengths"))
        self.hazards = section.table("hazards")


def listed(table: Table) -> PerParameter[bool]:
    found = PerParameter[bool]()
    for glob in table.values:
        for parameter in table.texts(glob):
            found.entries[parameter].append((glob, True))
    return found


def related(table: Table) -> PerParameter[str]:
    found = PerParameter[str]()
    for glob in table.values:
        entries = table.table(glob)
        for parameter in entries.values:
            found.entries[parameter].append((glob, required(entries, parameter)))
    return found


def lengths(table: Table) -> PerParameter[Table]:
    found = PerParameter[Table]()
    for glob in table.values:
        entries = table.table(glob)
        for parameter in entries.values:
            entry = entries.table(parameter)
            entry.allow_only(
                ("counter", "less", "most", "sum", "ask", "of", "position")
            )
            found.entries[parameter].append((glob, entry))
    return found


def required(table: Table, key: str) -> str:
    text = table.text(key)
    if text is None:
        raise table.error(f"'{key}' is missing")
    return text


def whole_number(table: Table, key: str) -> int:
    value = table.values.get(key, 0)
    if type(value) is not int or value < 0:
        raise table.error(f"'{key}' must be a whole number")
    return value


def one_of(table: Table, key: str, choices: tuple[Entry, ...]) -> Entry | None:
    text = table.text(key)
    choice = next((each for each in choices if each == text), None)
    if text is not None and choice is None:
        raise table.error(f"'{key}' must be one of {', '.join(map(str, choices))}")
    return choice
