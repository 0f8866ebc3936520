"""Arithmetic that assumes the way in which the old release packs its version."""

import re
from collections.abc import Iterator

from cudnngen.diff.scan.conditions import ARITHMETIC
from cudnngen.diff.scan.findings import Finding
from cudnngen.diff.scan.source_text import SourceText, Span
from cudnngen.diff.scan.upgrade import Upgrade
from cudnngen.profiles.loading_section import Packing

NAME = re.compile(r"[A-Za-z_](?:\w|\.|::)*")
BINDING = re.compile(r"(\w+)\s*(?::\s*\w+\s*)?(?:=(?!=)|\{)([^;=\n]*)")
FUNCTION = re.compile(r"(\w+)\s*\(([^()]*)\)\s*(?:->[^{:\n]*)?[{:]")
END_OF_FUNCTION = re.compile(r"\n(?:\}|def |class )")
COMPARISON = re.compile(r"[<>=!]=|(?<![<>-])[<>](?![<>])")
OPERAND_BEFORE = re.compile(r"([\w.:]+)(?:\(\))?[\s)]*\Z")
OPERAND_AFTER = re.compile(r"[\s(]*([\w.:]+)")
NUMBER = re.compile(r"[1-9]\d{3,4}")
MIRRORED = str.maketrans("<>", "><")


class VersionFormula:
    """cuDNN 8.9.7 is 8907, but 9.1.0 is 90100."""

    def __init__(
        self, upgrade: Upgrade, macro: str, old: Packing, new: Packing
    ) -> None:
        self.upgrade, self.macro, self.old, self.new = upgrade, macro, old, new
        self.version = upgrade.new.api.version
        formula = f"major * {new.major} + minor * {new.minor} + patch"
        self.note = f"this assumes major * {old.major}, but {macro} is now {formula}"
        unit, digits = rf"{old.major}[uUlL]*\b", old.major // old.minor
        last_digit = rf"/\s*{old.minor}[\s)]*%\s*{digits}\b"
        forms = rf"[*/%]\s*{unit}", rf"\b{unit}\s*\*", rf"divmod\(.*,\s*{unit}"
        self.arithmetic = re.compile("|".join([*forms, last_digit]))
        self.new_unit = re.compile(rf"\b{new.major}(?!\d)")

    @staticmethod
    def of(upgrade: Upgrade) -> "VersionFormula | None":
        old, new = upgrade.old.packing, upgrade.new.packing
        if old and new and old[1] != new[1]:
            return VersionFormula(upgrade, new[0], old[1], new[1])
        return None

    def find(self, source: SourceText) -> Iterator[Finding]:
        lower = source.text.lower()
        if "ver" not in lower and "major" not in lower:
            return
        if not (self.upgrade.is_named_in(lower) or self.macro in source.text):
            return
        text = source.uncommented if source.syntax.is_build else source.code
        suspects = list(self.arithmetic.finditer(text))
        holders = list(self.holders(source, text)) if suspects else []
        for match in suspects:
            line = source.line_around(match.start())
            names = NAME.findall(text, *line)
            held = {
                name for name, scope in holders if scope.start <= line.end <= scope.end
            }
            is_version = any(self.is_version(each) or each in held for each in names)
            if is_version and not self.new_unit.search(text, *line):
                yield Finding(match.start(), self.macro, "warning", note=self.note)
        for found in re.finditer(r"^.*\b\d{4,5}\b.*", text, re.MULTILINE):
            if any(self.is_misjudged(*each) for each in self.comparisons(found[0])):
                offset = found.end() - len(found[0].lstrip())
                yield Finding(offset, self.macro, "warning", note=self.note)

    def comparisons(self, line: str) -> Iterator[tuple[str, int]]:
        """Of the version with a number, turned so that the version is on the left."""
        for sign in COMPARISON.finditer(line):
            left = OPERAND_BEFORE.search(line[max(sign.start() - 80, 0) : sign.start()])
            right = OPERAND_AFTER.match(line, sign.end())
            if not (left and right):
                continue
            if NUMBER.fullmatch(right[1]) and self.is_version(left[1]):
                yield sign[0], int(right[1])
            elif NUMBER.fullmatch(left[1]) and self.is_version(right[1]):
                yield sign[0].translate(MIRRORED), int(left[1])

    def is_version(self, name: str) -> bool:
        is_function = name == self.upgrade.profile.version_function
        # Such as cudnnGetCudartVersion, which is about another product.
        is_other = (
            name in self.upgrade.new.api.names and name not in self.upgrade.guards
        )
        return is_function or (self.upgrade.is_version_name(name) and not is_other)

    def holders(self, source: SourceText, text: str) -> Iterator[tuple[str, Span]]:
        """Variables that get the version, and parameters of a function about it."""

        def scope(start: int) -> Span:
            is_global = source.code[source.line_around(start).start].strip()
            end = END_OF_FUNCTION.search(text, start)
            return Span(start, end.end() if end and not is_global else len(text))

        for each in BINDING.finditer(text):
            if any(map(self.is_version, NAME.findall(each[2]))):
                yield each[1], scope(each.start())
        for each in FUNCTION.finditer(text):
            if self.is_version(each[1]):
                end = END_OF_FUNCTION.search(text, each.end())
                body = Span(each.start(), end.end() if end else len(text))
                yield from (
                    (name, body) for name in re.findall(r"(\w+)\s*(?=[,:]|\Z)", each[2])
                )

    def is_misjudged(self, sign: str, number: int) -> bool:
        """Whether the number, meant in the old way, now gives the other answer."""
        meant = self.old.unpack(number)
        if meant[0] > 2 * self.version[0]:  # It is written in the new way.
            return False
        order = (self.version > meant) - (self.version < meant)
        compare = ARITHMETIC[sign]
        return compare(self.new.pack(self.version), number) != compare(order, 0)
