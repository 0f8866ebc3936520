"""Reports of the included files that are not bound, but may be the library's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from clang.cindex import Cursor, CursorKind

from cudnngen import ir
from cudnngen.parse.catalog import Catalog
from cudnngen.parse.definitions import Definition
from cudnngen.parse.files import File
from cudnngen.parse.ownership import Owner

MOST_NAMED = 8


def left_out(
    catalog: Catalog, top: list[Cursor], macros: Mapping[str, Definition]
) -> Iterator[ir.Skipped]:
    """One for each such file that a bound file includes, with all that it leads to."""
    files = catalog.files
    # A header without functions of its own may be there to gather installed ones.
    gathers = not any(isinstance(d, ir.Function) for d in catalog.declarations.values())
    entries = {
        file: doubt.entry.name.as_posix()
        for file, doubt in files.doubts.items()
        if doubt.owner is Owner.UNCLEAR or gathers
    }
    if not entries:
        return
    names: dict[str, set[str]] = defaultdict(set)
    holders: dict[str, dict[File, None]] = defaultdict(dict)
    for cursor in (*top, *(each.cursor for each in macros.values())):
        file, name = files.file_of(cursor), cursor.spelling
        if (
            file not in entries
            or name in catalog.declarations
            or not name.isidentifier()
        ):
            continue
        if cursor.kind != CursorKind.MACRO_DEFINITION or macros[name].body:
            names[entries[file]].add(name)
            holders[entries[file]][file] = None
    for entry, found in sorted(holders.items()):
        yield ir.Skipped(
            entry, reason(len(names[entry]), [file.name for file in found])
        )


def reason(count: int, files: list[str]) -> str:
    listed = ", ".join(files[:MOST_NAMED])
    if len(files) > MOST_NAMED:
        listed += f" and {len(files) - MOST_NAMED} more"
    return (
        f"it is unclear whose file this is, which leaves out {count} "
        f"declaration{'s' * (count != 1)} in {listed}; "
        "--bind names all of the library's files"
    )
