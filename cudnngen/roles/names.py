"""C names split into words, from which each language builds its own."""

import re
from collections.abc import Iterable
from typing import NamedTuple

WORD = r"\d+d(?![a-z])|[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+(?:\d+(?![\dd]))?|\d+"


class Name(NamedTuple):
    """Lower-case words. Escaping a language's keywords is left to its target."""

    words: tuple[str, ...]

    @property
    def snake(self) -> str:
        return "_".join(self.words)

    @property
    def pascal(self) -> str:
        return "".join(word.capitalize() for word in self.words)

    @property
    def camel(self) -> str:
        return self.words[0] + Name(self.words[1:]).pascal


class Namer:
    def __init__(self, prefix: str, unsplit: Iterable[str] = ()) -> None:
        self.prefix = prefix.lower()
        self.pattern = re.compile("|".join([*map(re.escape, unsplit), WORD]))
        self.known: dict[str, Name] = {}

    def split(self, c_name: str) -> Name:
        if c_name not in self.known:
            words = tuple(word.lower() for word in self.pattern.findall(c_name))
            if not words or words[0][0].isdigit():
                words = ("n", *words)
            self.known[c_name] = Name(words)
        return self.known[c_name]

    def short(self, c_name: str) -> Name:
        """The name of a declaration, without the library's prefix or a closing `_t`."""
        words = self.split(c_name.removesuffix("_t")).words
        for start in range(1, len(words)):
            if "".join(words[:start]) == self.prefix and words[start][0].isalpha():
                return Name(words[start:])
        return Name(words)


def distinct(names: Iterable[Name]) -> list[Name]:
    """The names of one scope, numbered where they would collide in any casing."""
    taken: set[str] = set()
    return [unused(name, taken) for name in names]


def unused(name: Name, taken: set[str]) -> Name:
    """The name, with a number if it is taken. It is then added to those."""
    free, number = name, 1
    while (letters := "".join(free.words)) in taken:
        number += 1
        free = Name((*name.words, str(number)))
    taken.add(letters)
    return free
