"""Macros that initialise a struct, such as `#define CONFIG_INIT {1, NULL}`.

Braces do not say which struct they are for. So clang tries the macro on the structs
that its name or its text suggests, and it is bound only if exactly one takes it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cudnngen import ir
from cudnngen.ir.c_syntax import original_spelling
from cudnngen.parse import libclang
from cudnngen.parse.catalog import Catalog
from cudnngen.parse.compiler import MAIN_FILE, complaints
from cudnngen.parse.definitions import MAX_EXPANSION_TOKENS, Definition
from cudnngen.parse.initial_values import Fit, initial_values
from cudnngen.parse.probes import PREFIX, PRELUDE, Probes

PURPOSE = re.compile(r"INIT(IALI[SZ]ER)?|DEFAULTS?|STATIC", re.IGNORECASE)
TYPE_SUFFIX = re.compile(r"_(t|s|st)$")
# What compilers let pass with a warning, though it shows that the struct is another.
MISFITS = ("excess-initializers", "int-conversion", "incompatible-pointer-types")
CLOSING = {"(": ")", "[": "]", "{": "}"}
MOST_TRIALS = 20_000


class Braces(NamedTuple):
    macro: Definition
    words: list[str]  # Its body, with the bodies of the macros that it uses.

    @property
    def text(self) -> str:
        return " ".join(self.words)


def read_initializers(
    catalog: Catalog, probes: Probes, macros: Sequence[Definition]
) -> None:
    """Take a second look at the skipped macros that hold braces."""
    skipped = {each.name for each in catalog.skipped} - catalog.declarations.keys()
    found = [
        braces
        for macro in macros
        if macro.name in skipped and macro.parameters is None and macro.name.isascii()
        if not (expansion := probes.expansions.of(macro.name)).contained
        if not expansion.varying
        if is_initializer(braces := Braces(macro, words_of(macro, probes.definitions)))
    ]
    if not found:
        return
    declarations = tuple(catalog.declarations.values())
    api = ir.Api(
        name="", library="", platform=probes.platform, declarations=declarations
    )
    fits: dict[str, list[Fit]] = {}
    for suggest in (by_name, by_text, by_shape):
        fits |= tried(
            api, probes, [e for e in found if e.macro.name not in fits], suggest
        )
    certain = {
        name: fit
        for name, (fit, *others) in fits.items()
        if not (others or fit.record.name in catalog.lacking_fields)
    }
    values = initial_values(api, probes, certain)
    names = {each.macro.name for each in found}
    catalog.skipped[:] = [each for each in catalog.skipped if each.name not in names]
    for macro, _ in found:
        name = macro.name
        read = values.get(name, why_unbound(fits.get(name, [])))
        if isinstance(read, str):
            catalog.skip(name, read, macro.cursor)
        else:
            type_ = ir.Named(certain[name].record.name)
            item = catalog.describer.item(macro.cursor)
            catalog.add(ir.Initializer(name=name, type=type_, values=read, **item))


def why_unbound(fits: Sequence[Fit]) -> str:
    if not fits:
        return "nothing shows that its braces initialise a bound struct with constants"
    if len(fits) == 1:
        return f"it may set a field that is left out of {fits[0].record.name}"
    names = " and ".join(each.record.name for each in fits[:2])
    return f"it could initialise more than one struct, such as {names}"


def words_of(macro: Definition, definitions: Mapping[str, Definition]) -> list[str]:
    """Empty if there are too many, as when macros use each other in a circle."""
    words: list[str] = []
    waiting = [(macro.name, frozenset[str]())]  # Each with the macros around it.
    for _ in range(2 * MAX_EXPANSION_TOKENS):
        if not waiting:
            return words
        word, within = waiting.pop()
        if word in definitions and word not in within:
            within |= {word}
            waiting += ((each, within) for each in reversed(definitions[word].body))
        else:
            words.append(word)
    return []


def is_initializer(braces: Braces) -> bool:
    """Whether it has braces, and nothing that would let it break out of a probe."""
    awaited: list[str] = []
    for word in braces.words:
        if word in CLOSING:
            awaited.append(CLOSING[word])
        elif word in CLOSING.values() and not (awaited and awaited.pop() == word):
            return False
    words = set(braces.words)
    return "{" in words and not awaited and not words & {";", "_Pragma", "do"}


def records_named(api: ir.Api, wanted: Callable[[str], object]) -> list[ir.Record]:
    meant = (api.definition(ir.Named(e.name)) for e in api.types if wanted(e.name))
    return list({e.name: e for e in meant if isinstance(e, ir.Record)}.values())


def by_name(api: ir.Api, braces: Braces) -> list[ir.Record]:
    """`FOO_CONFIG_INITIALIZER` is for `fooConfig_t`."""

    def letters(name: str) -> str:
        return name.replace("_", "").lower()

    parts = braces.macro.name.split("_")
    rest = letters("".join(each for each in parts if not PURPOSE.fullmatch(each)))
    return records_named(api, lambda name: letters(TYPE_SUFFIX.sub("", name)) == rest)


def by_text(api: ir.Api, braces: Braces) -> list[ir.Record]:
    """The type of a compound literal, or the one whose size is the first value."""
    type_ = r"\( (?:const )?(?:struct |union )?(\w+) \)"
    named = re.match(
        rf"(?:\( )*(?:{type_} \{{|\{{ (?:\. \w+ = )?sizeof {type_})", braces.text
    )
    return records_named(api, lambda name: named and name in named.groups())


def by_shape(api: ir.Api, braces: Braces) -> list[ir.Record]:
    """Any struct, for a macro that names fields or says that it initialises."""
    says_so = any(map(PURPOSE.fullmatch, braces.macro.name.split("_")))
    designates = re.search(r"[{,] \. \w", braces.text)
    return api.records if says_so or designates else []


def tried(
    api: ir.Api,
    probes: Probes,
    macros: Sequence[Braces],
    suggest: Callable[[ir.Api, Braces], list[ir.Record]],
) -> dict[str, list[Fit]]:
    """For each macro that fits any, the suggested records that it fits."""
    trials = [
        (each, record, spelling)
        for each in macros
        for record in suggest(api, each)
        if (spelling := original_spelling(api, record.name))
    ]
    if not 0 < len(trials) <= MOST_TRIALS:
        return {}
    # With only its shape to go by, a macro must give each field a value.
    exact = ("missing-field-initializers", "braced-scalar-init") * (suggest is by_shape)
    lines = [
        *PRELUDE,
        *(f'#pragma clang diagnostic error "-W{w}"' for w in MISFITS + exact),
    ]
    first = len(lines) + 1
    texts = [
        f"static const {type_} @ = {each.macro.name};" for each, _, type_ in trials
    ]
    lines += [text.replace("@", f"{PREFIX}{n}") for n, text in enumerate(texts)]
    unit = probes.compile(lines)
    failed = {
        e.line - first for e in complaints(unit) if e.is_error and e.file == MAIN_FILE
    }
    compiled = {each.spelling: each for each in libclang.children(unit.cursor)}
    fits: dict[str, list[Fit]] = {}
    for number, (each, record, _) in enumerate(trials):
        variable = compiled.get(f"{PREFIX}{number}")
        if variable is not None and number not in failed:
            fit = Fit(record, texts[number], variable)
            fits.setdefault(each.macro.name, []).append(fit)
    return fits
