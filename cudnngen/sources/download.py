"""Packages, fetched by the user's own pip or conda, so that their settings apply."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

from packaging.tags import platform_tags

from cudnngen.errors import InputError, note

PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")
STDERR = 2
# Only headers are kept, so where no wheel fits the machine, one of these will do.
OTHER_PLATFORMS = (
    *(
        f"{system}_{machine}"
        for machine in ("x86_64", "aarch64")
        for system in (*(f"manylinux_2_{n}" for n in range(17, 50)), "manylinux2014")
    ),
    "win_amd64",
    "win_arm64",
)


def pip_command(*action: str) -> list[str]:
    """It takes wheels for any platform, and prefers this machine's."""
    own = list(platform_tags())
    if sys.platform == "darwin":
        del own[1:]  # pip derives the older versions of macOS from each tag.
    platforms = [f"--platform={tag}" for tag in dict.fromkeys([*own, *OTHER_PLATFORMS])]
    return [
        *PIP,
        *action,
        "--only-binary=:all:",
        "--ignore-requires-python",
        *platforms,
    ]


def versions_listed(action: Sequence[str], requirement: str, label: str) -> list[str]:
    """The versions that pip prints after `label`, which is a regular expression."""
    result = subprocess.run(
        [*pip_command(*action), "--retries", "1", "--", requirement],
        env={**os.environ, "PIP_QUIET": "0"},
        capture_output=True,
        text=True,
    )
    lists = re.findall(rf"(?:{label}) versions: (.*)", result.stdout + result.stderr)
    return re.findall(r"\d[\w.!+]*", " ".join(lists))


def wheel_versions(distribution: str) -> list[str]:
    """Empty if the index has none, or cannot be reached."""
    return versions_listed(["index", "versions"], distribution, "Available")


def versions_with_yanked(distribution: str) -> list[str]:
    """pip names yanked versions only when it cannot find the one asked for."""
    impossible = f"{distribution}<0"
    return versions_listed(["download", "--no-deps"], impossible, "from|yanked")


def extract_wheel(
    requirement: str, root: str, folders: Sequence[str], into: Path, scratch: Path
) -> None:
    """Download a wheel, and unpack its folder `root`, or only some folders of that."""
    note(f"downloading {requirement}; only its headers are kept")
    command = pip_command("download", "--no-deps")
    command += ["--dest", str(scratch), "--", requirement]
    if subprocess.run(command, stdout=STDERR).returncode:
        raise InputError(f"pip could not download {requirement}; see above")
    wanted = tuple(f"{root}/{each}/" for each in folders) or f"{root}/"
    try:
        with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
            for member in wheel.infolist():
                if member.filename.startswith(wanted):
                    member.filename = member.filename.removeprefix(root)
                    wheel.extract(member, into)  # It drops any `..` from the name.
    except zipfile.BadZipFile as error:
        message = f"the download of {requirement} is damaged: {error}"
        raise InputError(message) from error


def extract_conda_headers(
    package: str, version: str, into: Path, scratch: Path
) -> None:
    clients = filter(None, map(shutil.which, ("micromamba", "mamba", "conda")))
    if (client := next(clients, None)) is None:
        raise InputError(
            f"{package} {version} has no wheel, so it must come from conda-forge",
            "install micromamba or conda, or pass the header with --header",
        )
    prefix = scratch / "conda"
    command = [client, "create", "--yes", "--no-deps", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge"]
    if subprocess.run([*command, f"{package}={version}"], stdout=STDERR).returncode:
        raise InputError(f"conda could not install {package} {version}; see above")
    for header in prefix.glob("**/include/*.h"):
        shutil.copyfile(header, into / header.name)
