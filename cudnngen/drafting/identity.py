"""Guesses at a library's name, its file and its version."""

import re
from collections.abc import Iterator
from itertools import product

from cudnngen import ir
from cudnngen.drafting.survey import Survey, split
from cudnngen.drafting.toml_text import TOP, Guess, Values
from cudnngen.profiles.loading_section import Packing, VersionCall
from cudnngen.roles.signature import target

PACKINGS = [
    Packing(*units)
    for units in ((10000, 100), (1000, 100), (1000, 10), (10**6, 1000), (1 << 16, 256))
]
# The first needs no packing, so there is less to get wrong.
CALLS: tuple[VersionCall, ...] = ("properties", "numbers", "returned", "packed")
PLAIN_WORDS = {"get", "version", "property", "number", "lib", "library", "runtime"}


def name_of(api: ir.Api) -> str:
    return re.sub(r"(?<=.)_v\d+$", "", api.name)


def name_guesses(survey: Survey) -> Iterator[Guess]:
    name = name_of(survey.api)
    evidence = f"from the header's name. It gives {name}-sys, which loads lib{name}."
    yield Guess(TOP, evidence, {"name": name})


def file_guesses(api: ir.Api, major: int) -> Iterator[Guess]:
    """The number in the file's name need not be the major version."""
    stem = f"lib{name_of(api)}.so"
    for root in (each.absolute().parent.parent for each in api.paths[-1:]):
        files = [*root.glob(f"lib*/{stem}.*"), *root.glob(f"lib/*/{stem}.*")]
        names = [e.name for e in files if re.fullmatch(r"\.\d+", e.name[len(stem) :])]
        if names and f"{stem}.{major}" not in names:
            evidence = (
                f"this file is installed with the header. With the version above, the "
                f"bindings would look for {stem}.{major} instead."
            )
            yield Guess(TOP, evidence, {"library": max(names)})


def version_guesses(survey: Survey) -> Iterator[Guess]:
    constants = survey.api.constants
    numbers = {e.name: e.value for e in constants if isinstance(e.value, int)}
    whole = [name for name in numbers if is_whole_version(name, numbers[name])]
    packed = min(whole, key=len, default=None)
    if macros := version_macros(numbers):
        version = tuple(numbers[each] for each in macros)
        evidence = f"these macros give the version {dotted(version)}."
        yield Guess(TOP, evidence, {"version_macros": macros})
        fitting = (e for e in PACKINGS if packed and e.pack(version) == numbers[packed])
        if packed and (packing := next(fitting, None)):
            evidence = f"{packed} is {numbers[packed]} for {dotted(version)}."
            yield Guess(TOP, evidence, packings(packing))
        yield from file_guesses(survey.api, version[0])
    elif packed:
        packing = likely_packing(numbers[packed], survey.api)
        version = packing.unpack(numbers[packed])
        evidence = f"{packed} is {numbers[packed]}, which may be {dotted(version)}."
        values = {"version_macros": packed, "packed_version": True, **packings(packing)}
        yield Guess(TOP, evidence, values)
        yield from file_guesses(survey.api, version[0])
    yield from function_guesses(survey)


def is_whole_version(name: str, value: int) -> bool:
    return value >= 100 and bool(re.search(r"_(VERSION|VERNUM)(_NUMBER|_CODE)?$", name))


def version_macros(numbers: dict[str, int]) -> list[str]:
    for major in sorted((each for each in numbers if "MAJOR" in each), key=len):
        if (minor := major.replace("MAJOR", "MINOR")) in numbers:
            words = ("PATCH", "PATCHLEVEL", "MICRO", "REVISION", "RELEASE")
            patches = (major.replace("MAJOR", word) for word in words)
            return [major, minor, *[each for each in patches if each in numbers][:1]]
    return []


def likely_packing(number: int, api: ir.Api) -> Packing:
    """The header may also have the version as text."""
    texts = [each.value for each in api.constants if isinstance(each.value, bytes)]
    for packing, text in product(PACKINGS, texts):
        if dotted(packing.unpack(number)).encode() == text:
            return packing
    return Packing(10**6, 1000) if number >= 10**6 else Packing(1000, 10)


def packings(packing: Packing) -> Values:
    return {"version_packings": [{"major": packing.major, "minor": packing.minor}]}


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def function_guesses(survey: Survey) -> Iterator[Guess]:
    """Another word in its name may mean the version of something else."""
    ranked = [
        (len(set(survey.words(each.name)) - PLAIN_WORDS), CALLS.index(call), each.name)
        for each in survey.api.functions
        if (call := version_call(each, survey))
    ]
    for _, rank, name in sorted(ranked)[:1]:
        evidence = "by its name and type, it gives the version of the library's file."
        values = {"version_function": name, "version_call": CALLS[rank]}
        yield Guess(TOP, evidence, values)


def version_call(function: ir.Function, survey: Survey) -> VersionCall | None:
    words, taken = split(function.name), function.parameters
    outputs = [target(each) == ir.INT for each in taken]
    if "version" in words and not taken:
        return "returned" if function.returns == ir.Primitive("size_t") else None
    if not (function.returns == ir.INT or survey.members(function.returns)):
        return None
    if "version" in words and all(outputs) and len(taken) <= 2:
        return "packed" if len(taken) == 1 else "numbers"
    if outputs == [False, True]:
        first = (each for each in survey.members(taken[0].type) if each.value == 0)
        return "properties" if any("major" in split(e.name) for e in first) else None
    return None
