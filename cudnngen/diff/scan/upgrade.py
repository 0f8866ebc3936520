"""What the scan knows of the two releases."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from cudnngen import ir
from cudnngen.diff.changes import Change
from cudnngen.diff.file_changes import headers_of
from cudnngen.diff.scan.conditions import ARITHMETIC, Macro, Value
from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.sides import load_release
from cudnngen.diff.version_macros import guard_macros, version_macros
from cudnngen.profiles import Profile, matches
from cudnngen.profiles.loading_section import Packing
from cudnngen.sources import Release as Pin
from cudnngen.sources.shipped import shipped_versions

# A library's names share a few prefixes, which are fast to search for.
PREFIX_LENGTH = 5
INSIDE_WORD = re.compile(r"(?<=\w)")
VERSION_WORD = re.compile(r"version|major|minor|(?<![a-z])ver(?![a-z])")

# A variable with one of these holds a limit, or a part that is not worked out.
OTHER_NUMBER = re.compile(
    r"min(?!or)|max|requi|support|patch|micro|tweak|major.*minor", re.IGNORECASE
)


@dataclass(frozen=True)
class Release:
    api: ir.Api
    other: ir.Api
    profile: Profile

    @cached_property
    def macros(self) -> dict[str, Macro]:
        """What the preprocessor makes of each name that either release has."""
        found = dict.fromkeys(
            self.other.names - self.api.names,
            Macro(("0",), is_defined=False, on_release=True),
        )
        # To the preprocessor, a function or a type is an undefined macro. Enumerators
        # stay unknown, because the IR keeps no trace of `#define RED RED`.
        for declared in (*self.api.functions, *self.api.types):
            found[declared.name] = Macro(("0",), is_defined=False)
        for each in (*self.api.macros, *self.api.aliases, *self.api.constants):
            match each:
                case ir.Constant(value=int(value)):
                    body = ("-",) * (value < 0) + (str(abs(value)),)
                    found[each.name] = Macro(body, on_release=True)
                case _:
                    found[each.name] = Macro(None, on_release=True)
        return found

    @cached_property
    def headers(self) -> set[str]:
        return {*self.api.files, *headers_of(self.api, self.profile)}

    @cached_property
    def packing(self) -> tuple[str, Packing] | None:
        """The macro that holds the whole version, and how it does."""
        names = version_macros(self.profile, self.api) if self.api.version else ()
        for constant in (each for each in self.api.constants if each.name in names):
            for each in self.profile.version_packings:
                if constant.value == each.pack(self.api.version):
                    return constant.name, each
        return None

    def has_header(self, path: str) -> Value:
        name = PurePosixPath(path).name
        if name in self.headers or name in headers_of(self.other, self.profile):
            return Value(int(name in self.headers), on_release=True)
        return Value(None)

    def compare(self, variable: str, sign: str, written: str) -> Value:
        """A build file's test of the major, the minor, the dotted or the packed one."""
        theirs = [int(each) for each in written.split(".")]
        ours = list(self.api.version)
        if not ours or OTHER_NUMBER.search(variable):
            return Value(None, on_release=True)
        if part := re.search("major|minor", variable.lower()):
            ours = ours[:1] if part[0] == "major" else ours[1:2]
        elif len(theirs) == 1 and theirs[0] >= 100 and self.packing:
            ours = [self.packing[1].pack(self.api.version)]
        ours, theirs = ([*each, 0, 0, 0][:4] for each in (ours, theirs))
        order = (ours > theirs) - (ours < theirs)
        return Value(int(ARITHMETIC[sign](order, 0)), on_release=True)


class Upgrade:
    def __init__(
        self, old: ir.Api, new: ir.Api, profile: Profile, changes: Iterable[Change]
    ) -> None:
        self.old, self.new = Release(old, new, profile), Release(new, old, profile)
        self.profile = profile
        self.guards = guard_macros(profile, old, new)
        # Sides such as old.h and new.h do not tell what the library is called.
        is_named = old.library_stem == new.library_stem
        self.library = old.library_stem.lower() if is_named else None
        names = [each.name for each in changes if each.name.isidentifier()]
        names += filter(self.is_named_in, old.names)
        prefixes = sorted({re.escape(name[:PREFIX_LENGTH]) for name in names})
        self.word = re.compile(rf"(?:{'|'.join(prefixes) or '(?!)'})\w*")

    def words_in(
        self, source: SourceText, names: Container[str]
    ) -> Iterator[re.Match[str]]:
        """Where the code has one of these names of the library's, as a whole word."""
        for word in self.word.finditer(source.code):
            if word[0] in names and not INSIDE_WORD.match(source.code, word.start()):
                yield word

    def is_named_in(self, text: str) -> bool:
        return self.library is not None and self.library in text.lower()

    def is_version_name(self, name: str) -> bool:
        """Whether a macro or a variable is, by its name, about the release."""
        is_like_one = self.is_named_in(name) and VERSION_WORD.search(name.lower())
        if is_like_one and not matches(name.lower(), self.profile.diff.other_products):
            return True
        return name in self.guards

    @cached_property
    def names_elsewhere(self) -> set[str]:
        """Those that neither side has, but another release that cudnngen knows does."""
        library = self.profile.name or ""
        releases = (Pin(library, each) for each in shipped_versions(library))
        apis = (load_release(each).loaded.api for each in releases)
        names = {name for api in apis for name in api.names if self.is_named_in(name)}
        return names - self.old.api.names - self.new.api.names
