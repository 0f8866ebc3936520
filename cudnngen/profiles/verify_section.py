"""A profile's `verify` table: the computation of `verify --gpu`. See docs/verify.md."""

from cudnngen.schema import Schema


class VerifySection(Schema, frozen=True):
    title: str | None = None
    expected: str | None = None  # What each program prints.
    # The file of the program in each language.
    rust: str | None = None
    java: str | None = None
    python: str | None = None
