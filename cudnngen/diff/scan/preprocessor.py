"""Which lines of a project are compiled with one release.

This is C's preprocessor for a build whose options are not known. It enters every branch
that some build may take, and after `#endif` keeps what those branches agree on.
"""

import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from cudnngen.diff.scan.conditions import UNKNOWN, Macro, Token, Truth, Value, evaluate
from cudnngen.diff.scan.directives import Directive, c_directives, directives
from cudnngen.diff.scan.project import Project
from cudnngen.diff.scan.scopes import Scope, scope_at
from cudnngen.diff.scan.source_text import SourceText
from cudnngen.diff.scan.upgrade import Release, Upgrade

# Besides macros, it has two kinds of key that no macro can have: LIBRARY and `own`.
Macros: TypeAlias = dict[str, Macro]

LIBRARY = "<the library's header>"
DEEPEST_INCLUDE = 100
CODE = re.compile(r"^[ \t]*(?!#\s*pragma)\S", re.MULTILINE)
QUALIFIED = re.compile(r"(?:[\w>]::|\.|->)\Z")
UNDEFINED = Macro(("0",), is_defined=False)
# Only branches for other releases define it. A real definition takes its place.
FOR_OTHER_RELEASES = Macro(("0",), is_defined=False, on_release=True)
KEYWORDS = {"true": Macro(("1",)), "false": Macro(("0",))}
COMPILED_ALONE = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".mm")


def own(name: str, scope: Scope | None = None) -> str:
    """The key of the project's type, function or constant, in this scope or in any."""
    return f"own {name} in {scope}"


class Preprocessor:
    def __init__(self, project: Project, upgrade: Upgrade, release: Release) -> None:
        self.project, self.upgrade, self.release = project, upgrade, release
        self.headers: dict[Path, Macros] = {}
        self.depth = 0

    def macros_of(self, header: Path) -> Macros:
        """What a header defines. It is read once, as if nothing came before it."""
        if header not in self.headers and self.depth < DEEPEST_INCLUDE:
            self.headers[header] = {}  # For a header that includes itself.
            self.depth += 1
            reading = Reading(self, self.project.source(header))
            reading.advance(len(reading.source.text))
            self.headers[header] = dict(reading.macros)
            self.depth -= 1
        return self.headers.get(header, {})

    @cached_property
    def version_helpers(self) -> Macros:
        """The project's macros about the release, wherever it defines them."""
        # A preprocessor of its own, because these headers may ask for this very table.
        reader = Preprocessor(self.project, self.upgrade, self.release)
        reader.version_helpers = {}
        found: dict[str, set[Macro]] = {}
        for header in self.project.headers_naming(self.upgrade.guards):
            # Not what it includes, which may have nothing to do with the library.
            written = c_directives(self.project.source(header), self.release)
            names = {each.name for each in written if each.kind == "define"}
            for name, macro in reader.macros_of(header).items():
                if name in names and self.is_about_release(macro):
                    found.setdefault(name, set()).add(macro)
        in_doubt = UNKNOWN._replace(on_release=True)
        return {k: v.pop() if len(v) == 1 else in_doubt for k, v in found.items()}

    def is_about_release(self, macro: Macro) -> bool:
        words = macro.body or ()
        return macro.on_release or any(map(self.upgrade.is_version_name, words))


@dataclass
class Conditional:
    """An open `#if`."""

    outer: Truth  # Whether the `#if` itself is compiled.
    conditions: list[Truth] = field(default_factory=list)  # Of each branch so far.
    on_release: bool = False  # The release decides some condition so far.
    is_literal: bool = True  # No condition so far has a name in it, as in `#if 0`.
    outcomes: list[Macros] = field(default_factory=list)  # Of each possible branch.

    @property
    def needs(self) -> list[Truth]:
        """What must hold for the present branch to be taken."""
        *earlier, present = self.conditions
        return [*(each.negated() for each in earlier), present]

    @property
    def branch(self) -> Truth:
        return min(self.needs)

    @property
    def untaken(self) -> Truth:
        """Whether no branch so far is taken."""
        return max(self.conditions, default=Truth.NO).negated()

    @property
    def reach(self) -> Truth:
        return min(self.outer, self.branch)


class Reading:
    """A position in a file, which only moves forward."""

    def __init__(self, preprocessor: Preprocessor, source: SourceText) -> None:
        self.preprocessor, self.source = preprocessor, source
        self.upgrade, self.release = preprocessor.upgrade, preprocessor.release
        self.ahead = directives(source, self.upgrade, self.release)[::-1]
        self.macros: ChainMap[str, Macro] = ChainMap()  # One map for each open branch.
        self.open: list[Conditional] = []
        self.offset = 0

    def advance(self, offset: int) -> "Reading":
        while self.ahead and self.ahead[-1].end <= offset:
            self.follow(self.ahead.pop())
        self.offset = offset
        return self

    @property
    def reach(self) -> Truth:
        """Whether this place is compiled."""
        if not self.open:
            return Truth.YES
        inner = self.open[-1]
        following = self.ahead[-1] if self.ahead else None
        if following and following.kind == "elif" and following.start <= self.offset:
            return min(inner.outer, inner.untaken)
        return inner.reach

    @property
    def needs(self) -> list[Truth]:
        return [need for each in self.open for need in each.needs]

    @property
    def is_commented_out(self) -> bool:
        dead = (each for each in self.open if each.branch is Truth.NO)
        return self.reach is Truth.NO and any(each.is_literal for each in dead)

    @property
    def sees_library(self) -> bool:
        return LIBRARY in self.macros

    def has_own(self, name: str) -> bool:
        """Whether this name here means the project's own definition, in every build."""
        keys = [name, *self.visible(name)] if own(name) in self.macros else [name]
        return any(self.macros.get(each, UNDEFINED).is_defined for each in keys)

    def visible(self, name: str) -> list[str]:
        """The keys of the definitions that a name written here can mean."""
        before = self.source.before(self.offset)
        if QUALIFIED.search(before):
            return [own(name)]
        scope = () if before.endswith("::") else scope_at(self.source, self.offset)
        return [own(name, scope[:depth]) for depth in range(len(scope) + 1)]

    def evaluate(self, condition: Sequence[Token]) -> Value:
        return evaluate(condition, self.lookup)

    def lookup(self, name: str) -> Macro:
        """A stub may define the library's macros too, but not in a build with it."""
        theirs, ours = self.release.macros.get(name), self.macros.get(name)
        if theirs and theirs.is_defined:
            return theirs
        if found := ours or theirs or KEYWORDS.get(name):
            return found
        # A header may count on its includer, and a call cannot be of nothing.
        helper = self.preprocessor.version_helpers.get(name)
        is_header = self.source.path.suffix.lower() not in COMPILED_ALONE
        if helper and (is_header or helper.parameters is not None):
            return helper
        return UNKNOWN._replace(on_release=self.upgrade.is_version_name(name))

    def follow(self, directive: Directive) -> None:
        is_compiled = not self.open or self.open[-1].reach is not Truth.NO
        match directive.kind:
            case "if":
                self.open.append(
                    Conditional(self.open[-1].reach if self.open else Truth.YES)
                )
                self.enter(directive)
            case "elif" if self.open:
                self.leave()
                self.enter(directive)
            case "endif" if self.open:
                self.leave()
                self.merge(self.open.pop())
            case "define" if is_compiled:
                self.macros[directive.name] = directive.macro
            case "define" if self.is_for_other_releases():
                self.macros.maps[-1].setdefault(directive.name, FOR_OTHER_RELEASES)
            case "undef" if is_compiled:
                self.macros[directive.name] = UNDEFINED
            case "own" if is_compiled:
                for scope in (None, directive.scope):
                    self.macros[own(directive.name, scope)] = Macro(())
            case "include" if is_compiled:
                self.include(directive.name)

    def is_for_other_releases(self) -> bool:
        return any(e.branch is Truth.NO and e.on_release for e in self.open)

    def enter(self, directive: Directive) -> None:
        inner, condition = self.open[-1], directive.condition
        is_moot = Truth.NO in (inner.outer, inner.untaken)
        value = Value(0) if is_moot else self.evaluate(condition)
        if value.number is None and self.is_defined_once(directive):
            value = Value(1)
        inner.conditions.append(value.truth)
        inner.on_release |= value.on_release
        inner.is_literal &= all(each in ("0", "1", "(", ")") for each in condition)
        self.macros = self.macros.new_child()

    def is_defined_once(self, directive: Directive) -> bool:
        """An include guard, or `#ifndef` around one of the project's version macros."""
        words = [each for each in directive.condition if each not in ("(", ")")]
        if not self.ahead or words != ["!", "defined", self.ahead[-1].name]:
            return False
        following = self.ahead[-1]
        is_first = not CODE.search(self.source.code, 0, directive.start)
        # With another value, or a value and nothing else, it is an option's default.
        is_alone = len(self.ahead) > 1 and self.ahead[-2].kind in ("elif", "endif")
        body = following.macro.body
        is_guard = is_first and (body == () or (body == ("1",) and not is_alone))
        is_helper = self.preprocessor.is_about_release(following.macro)
        return following.kind == "define" and (is_guard or is_helper)

    def leave(self) -> None:
        defined, self.macros = dict(self.macros.maps[0]), self.macros.parents
        if self.open[-1].reach is not Truth.NO:
            self.open[-1].outcomes.append(defined)

    def merge(self, closed: Conditional) -> None:
        outcomes = closed.outcomes + [{}] * (closed.untaken is not Truth.NO)
        # A build that does not include the library cannot be broken by it.
        if not self.sees_library:
            outcomes = [each for each in outcomes if LIBRARY in each] or outcomes
        if len(outcomes) == 1 and not closed.on_release:
            self.macros.update(outcomes[0])
            return
        for name in {name for each in outcomes for name in each}:
            earlier = self.macros.get(name)
            possible = {each.get(name, earlier) for each in outcomes}
            self.macros[name] = self.agreed(possible, closed)

    def agreed(self, possible: set[Macro | None], closed: Conditional) -> Macro:
        """None stands for a build in which the project does not define the macro."""
        known = [each for each in possible if each]
        # Where a macro that is called has no definition, the build fails anyway.
        if len(known) == 1 and (len(possible) == 1 or known[0].parameters is not None):
            return known[0]._replace(
                on_release=known[0].on_release or closed.on_release
            )
        states = {each and each.is_defined for each in possible}
        is_defined = states.pop() if len(states) == 1 else None
        defined = (each for each in known if each.is_defined is not False)
        about = any(map(self.preprocessor.is_about_release, defined))
        return Macro(
            None, None, is_defined, about or Truth.IN_DOUBT in closed.conditions
        )

    def include(self, name: str) -> None:
        header = self.preprocessor.project.resolve(name, self.source.path)
        included = self.preprocessor.macros_of(header) if header else {}
        releases = self.upgrade.old, self.upgrade.new
        if any(PurePosixPath(name).name in each.headers for each in releases):
            # The project's file of that name may be a stub, or a copy of the old one.
            theirs = self.upgrade.old.api.names
            included = {
                key: macro
                for key, macro in included.items()
                if key.isidentifier() and key not in theirs
            }
            included[LIBRARY] = Macro(())
        self.macros.update(without_weaker(included, self.macros))


def without_weaker(included: Macros, present: Mapping[str, Macro]) -> Macros:
    return {
        name: macro
        for name, macro in included.items()
        if macro is not FOR_OTHER_RELEASES or name not in present
    }
