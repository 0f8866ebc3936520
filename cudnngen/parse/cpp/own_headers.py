"""The user's own headers, which a project must carry to build on another machine."""

import os
from collections.abc import Iterable
from pathlib import Path

from cudnngen.parse.cpp.shim_parts import OwnHeaders
from cudnngen.parse.header import Header


def own_headers(
    header: Header, read: Iterable[Path], provided: Iterable[Path]
) -> OwnHeaders:
    """Copies each file that clang read, unless a `provided` folder holds it."""
    includes = [include_name(each, header) for each in (*header.includes, header.path)]
    elsewhere = [each.resolve() for each in provided]
    own = sorted(f for f in read if not any(map(f.is_relative_to, elsewhere)))
    if not own:
        return OwnHeaders(includes, {}, [])
    folders = [
        folder
        for folder in map(Path.resolve, header.include_folders)
        if any(file.is_relative_to(folder) for file in own)
    ]
    root = os.path.commonpath([*folders, *(file.parent for file in own)])

    def copied(path: Path) -> str:
        return Path("include", path.relative_to(root)).as_posix()

    copies = {copied(f): f.read_text("utf-8-sig", errors="replace") for f in own}
    return OwnHeaders(includes, copies, list(dict.fromkeys(map(copied, folders))))


def include_name(path: Path | str, header: Header) -> str:
    """The file's name in `#include <...>`. One of the include folders must hold it."""
    if isinstance(path, str):
        return path
    folders = [Path(os.path.abspath(each)) for each in header.include_folders]
    path = Path(os.path.abspath(path))
    holder = next(each for each in folders if path.is_relative_to(each))
    return path.relative_to(holder).as_posix()
