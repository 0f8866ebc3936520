"""The promises of the IR, checked for an `Api` that did not come from the parser."""

import re
from collections import Counter
from collections.abc import Iterator

from cudnngen.ir.api import Api, types_in
from cudnngen.ir.c_types import Array, Named, walk
from cudnngen.ir.declarations import (
    Declaration,
    Enum,
    Function,
    Macro,
    Record,
    TypeDeclaration,
    Typedef,
)
from cudnngen.ir.expressions import Argument, nodes

PACKAGE_NAME = re.compile(r"[A-Za-z]([A-Za-z0-9_-]*[A-Za-z0-9])?")
LIBRARY_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.+-]*")


def first_problem(api: Api) -> str | None:
    return next(problems(api), None)


def problems(api: Api) -> Iterator[str]:
    if not (PACKAGE_NAME.fullmatch(api.name) and LIBRARY_NAME.fullmatch(api.library)):
        yield f"the name {api.name!r} or the library {api.library!r} is not allowed"
    names = [each.name for each in (*api.declarations, *api.enumerators)]
    yield from (
        f"{n} is declared twice" for n, count in Counter(names).items() if count > 1
    )
    for alias in api.aliases:
        if not isinstance(api.by_name.get(alias.function), Function):
            yield f"{alias.name} stands for no declared function"
    earlier: set[str] = set()
    for declaration in api.declarations:
        for name in identifiers(declaration):
            if not (name.isascii() and name.isidentifier()):
                yield f"{name!r} is not an identifier"
        for type_ in types_in(declaration):
            for name in (node.name for node in walk(type_) if isinstance(node, Named)):
                used = api.by_name.get(name)
                if not isinstance(used, TypeDeclaration):
                    yield f"{declaration.name} uses {name}, which is no declared type"
                elif isinstance(used, Typedef | Enum) and name not in earlier:
                    yield f"{declaration.name} uses {name} before its declaration"
        earlier.add(declaration.name)
    for record in api.records:
        for default in record.defaults:
            try:
                type_, _ = api.place_of(record, default.path)
            except LookupError:
                yield f"{record.name} has a default for a member that it lacks"
            else:
                if isinstance(api.definition(type_) or type_, Record | Array):
                    yield f"{record.name} has one default for a whole struct or array"


def identifiers(declaration: Declaration) -> Iterator[str]:
    """The names that targets write into code as they are."""
    yield declaration.name
    match declaration:
        case Enum(enumerators=members) | Record(fields=members):
            yield from (each.name for each in members)
        case Function():
            yield declaration.symbol
            yield from (each.name for each in declaration.parameters)
        case Macro():
            yield from (each.name for each in declaration.parameters)
            yield from (
                n.name for n in nodes(declaration.body) if isinstance(n, Argument)
            )
        case Typedef(signature=signature) if signature:
            yield from (each.name for each in signature.parameters)
