"""The definitions in a profile's recipe files, which are parsed and never run."""

import ast
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cudnngen.errors import InputError


class Mistake(Exception):
    """Something wrong at one place in a recipe. Its reader knows in which file."""

    def __init__(self, place: ast.stmt | ast.expr | ast.arg, message: str) -> None:
        self.line, self.message = place.lineno, message


class Lacking(Exception):
    """A recipe needs something that this header does not have."""


class Definition(NamedTuple):
    path: Path
    source: ast.FunctionDef | ast.ClassDef

    def error(self, mistake: Mistake) -> InputError:
        return InputError(f"{self.path}:{mistake.line}: {mistake.message}")


def read_definitions(paths: Iterable[Path]) -> dict[str, Definition]:
    """All files share one namespace."""
    found: dict[str, Definition] = {}
    for path in paths:
        for each in without_doc(parsed(path).body):
            place = f"{path}:{each.lineno}"
            if not isinstance(each, ast.FunctionDef | ast.ClassDef):
                raise InputError(f"{place}: expected a function or a class")
            if earlier := found.get(each.name):
                first = f"{earlier.path}:{earlier.source.lineno}"
                raise InputError(f"{place}: {each.name} is already defined at {first}")
            found[each.name] = Definition(path, each)
    return found


def parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text", "save it as UTF-8") from error
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno or 1}: {error.msg}") from error


def without_doc(body: list[ast.stmt]) -> list[ast.stmt]:
    match body:
        case [ast.Expr(ast.Constant(str())), *rest]:
            return rest
    return body


def paragraphs(source: ast.FunctionDef | ast.ClassDef) -> list[str]:
    return (ast.get_docstring(source) or "").split("\n\n")


def one_line(text: str) -> str:
    return " ".join(text.split())
