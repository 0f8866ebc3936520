"""Prints the public names of generated modules, one fact a line: FOLDER MODULE...

Each type that a parameter accepts is a fact of its own, so a wider one only adds facts.
"""

import ast
import builtins
import ctypes
import importlib
import inspect
import re
import sys
import typing
from pathlib import Path

PROTOCOLS = {"__init__", "__enter__", "__exit__", "__int__", "__iter__", "__len__"}
PROTOCOLS |= {"__getitem__", "__setitem__", "__call__", "__members__"}
# A parameter of the first type also accepts the others.
INCLUDES = {"Iterable": ["Sequence"], "SupportsIndex": ["int"], "float": ["int"]}
ALIASES = {}
PUBLIC = {*dir(builtins), *dir(ctypes), *dir(typing)}  # And the package's own names.


def public(name):
    """A private class or type variable may be renamed."""
    return name if name in PUBLIC else "_"


def read_aliases(folder, subpackages):
    """From the source, since only type checkers see some of them."""
    inner = (path for each in subpackages for path in (folder / each).rglob("*.py"))
    for path in sorted([*folder.glob("*.py"), *inner]):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.AnnAssign(ast.Name(name), annotation, value) if value:
                    if ast.unparse(annotation).endswith("TypeAlias"):
                        ALIASES[name] = value
                case ast.Assign([ast.Name(name)], ast.BinOp(op=ast.BitOr()) as value):
                    ALIASES[name] = value


def members(node):
    """The types of a union, by their last names."""
    match node:
        case ast.Constant(str(text)):
            return members(ast.parse(text.strip(), mode="eval").body)
        case ast.BinOp(left, ast.BitOr(), right):
            return members(left) | members(right)
        case ast.Name(name) | ast.Attribute(attr=name):
            return members(ALIASES[name]) if name in ALIASES else {public(name)}
        case ast.Subscript(ast.Name(name) | ast.Attribute(attr=name), inner):
            return {f"{public(name)}[{each}]" for each in members(inner)}
        case ast.Tuple(parts) | ast.List(parts):
            return {f"({', '.join(' | '.join(sorted(members(e))) for e in parts)})"}
    return {ast.unparse(node)}


def types(annotation):
    if annotation is inspect.Parameter.empty:
        return []
    if not isinstance(annotation, str):
        text = inspect.formatannotation(annotation)
        annotation = getattr(annotation, "__forward_arg__", text)
    return sorted(members(ast.Constant(annotation)))


def function_facts(function):
    signature = inspect.signature(function)
    parameters = [each for each in signature.parameters.values() if each.name != "self"]
    starred = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    needed = [e for e in parameters if e.default is e.empty and e.kind not in starred]
    yield f"needs {len(needed)} arguments"
    yield f"returns {' | '.join(types(signature.return_annotation))}"
    for position, each in enumerate(parameters, 1):
        label = each.name if each.kind is each.KEYWORD_ONLY else f"argument {position}"
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            yield f"{label} is named {each.name}"
        if each.default is not each.empty:
            yield f"{label} defaults to {each.default!r}"
        for accepted in types(each.annotation):
            head, bracket, rest = accepted.partition("[")
            for name in (head, *INCLUDES.get(head, ())):
                yield f"{label} accepts {name}{bracket}{rest}"


def value_facts(value):
    if isinstance(value, property):
        yield from function_facts(value.fget)
    elif inspect.isfunction(inspect.unwrap(value)) or inspect.ismethod(value):
        yield from function_facts(value)
    elif isinstance(value, int):
        yield f"is {type(value).__name__} {int(value)}"
    elif isinstance(value, float | str | bytes):
        yield f"is {value!r}"
    else:
        yield "exists"


def class_facts(item, kind, module):
    package = module.__name__.partition(".")[0]
    own = [each for each in kind.__mro__ if each.__module__.startswith(package)]
    for base in set(kind.__mro__) - {object, typing.Generic}:
        is_public = base not in own or hasattr(module, base.__name__)
        if is_public and not base.__name__.startswith("_"):
            yield item, f"is a {base.__name__}"
    if hasattr(kind, "_fields"):
        yield item, f"unpacks to {', '.join(kind._fields)}"
    if issubclass(kind, ctypes.Structure | ctypes.Union):
        for name, field, *_ in getattr(kind, "_fields_", ()):
            offset = getattr(kind, name).offset
            yield f"{item}.{name}", f"is {field.__name__} at {offset}"
    if hasattr(kind, "_argtypes_"):
        names = [getattr(e, "__name__", e) for e in (kind._restype_, *kind._argtypes_)]
        yield item, f"returns and takes {names}"
    for base in own:
        for name, annotation in inspect.get_annotations(base).items():
            if not name.startswith("_"):
                yield f"{item}.{name}", f"holds {' | '.join(types(annotation))}"
        for name in vars(base):
            if name in PROTOCOLS or not name.startswith("_"):
                for fact in value_facts(getattr(kind, name)):
                    yield f"{item}.{name}", fact


def facts(module):
    exported = [name for name in dir(module) if not name.startswith("_")]
    starred = {}
    exec(f"from {module.__name__} import *", starred)
    for name in set(exported) - {"annotations", "TYPE_CHECKING"}:
        item, value = f"{module.__name__}.{name}", getattr(module, name)
        if inspect.ismodule(value):
            continue
        if name in starred:
            yield item, "comes with import *"
        if inspect.isclass(value):
            yield from class_facts(item, value, module)
        else:
            yield from ((item, fact) for fact in value_facts(value))


if __name__ == "__main__":
    folder, *modules = sys.argv[1:]
    sys.path.insert(0, folder)
    package = modules[0].partition(".")[0]
    read_aliases(
        Path(folder, package), [e.partition(".")[2] for e in modules if "." in e]
    )
    for name in (package, *modules):
        PUBLIC.update(dir(importlib.import_module(name)))
    for name in modules:
        for item, fact in facts(importlib.import_module(name)):
            print(item, re.sub(r"\s+", " ", fact), sep="\t")
