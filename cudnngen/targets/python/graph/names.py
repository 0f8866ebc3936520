"""The names of typed descriptors and of their attributes."""

from cudnngen.graph.schema import Attribute, Kind
from cudnngen.targets.python.names import KEYWORDS

# What a descriptor's class already has, and the builtins that its annotations use.
METHODS = {"close", "closed", "finalize", "get", "of", "raw", "set"}
RESERVED = KEYWORDS | METHODS | {"self", "bool", "float", "int", "str", "tuple"}


def class_name(kind: Kind) -> str:
    return kind.name.pascal


def argument_name(attribute: Attribute) -> str:
    name = attribute.name.snake
    return f"{name}_" if name in RESERVED else name
