"""Where a project names a header, a library file or a package of the old release."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from cudnngen.diff.changes import Change
from cudnngen.diff.scan.directives import BRANCHES, INCLUDES
from cudnngen.diff.scan.findings import Finding
from cudnngen.diff.scan.name_uses import directive_around
from cudnngen.diff.scan.project import Project
from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.scan.syntaxes import CMAKE, C
from cudnngen.diff.scan.upgrade import Upgrade

# Two plain words in a row make a string a message, and not a path or a flag.
PROSE = re.compile(r"(?<![^\s\"'])[A-Za-z]+:? [a-z]+(?![^\s\"':,])")
VERSION_TEST = re.compile(
    r"(?i)\b(?:if|elif|match|switch|case|select)\b.*(?:ver|major)"
)
EXISTS = re.compile(r'\bEXISTS(?:\s+"|\s+\S*)?\Z')  # In CMake.
# As in libcudnn*.so.8 and libcudnn_{ops,cnn}_infer.so.8.
ANY_PART = r"(?:\w*(?:\*|%s|\$?[{(][\w,]*[})]|\$\w)\w*)?"
BOUND = r"(?:[<>=!~]=|[<>])\s*\d[\d.*]*"
SUFFIX = r"(?:64_\d+|_static(?:_v\d+)?)?(?![\w-]|\.h)"


class FileUses:
    def __init__(
        self, upgrade: Upgrade, changes: Sequence[Change], project: Project
    ) -> None:
        self.upgrade, self.project = upgrade, project
        self.watches = [
            (change, re.compile(pattern(upgrade, change)))
            for change in changes
            if change.entity in ("header", "library") and change.severity == "breaking"
        ]
        self.pins = pin_pattern(upgrade)

    def find(self, source: SourceText) -> Iterator[Finding]:
        text = source.text
        named: set[int] = set()
        for change, watch in self.watches:
            # Most files hold none of these, and so are never taken apart.
            is_possible = core(self.upgrade, change) in text
            if not (is_possible and watch.search(text)):
                continue
            for match in watch.finditer(source.uncommented):
                if found := self.judged(source, match, change):
                    named.add(source.place(found.offset)[0])
                    yield found
        if self.pins and self.names_package(text) and self.pins.search(text):
            for match in self.pins.finditer(source.uncommented):
                if source.place(match.start())[0] not in named:
                    yield from self.pinned(source, match)

    def names_package(self, text: str) -> bool:
        """A quick look, since the pattern for pins is slow to search for."""
        lower, library = text.lower(), re.escape(self.upgrade.library or "")
        is_wheel = any(each.lower() in lower for each in self.upgrade.profile.wheels)
        return is_wheel or bool(re.search(f"{library}(?![a-z])", lower))

    def judged(
        self, source: SourceText, match: re.Match[str], change: Change
    ) -> Finding | None:
        offset = match.start()
        found = Finding(offset, change.name, "breaking", (change,))
        directive = directive_around(source, offset)
        if change.entity == "header" and not self.is_theirs(source, match, directive):
            return None
        if directive in ("if", "elif"):  # In `__has_include`.
            return found._replace(is_guarded=True)
        if EXISTS.search(source.before(offset)):
            return found._replace(severity="warning", note="this test is now false")
        if directive in INCLUDES:
            return found if change.entity == "header" else None
        is_bracketed = source.before(offset).endswith(("<", "/"))
        if directive == "define" and change.entity == "header" and is_bracketed:
            return found  # For `#include HEADER`.
        if not is_data(source, offset) or directive in ("error", "warning"):
            return None
        is_whole = change.entity == "header" or self.upgrade.is_named_in(match[0])
        if not (is_whole or self.upgrade.is_named_in(source.text)):
            return None
        if is_message(source, offset):
            return found._replace(severity="warning", note="this looks like a message")
        if self.has_alternative(source, offset, change):
            note = "the file also names the new one, and may choose between them"
            return found._replace(severity="warning", note=note)
        return found

    def is_theirs(
        self, source: SourceText, name: re.Match[str], directive: str
    ) -> bool:
        """A header such as types.h may be the project's or the system's."""
        line = source.line_around(name.start())
        before = source.uncommented[line.start : name.start()]
        if self.upgrade.is_named_in(before + name[0]):
            return True
        is_bare = bool(directive) and before.endswith(("<", '"'))
        return is_bare and name[0] not in self.project.by_name

    def has_alternative(self, source: SourceText, offset: int, change: Change) -> bool:
        successor = re.compile(successor_pattern(self.upgrade, change))
        if not successor.search(source.uncommented):
            return False
        is_listed = is_listed_with(successor, source, offset)
        is_evaluated = source.syntax in (C, *BRANCHES)
        if change.kind == "changed":  # No program wants two versions at once.
            return is_listed or not is_evaluated
        if source.syntax is CMAKE:
            command = (source.callee_around(offset) or "").lower()
            return is_listed and command.startswith("find_")
        return not is_evaluated and bool(VERSION_TEST.search(source.uncommented))

    def pinned(self, source: SourceText, match: re.Match[str]) -> Iterator[Finding]:
        offset, version = match.start(), self.upgrade.new.api.version
        if not is_data(source, offset) or is_message(source, offset):
            return
        if match["bounds"] and admits(match["bounds"], version):
            return
        title = self.upgrade.profile.title or self.upgrade.library
        name = self.upgrade.library or ""
        note = f"{match[0].strip()} asks for another release of {title}"
        yield Finding(offset, name, "warning", note=note)


def is_listed_with(other: re.Pattern[str], source: SourceText, offset: int) -> bool:
    opening = source.opening_around(offset)
    if opening is None:
        return False
    if source.syntax is C:  # One `dlopen` may follow another.
        opening = source.opening_around(opening) or opening
    end = source.past_closing(opening)
    return bool(other.search(source.uncommented, opening, end))


def is_data(source: SourceText, offset: int) -> bool:
    return source.syntax.is_build or source.string_around(offset) is not None


def is_message(source: SourceText, offset: int) -> bool:
    string = source.string_around(offset)
    if string is None:
        return False
    text = source.text[string.start : string.end]
    # A string of several lines is more often a script or a program.
    return "\n" not in text and "#include" not in text and bool(PROSE.search(text))


def core(upgrade: Upgrade, change: Change) -> str:
    """The part of a file's name that every spelling of it has."""
    name = change.name
    if change.entity == "header":
        return name
    if change.kind == "changed":
        return upgrade.old.api.library_stem
    # Build files put `cnn_infer` together with the library's name themselves.
    part = name.removeprefix(f"{upgrade.library}_")
    return part if "_" in part else name


def pattern(upgrade: Upgrade, change: Change) -> str:
    name = re.escape(change.name)
    if change.entity == "header":
        return rf"(?<![\w.-]){name}\b"
    if change.kind == "changed":
        return versioned_pattern(str(change.details[0].old))
    part = re.escape(core(upgrade, change))
    return rf"(?:(?<!\w)(?:lib)?|(?<=-l))(?:{name}|_?{part}){SUFFIX}"


def versioned_pattern(file: str) -> str:
    """From libfoo.so.8, its spellings on Linux, Windows and macOS."""
    stem, _, version = map(re.escape, file.removeprefix("lib").partition(".so"))
    major = re.sub(r"\D", " ", version).split()[:1]
    if not major:
        return rf"(?:\blib|(?<=-l)){stem}\b"
    spellings = (
        rf"\.so\.{major[0]}|64_{major[0]}|\.{major[0]}\.dylib|_static_v{major[0]}"
    )
    return rf"{stem}(?:(?<=lib{stem})|(?<!\w{stem})){ANY_PART}(?:{spellings})(?!\d)"


def successor_pattern(upgrade: Upgrade, change: Change) -> str:
    if change.kind == "changed":
        return versioned_pattern(str(change.details[0].new))
    if change.replacement is None:
        return "(?!)"
    return pattern(upgrade, replace(change, name=change.replacement))


def pin_pattern(upgrade: Upgrade) -> re.Pattern[str] | None:
    """A requirement such as `nvidia-cudnn-cu12<9`, or a name such as `libcudnn8`."""
    old, new = upgrade.old.api.version, upgrade.new.api.version
    if not (upgrade.library and old and new) or old == new:
        return None
    library = re.escape(upgrade.library)
    conda = rf"(?<![\w$])(?-i:{library})"
    packages = "|".join([*map(re.escape, upgrade.profile.wheels), conda])
    forms = [rf"(?:{packages})\s*(?P<bounds>{BOUND}(?:\s*,\s*{BOUND})*)"]
    if old[0] != new[0]:
        dotted = r"(?:(?:-[a-z]\w*)*-|_)(?=\d+\.\d)"  # cudnn-linux-x86_64-8.9.7
        assigned = r"(?:_version|_major)*[\"']?\s*(?:==?|:)\s*[\"']?"
        spaced = rf"(?<=- (?-i:{library})) (?=\d+\.[\d*])"  # In conda's recipes.
        joint = f"(?:[-/]v?|{dotted}|{assigned}|{spaced})?"
        forms.append(rf"{library}{joint}{old[0]}(?:\.\d+)*(?![\da-z])")
    return re.compile("|".join(forms), re.IGNORECASE)


def admits(bounds: str, version: Sequence[int]) -> bool:
    # A wheel's version has a fourth number, which its header does not.
    short = re.sub(r"(\d+\.\d+\.\d+)\.\d+", r"\1", bounds).rstrip(".")
    try:
        return SpecifierSet(short).contains(".".join(map(str, version)))
    except InvalidSpecifier:
        return True
