"""A profile's `diff` table. See docs/diff.md."""

from cudnngen.schema import Schema, Texts


class Replacement(Schema, frozen=True):
    """What to use in place of names that a release removed or deprecated."""

    names: Texts = Texts()
    use: str | None = None
    note: str | None = None


class DiffSection(Schema, frozen=True):
    versions: Texts = Texts()  # Globs of macros that change with every release.
    guards: Texts = Texts()  # Macros that code tests to tell releases apart.
    replacements: tuple[Replacement, ...] = ()
