"""What fails to build with the new release although it names nothing removed."""

import re
from collections.abc import Iterator, Sequence

from cudnngen.diff.scan.conditions import TOKEN, Token, Truth, Value, arguments
from cudnngen.diff.scan.definitions import definition_at
from cudnngen.diff.scan.findings import Cursor, Finding
from cudnngen.diff.scan.name_uses import directive_around
from cudnngen.diff.scan.preprocessor import Reading
from cudnngen.diff.scan.syntaxes import CMAKE, MAKE, MESON, C
from cudnngen.diff.scan.upgrade import Upgrade

STOPS = {
    C: re.compile(r"^[ \t]*(#[ \t]*error)\b", re.MULTILINE),
    CMAKE: re.compile(r"\b(FATAL_ERROR|SEND_ERROR)\b"),
    MAKE: re.compile(r"\$\((error)\b"),
    MESON: re.compile(r"\b(error)\s*\("),
}
ASSERTION = re.compile(r"\b(?:static_assert|_Static_assert)\s*(?=\()")


def rejections(upgrade: Upgrade, cursor: Cursor, words: set[str]) -> Iterator[Finding]:
    """In C."""
    if "_assert" in cursor.source.text and cursor.may_test_release():
        yield from failed_assertions(cursor)
    unknown = words - upgrade.old.api.names - upgrade.new.api.names
    if unknown and (absent := unknown & upgrade.names_elsewhere):
        yield from absent_names(upgrade, cursor, absent)
    if added := words & upgrade.new.api.names - upgrade.old.api.names:
        yield from clashes(upgrade, cursor, added)


def stops(cursor: Cursor) -> Iterator[Finding]:
    """Where the project itself refuses the new release."""
    source = cursor.source
    stop, text = STOPS.get(source.syntax), source.text
    if not (stop and "error" in text.lower() and stop.search(text)):
        return
    if not cursor.may_test_release():
        return
    for found in stop.finditer(source.code):
        offset = found.start(1)
        name, opened = "".join(found[1].split()), cursor.new(offset).open
        branch = opened[-1].branch if opened else None
        # A build file's branch for the new release has errors for what it cannot find.
        is_refusal = source.syntax is C or branch is Truth.YES
        if branch is Truth.IN_DOUBT:
            note = f"this {name} may refuse the new release"
            yield Finding(offset, name, "breaking", note=note)
        elif is_refusal and cursor.is_newly_compiled(offset):
            note = f"the new release reaches this {name}"
            yield Finding(offset, name, "breaking", note=note)


def failed_assertions(cursor: Cursor) -> Iterator[Finding]:
    source = cursor.source
    for call in ASSERTION.finditer(source.code):
        offset, end = call.start(), source.past_closing(call.end())
        condition = arguments(TOKEN.findall(source.code, call.end(), end)[::-1])[0]
        now = asserted(cursor.new(offset), condition)
        if now.truth is Truth.NO and now.on_release:
            before = cursor.old(offset)
            if before.reach is Truth.NO or asserted(before, condition).number != 0:
                note = "this assertion fails with the new release"
                yield Finding(offset, "static_assert", "breaking", note=note)


def asserted(reading: Reading, condition: Sequence[Token]) -> Value:
    """Unlike `#if`, an assertion knows the library's enumerators."""
    values: dict[Token, Token] = {
        each.name: Value(each.value, on_release=True)
        for each in reading.release.api.enumerators
        if each.name in condition
    }
    return reading.evaluate([values.get(each, each) for each in condition])


def absent_names(
    upgrade: Upgrade, cursor: Cursor, names: set[str]
) -> Iterator[Finding]:
    """After `#if CUDNN_MAJOR == 8`, the `#else` was often written for 7."""
    for word in upgrade.words_in(cursor.source, names):
        name, offset = word[0], word.start()
        if not cursor.is_newly_compiled(offset):
            continue
        directive = directive_around(cursor.source, offset)
        is_use = directive in ("", "define")
        is_own = cursor.new(offset).has_own(name)
        if is_use and not (is_own or definition_at(cursor.source, *word.span())):
            note = f"the new release compiles this branch, and has no {name}"
            yield Finding(offset, name, "breaking", note=note)


def clashes(upgrade: Upgrade, cursor: Cursor, added: set[str]) -> Iterator[Finding]:
    source = cursor.source
    for word in upgrade.words_in(source, added):
        found = definition_at(source, *word.span())
        if found is None or found.kind == "macro":
            continue
        reading = cursor.new(word.start())
        if reading.sees_library and reading.reach is not Truth.NO:
            # C++ allows an overload, and the same name in another namespace.
            may_stand = found.kind == "function" or "namespace " in source.code
            note = f"the new release declares {word[0]} too"
            yield Finding(
                word.start(), word[0], "warning" if may_stand else "breaking", note=note
            )
