"""A maintainer's project, with texts that TOML, XML and Maven could take for syntax."""

import tomlkit

from tests.support import cudnngen

DESCRIPTION = 'Fast & "safe" <b>nets</b> \\n ]]> ${project.version} {{ x }} é🙂'
AUTHOR = 'Acme, "R&D" ${user.home}'
TABLE = {
    "name": "acme-cudnn",
    "version": "0.3.1-rc.1",
    "group": "com.example",
    "description": DESCRIPTION,
    "license": "MIT OR Apache-2.0",
    "license-file": "COPYING",
    "repository": "https://example.com/acme/cudnn",
    "authors": [f"{AUTHOR} <nets@example.com>", "Acme"],
}
LICENCE = "Use it freely.\nAt your own risk.\n"
BASE = {
    "header": "base.h",
    "output": "base",
    "publish": TABLE | {"name": "acme-base"},
}
USER = {
    "header": "user.h",
    "include-dir": ["."],
    "uses": ["base"],
    "output": "user",
    "publish": {
        "name": "acme-user",
        "version": "2.0.0",
        "license-file": "COPYING",
        "readme": "ABOUT.md",
    },
}


def write_project(folder, *tables):
    """Its text files are saved as on Windows."""
    texts = {
        "COPYING": LICENCE,
        "ABOUT.md": "# About\n",
        "base.h": "typedef struct point { int x; } point;\nint norm(point *p);\n",
        "user.h": "#include <base.h>\nint move(point *p);\n",
        "cudnngen.toml": tomlkit.dumps({"format": 1, "bindings": list(tables)}),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8-sig", newline="\r\n")


def generate(folder, *tables, status=0):
    write_project(folder, *tables)
    return cudnngen("generate", cwd=folder, status=status)
