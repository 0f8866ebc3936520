"""Packages, fetched by the user's own pip or conda, so that their settings apply."""

import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path

from cudnngen.errors import InputError

PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")
STDERR = 2


def wheel_versions(distribution: str) -> list[str]:
    """Empty if the index has none, or cannot be reached."""
    command = [*PIP, "index", "versions", "--retries", "1", distribution]
    listing = subprocess.run(command, capture_output=True, text=True).stdout
    _, _, versions = listing.partition("Available versions: ")
    return versions.partition("\n")[0].replace(",", " ").split()


def extract_wheel(
    requirement: str, place: Callable[[str], str | None], into: Path, scratch: Path
) -> None:
    """Download a wheel, and unpack each member to the path that `place` gives it."""
    folder = scratch / "wheel"
    command = [
        *PIP,
        "download",
        "--no-deps",
        "--only-binary=:all:",
        "--dest",
        str(folder),
    ]
    if subprocess.run([*command, requirement], stdout=STDERR).returncode:
        raise InputError(
            f"pip could not download {requirement}; its messages are above"
        )
    try:
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            for member in wheel.namelist():
                relative = None if member.endswith("/") else place(member)
                if relative and (into / relative).resolve().is_relative_to(
                    into.resolve()
                ):
                    (into / relative).parent.mkdir(parents=True, exist_ok=True)
                    (into / relative).write_bytes(wheel.read(member))
    except zipfile.BadZipFile as error:
        raise InputError(
            f"the download of {requirement} is damaged: {error}"
        ) from error
    shutil.rmtree(folder)


def extract_conda_headers(
    package: str, version: str, into: Path, scratch: Path
) -> None:
    client = next(
        filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None
    )
    if client is None:
        raise InputError(
            f"{package} {version} has no wheel, and is only to be had from conda-forge",
            "install micromamba or conda, or pass the header with --header",
        )
    prefix = scratch / "conda"
    command = [client, "create", "--yes", "--no-deps", "--prefix", str(prefix)]
    command += [
        "--override-channels",
        "--channel",
        "conda-forge",
        f"{package}={version}",
    ]
    if subprocess.run(command, stdout=STDERR).returncode:
        raise InputError(f"conda could not install {package} {version}; see above")
    for header in prefix.glob("**/include/*.h"):
        shutil.copyfile(header, into / header.name)
