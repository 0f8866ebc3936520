"""What dpkg, gcc and nm say about a package. None of it comes from cudnngen."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import run


def is_installed(package):
    if not shutil.which("dpkg"):
        return False
    return run("dpkg", "-L", *package.debian.split(), status=None).returncode == 0


def headers_of(package):
    listed = run("dpkg", "-L", package.debian.split()[0]).stdout.splitlines()
    return [Path(each) for each in listed if each.endswith(".h")]


def main_header(package):
    (header,) = (each for each in headers_of(package) if each.match(package.header))
    return header


def include_folders(package):
    return (main_header(package).parent,) if package.include_dir else ()


def exported_functions(package):
    file = run("cc", f"-print-file-name=lib{package.lib}.so").stdout.strip()
    symbols = run("nm", "-D", "--defined-only", file).stdout
    return set(re.findall(r" [TWi] (\w+)(?:@@|$)", symbols, re.M))


def declared_functions(package):
    """Those in the package's own files, for a program that includes the main header."""
    options = [f"-I{each}" for each in include_folders(package)]
    options += [f"-D{each}" for each in package.define]
    with TemporaryDirectory() as folder:
        Path(folder, "program.c").write_text(f'#include "{main_header(package)}"\n')
        listing = ("-fsyntax-only", "-aux-info", "prototypes")
        run("cc", *options, *listing, "program.c", cwd=folder)
        prototypes = Path(folder, "prototypes").read_text()
    own = {each.resolve() for each in headers_of(package)}
    found = re.findall(r"^/\* (.*):\d+:.. \*/.*?(\w+)(?: \((?!\*)|;)", prototypes, re.M)
    return {name for file, name in found if Path(file).resolve() in own}


def callable_functions(package):
    return declared_functions(package) & exported_functions(package)
