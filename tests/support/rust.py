"""Building and running Rust programs against generated crates."""

import json
import os
import re
import shutil
import tomllib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import cudnngen, require, run


@cache
def target_folder():
    """One for each pytest process: builds are shared, and none waits for a lock."""
    return TemporaryDirectory(prefix="cudnngen-cargo-")


def cargo(*arguments, cwd, env=None, status=0):
    """Run cargo with rustdoc's warnings denied."""
    require("cargo")
    settings = {
        "CARGO_TARGET_DIR": target_folder().name,
        "CARGO_INCREMENTAL": "0",
        "CARGO_PROFILE_DEV_DEBUG": "false",
        "CARGO_TERM_COLOR": "never",
        "RUSTDOCFLAGS": "-D warnings",
    }
    return run("cargo", *arguments, cwd=cwd, env=settings | (env or {}), status=status)


def generate_crate(folder, *arguments):
    """`cudnngen rust ARGUMENTS -o folder`. Gives the folder."""
    cudnngen("rust", *arguments, "-o", folder)
    return Path(folder)


def lint(crate, *arguments, env=None):
    cargo("clippy", *arguments, "--", "-D", "warnings", cwd=crate, env=env)


def write_program(folder, source, *crates, features=()):
    """A cargo project that uses the crates. `source` is main.rs, as text or a Path."""
    folder = Path(folder)
    (folder / "src").mkdir(parents=True, exist_ok=True)
    text = source.read_text("utf-8") if isinstance(source, Path) else source
    (folder / "src" / "main.rs").write_text(text, "utf-8")
    lines = ["[package]", 'name = "program"', 'edition = "2021"', "[dependencies]"]
    for crate in crates:
        manifest = tomllib.loads((crate / "Cargo.toml").read_text("utf-8"))
        path = json.dumps(str(crate), ensure_ascii=False)
        wanted = f"path = {path}, features = {json.dumps(list(features))}"
        lines.append(f"{manifest['package']['name']} = {{ {wanted} }}")
    (folder / "Cargo.toml").write_text("\n".join([*lines, ""]), "utf-8")
    return folder


def build_program(
    folder, source, *crates, features=(), env=None, release=False, target=""
):
    """Write and build such a project. Gives the executable, to pass to `run`."""
    write_program(folder, source, *crates, features=features)
    options = [
        *(["--release"] if release else []),
        *(["--target", target] if target else []),
    ]
    cargo("build", *options, cwd=folder, env=env)
    name = "program.exe" if "windows" in target or os.name == "nt" else "program"
    built = Path(target_folder().name, target, "release" if release else "debug", name)
    return Path(shutil.copy(built, folder))


def check_rejected(folder, source, *crates):
    """Just the lines of the file that end with an error's code give that error."""
    write_program(folder, source, *crates)
    output = cargo("check", "--message-format=json", cwd=folder, status=101).stdout
    messages = [json.loads(line).get("message") for line in output.splitlines()]
    found = {
        (span["line_start"], each["code"]["code"])
        for each in messages
        if each and each["level"] == "error"
        for span in each["spans"]
        if span["is_primary"]
    }
    marked = {
        (number, code[1])
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if (code := re.search(r"\S // (\w+)$", line))
    }
    assert found == marked, found ^ marked
