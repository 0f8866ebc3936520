"""The names and types of the checked module."""

from cudnngen import ir
from cudnngen.roles import Call, Name, Query, Roles
from cudnngen.roles.names import Namer
from cudnngen.targets.bindings import Bindings
from cudnngen.targets.naming import escape_names
from cudnngen.targets.python.ctypes_spelling import Types
from cudnngen.targets.python.names import KEYWORDS, module_names

# The builtins that generated code uses, and what a named tuple already has.
BUILTINS = {"bool", "dict", "float", "int", "len", "list", "map", "max", "min", "str"}
RESERVED = KEYWORDS | BUILTINS | {"self", "staticmethod", "super", "tuple"}
TUPLE_METHODS = {"count", "index"}


class Scope:
    def __init__(self, bindings: Bindings, roles: Roles) -> None:
        api = self.api = bindings.api
        self.roles = roles
        self.raw = {c: f"_raw.{name}" for c, name in module_names(api).items()}
        self.types = Types(api, self.raw)
        self.error = f"{Namer('').split(bindings.profile.name or api.name).pascal}Error"
        taken = {*RESERVED, "type", "Exception", "DeviceMemory", self.error}
        taken |= {error_name(each.name) for each in roles.statuses.categories}
        classes = escape_names((h.name.pascal for h in roles.handles.values()), taken)
        self.classes = {c: classes[h.name.pascal] for c, h in roles.handles.items()}
        names = escape_names((each.name.snake for each in roles.calls.values()), taken)
        self.functions = {c: names[each.name.snake] for c, each in roles.calls.items()}

    def parameters(self, call: Call) -> dict[str, str]:
        """The Python name of each parameter, by its C name."""
        reserved = RESERVED | TUPLE_METHODS if len(call.outputs) > 1 else RESERVED
        names = escape_names((each.name.snake for each in call.arguments), reserved)
        return {each.parameter.name: names[each.name.snake] for each in call.arguments}

    def native(self, c_name: str) -> str:
        """The C function itself, without the raw layer's wrapper."""
        return self.raw[c_name].replace("_raw.", "_native.", 1)

    def ctype(self, type_: ir.Type) -> str:
        return self.types.ctype(type_)

    def annotation(self, type_: ir.Type) -> str:
        return self.types.received(type_)

    def enum(self, type_: ir.Type) -> str | None:
        enum = self.types.enum(type_)
        return self.raw[enum.name] if enum else None


def error_name(category: Name) -> str:
    return f"{category.pascal}Error"


def query_name(query: Query) -> str:
    return f"_ask_{query.name.snake.removeprefix('get_')}"
