"""The promises of the IR, checked for an `Api` that did not come from the parser."""

import re
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from cudnngen.ir.api import Api, types_in
from cudnngen.ir.c_types import (
    Array,
    FunctionType,
    Named,
    Pointer,
    Primitive,
    Type,
    walk,
)
from cudnngen.ir.declarations import (
    Constant,
    Declaration,
    Enum,
    Function,
    Initializer,
    Macro,
    Opaque,
    Record,
    TypeDeclaration,
    Typedef,
    Variable,
)
from cudnngen.ir.expressions import Argument, nodes

PACKAGE_NAME = re.compile(r"[A-Za-z]([A-Za-z0-9_-]*[A-Za-z0-9])?")
LIBRARY_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.+-]*")


def first_problem(api: Api) -> str | None:
    return next(problems(api), None)


def problems(api: Api) -> Iterator[str]:
    """Each check may rely on the ones before it having found nothing."""
    yield from name_problems(api)
    yield from circles(api)
    for declaration in api.declarations:
        for problem in meaning_problems(api, declaration):
            yield f"{declaration.name} {problem}"


def name_problems(api: Api) -> Iterator[str]:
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


def circles(api: Api) -> Iterator[str]:
    holds = {
        record.name: [
            held.name
            for member in record.all_fields
            if isinstance(held := element(api, member.type), Named)
        ]
        for record in api.records
    }
    try:
        TopologicalSorter(holds).prepare()
    except CycleError as error:
        yield f"{error.args[1][0]} holds itself"


def meaning_problems(api: Api, declaration: Declaration) -> Iterator[str]:
    match declaration:
        case Typedef(signature=FunctionType() as signature):
            written = [signature.returns, *(p.type for p in signature.parameters)]
        case _:
            written = types_in(declaration)
    for node in (node for type_ in written for node in walk(type_)):
        if isinstance(node, FunctionType):
            yield "uses a function type that no typedef names"
        elif isinstance(node, Array) and (node.length < 0 or not has_size(api, node)):
            yield "uses an array that has no size"
    match declaration:
        case Enum(underlying=underlying) if not underlying.is_integer:
            yield "is not stored in an integer"
        case Record():
            yield from record_problems(api, declaration)
        case Constant() if not can_hold(api, declaration.type, declaration.value):
            yield "has a value that its type cannot hold"
        case Initializer():
            yield from initializer_problems(api, declaration)
        case Macro():
            yield from macro_problems(api, declaration)
        case Function(signature=signature) | Typedef(
            signature=FunctionType() as signature
        ):
            yield from signature_problems(api, signature)


def record_problems(api: Api, record: Record) -> Iterator[str]:
    if len({each.name for each in record.all_fields}) < len(record.all_fields):
        yield "has two fields of one name"
    if not all(has_size(api, each.type) for each in record.all_fields):
        yield "has a field that has no size"
    if any(record.stored_fields or each.bits or each.opaque for each in record.fields):
        yield "has both plain fields and stored ones"
    for each in record.stored_fields:
        bits = each.bits
        size = (bits.start + bits.width + 7) // 8 if bits else api.size_of(each.type)
        if not 0 <= each.offset <= record.size - size:
            yield "has a field outside its storage"
        if bits and not is_integer(api, each.type):
            yield "has a bit-field that is no integer"
    for default in record.defaults:
        try:
            type_, _ = api.place_of(record, default.path)
        except LookupError:
            yield "has a default for a member that it lacks"
        else:
            if isinstance(api.definition(type_) or type_, Record | Array):
                yield "has one default for a whole struct or array"


def initializer_problems(api: Api, initializer: Initializer) -> Iterator[str]:
    record = api.definition(initializer.type)
    if not (isinstance(record, Record) and api.has_places_for(initializer)):
        yield "sets what is no member of a struct"
    elif not all(
        can_hold(api, api.place_of(record, each.path)[0], each.value)
        for each in initializer.values
    ):
        yield "has a value that its member cannot hold"


def signature_problems(api: Api, signature: FunctionType) -> Iterator[str]:
    parameters = signature.parameters
    if len({each.name for each in parameters}) < len(parameters):
        yield "has two parameters of one name"
    passed = [api.resolve(each.type) for each in parameters]
    if any(
        isinstance(each, Array) for each in (*passed, api.resolve(signature.returns))
    ):
        yield "passes an array by value"
    if any(isinstance(each, Primitive) and each.name == "void" for each in passed):
        yield "has a void parameter"


def macro_problems(api: Api, macro: Macro) -> Iterator[str]:
    yield from signature_problems(api, FunctionType(macro.returns, macro.parameters))
    declared = {each.name: each.type for each in macro.parameters}
    for node in nodes(macro.body):
        if isinstance(node, Argument) and node.name not in declared:
            yield f"uses {node.name!r}, which is none of its parameters"
    numbers = [*declared.values(), *(node.type for node in nodes(macro.body))]
    if not (
        all(isinstance(each, Primitive) and each.is_integer for each in numbers)
        and is_integer(api, macro.returns)
    ):
        yield "is not a macro over integers"


def is_integer(api: Api, type_: Type) -> bool:
    held = api.definition(type_) or api.resolve(type_)
    return isinstance(held, Enum) or (isinstance(held, Primitive) and held.is_integer)


def can_hold(api: Api, type_: Type, value: object) -> bool:
    match api.resolve(type_):
        case Primitive(is_float=True):
            return isinstance(value, int | float)
        case Pointer():
            return isinstance(value, int | bytes)
    return is_integer(api, type_) and isinstance(value, int)


def element(api: Api, type_: Type) -> Type:
    """The resolved type, or that of its elements if it is an array."""
    resolved = api.resolve(type_)
    return element(api, resolved.of) if isinstance(resolved, Array) else resolved


def has_size(api: Api, type_: Type) -> bool:
    held = element(api, type_)
    if isinstance(held, Primitive):
        return held.name != "void"
    return not isinstance(api.definition(held), Opaque)


def identifiers(declaration: Declaration) -> Iterator[str]:
    """The names that targets write into code as they are."""
    yield declaration.name
    match declaration:
        case Enum(enumerators=members) | Record(all_fields=members):
            yield from (each.name for each in members)
        case Function():
            yield declaration.symbol
            yield from (each.name for each in declaration.parameters)
        case Variable():
            yield declaration.symbol
        case Macro():
            yield from (each.name for each in declaration.parameters)
        case Typedef(signature=signature) if signature:
            yield from (each.name for each in signature.parameters)
