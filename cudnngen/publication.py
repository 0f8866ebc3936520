"""`[bindings.publish]`: what registries see of the generated packages."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cudnngen.errors import InputError
from cudnngen.options import spelled
from cudnngen.schema import Schema, Texts, text_like
from cudnngen.tomlfile import read_text

# Each pattern allows only what cargo, pip and Maven all accept, with one meaning.
NUMBER = r"(0|[1-9]\d*)"
Name = Annotated[
    str,
    text_like(
        r"[A-Za-z]([\w-]*[A-Za-z\d])?",
        "ASCII letters, digits, '_' and '-', from a letter to a letter or digit",
    ),
]
Version = Annotated[
    str,
    text_like(
        rf"{NUMBER}\.{NUMBER}\.{NUMBER}(-(alpha|beta|rc)\.{NUMBER})?",
        'a version such as "0.3.1" or "1.0.0-rc.1"',
    ),
]
Group = Annotated[
    str, text_like(r"[\w-]+(\.[\w-]+)*", 'a Maven group such as "com.example"')
]
Url = Annotated[
    str, text_like(r"https?://[\w.:@%+~/-]+", "a web address, from https://")
]
EMAIL = r"(?a:[\w'+-]+(?:\.[\w'+-]+)*@[\w-]+(?:\.[\w-]+)*)"
AUTHOR = re.compile(rf"([^<>]+?)(?: ?<({EMAIL})>)?")
NOT_IN_XML = re.compile("[\0-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Author:
    name: str
    email: str | None

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>" if self.email else self.name


@dataclass(frozen=True)
class Document:
    """A file of the user's that is copied into each package."""

    path: Path
    text: str


@dataclass(frozen=True, kw_only=True)
class Publication:
    name: str | None = None  # Without `-sys`.
    version: str | None = None
    group: str | None = None
    description: str | None = None  # One line.
    license: str | None = None  # An SPDX expression.
    license_file: Document | None = None
    repository: str | None = None
    authors: tuple[Author, ...] = ()
    readme: Document | None = None

    def missing_keys(self) -> list[str]:
        """Those that a registry insists on, and that have no default."""
        given = {
            "license": self.license or self.license_file,
            "repository": self.repository,
            "authors": self.authors,
        }
        return [key for key, value in given.items() if not value]

    @property
    def documents(self) -> dict[str, Document]:
        """By the name that each has in a package."""
        named = {"README.md": self.readme, "LICENSE": self.license_file}
        return {name: document for name, document in named.items() if document}


class PublishTable(Schema, frozen=True, rename=spelled):
    """The table as it is written. docs/publishing.md explains each key."""

    name: Name | None = None
    version: Version | None = None
    group: Group | None = None
    description: str | None = None
    license: str | None = None
    license_file: str | None = None
    repository: Url | None = None
    authors: Texts = Texts()
    readme: str | None = None

    def publication(self, root: Path) -> Publication:
        """`root` is the folder that its paths are relative to."""
        for key in ("description", "license", "license_file", "readme"):
            if (text := getattr(self, key)) is not None and not text.strip():
                hint = "give it a value, or leave it out"
                raise InputError(f"'{spelled(key)}' is empty", hint)
        if self.name and self.name.endswith("-sys"):
            hint = "leave that out; the raw crate and the wheel get it anyway"
            raise InputError("the published 'name' ends in -sys", hint)
        return Publication(
            name=self.name,
            version=self.version,
            group=self.group,
            description=self.description and one_line(self.description),
            license=self.license and spdx(self.license),
            license_file=(
                document(root / self.license_file) if self.license_file else None
            ),
            repository=self.repository,
            authors=tuple(map(author, self.authors)),
            readme=document(root / self.readme) if self.readme else None,
        )


def one_line(text: str) -> str:
    line = " ".join(text.split())
    if NOT_IN_XML.search(line):
        raise InputError(f"{text!r} holds a control character")
    return line


def author(text: str) -> Author:
    if parts := AUTHOR.fullmatch(one_line(text)):
        return Author(parts[1], parts[2])
    raise InputError(f"the author {text!r} is not NAME or NAME <EMAIL>")


def spdx(expression: str) -> str:
    # Imported here because its list of licences would slow every run.
    from packaging import licenses

    try:
        return licenses.canonicalize_license_expression(expression)
    except licenses.InvalidLicenseExpression as error:
        raise InputError(
            f"the license {expression!r} is not an SPDX expression",
            'write it as "MIT OR Apache-2.0", or give your own text as license-file',
        ) from error


def document(path: Path) -> Document:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty")
    return Document(path, text)
