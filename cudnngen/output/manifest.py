"""The record, in each output folder, of what cudnngen wrote there."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath

from msgspec import to_builtins

from cudnngen.errors import InputError
from cudnngen.publication import Group, Name
from cudnngen.schema import Schema, decode

FILE_NAME = "cudnngen-manifest.json"
FORMAT = 1


class Manifest(Schema, frozen=True, kw_only=True):
    format: int = FORMAT
    target: str
    name: str
    version: str
    library: str
    package: str | None
    distribution: Name | None = None  # The `name` and `group` of [bindings.publish].
    group: Group | None = None
    ir_hash: str
    files: list[str]
    types: Mapping[str, str]  # A hash of each type defined here, for `--uses`.
    uses: Mapping[str, str] = {}  # By name, the path to all that these build on.

    def __post_init__(self) -> None:
        if not all(map(is_inside, self.files)):
            raise ValueError("it lists a file outside its folder")

    def dumps(self) -> str:
        data = to_builtins(self)
        for key in ("distribution", "group", "uses"):
            if not data[key]:  # So that bindings that were stored stay current.
                del data[key]
        return json.dumps(data, indent=2) + "\n"


def read_manifest(folder: Path, name: str = FILE_NAME) -> Manifest | None:
    path = folder / name
    if not path.is_file():
        return None
    hint = "restore it, or generate into an empty folder"
    try:
        data = json.loads(path.read_text("utf-8-sig"))
        if not isinstance(data, dict) or data.get("format", FORMAT) == FORMAT:
            return decode(data, Manifest, f"{path} is damaged")
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is damaged: {error}", hint) from error
    except InputError as error:
        raise InputError(error.message, hint) from error
    raise InputError(f"{path} is from a newer cudnngen", "upgrade cudnngen")


def is_inside(relative: str) -> bool:
    paths = (PurePosixPath(relative), PureWindowsPath(relative))
    return all(
        path.parts and not path.anchor and ".." not in path.parts for path in paths
    )
