"""The record, in each output folder, of what cudnngen wrote there."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from cudnngen.errors import InputError

FILE_NAME = "cudnngen-manifest.json"
FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Manifest:
    target: str
    name: str
    version: str
    library: str
    package: str | None
    ir_hash: str
    files: list[str]
    types: Mapping[str, str]  # A hash of each type defined here, for `--uses`.

    def dumps(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n"


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / FILE_NAME
    if not path.is_file():
        return None
    try:
        data = json.loads(path.read_text("utf-8-sig"))
        if data.pop("format") != FORMAT:
            raise InputError(f"{path} is from a newer cudnngen", "upgrade cudnngen")
        manifest = Manifest(**data)
        if not isinstance(manifest.files, list) or not all(
            map(is_inside, manifest.files)
        ):
            raise ValueError("it lists a file outside its folder")
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(
            f"{path} is damaged: {error}",
            "restore it, or generate into an empty folder",
        ) from error
    return manifest


def is_inside(relative: str) -> bool:
    paths = (PurePosixPath(relative), PureWindowsPath(relative))
    return all(
        path.parts and not path.anchor and ".." not in path.parts for path in paths
    )
