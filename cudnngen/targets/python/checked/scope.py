"""The names and types of the checked package."""

from cudnngen import ir
from cudnngen.plans import CheckedApi, Plan
from cudnngen.roles import Name, Query
from cudnngen.roles.names import Namer
from cudnngen.targets.naming import spelled
from cudnngen.targets.python.ctypes_spelling import Types
from cudnngen.targets.python.names import KEYWORDS, module_names

# The builtins that generated code uses, and what a named tuple already has.
BUILTINS = {"bool", "dict", "float", "int", "len", "list", "map", "max", "min", "str"}
RESERVED = KEYWORDS | BUILTINS | {"self", "staticmethod", "super", "tuple"}
TOP_LEVEL = {"type", "Exception", "DeviceMemory", "DeviceBuffer"}
TUPLE_METHODS = {"count", "index"}


class Scope:
    def __init__(self, checked: CheckedApi) -> None:
        api, roles = self.api, self.roles = checked.api, checked.roles
        self.checked = checked
        self.raw = {c: f"_raw.{name}" for c, name in module_names(api).items()}
        self.types = Types(api, self.raw)
        self.ctype, self.annotation = self.types.ctype, self.types.received
        self.error = f"{Namer('').split(checked.profile.name or api.name).pascal}Error"
        self.errors = {f"{e.name.pascal}Error": e for e in roles.statuses.categories}
        taken = {*RESERVED, *TOP_LEVEL, self.error, *self.errors}
        classes = {typedef: each.name.pascal for typedef, each in roles.handles.items()}
        self.classes = spelled(classes, taken)
        self.functions = spelled({e.name: e.name.snake for e in checked.calls}, taken)
        self.natives = {c: member("_native", e) for c, e in module_names(api).items()}
        self.raw_in_class = {c: member("_raw", e) for c, e in module_names(api).items()}

    def variables(self, plan: Plan) -> dict[Name, str]:
        reserved = RESERVED | TUPLE_METHODS if len(plan.results) > 1 else RESERVED
        return spelled({each: each.snake for each in plan.variables}, reserved)

    def is_plain_handle(self, typedef: str) -> bool:
        """Otherwise it points to a complete struct, and so has no class of its own."""
        return self.api.is_handle(self.api.by_name[typedef])

    def enum(self, type_: ir.Type) -> str | None:
        enum = self.types.enum(type_)
        return self.raw[enum.name] if enum else None


def member(owner: str, name: str) -> str:
    """Within a class, Python would rewrite a name that starts with two underscores."""
    return f'getattr({owner}, "{name}")' if name.startswith("__") else f"{owner}.{name}"


def query_name(query: Query) -> str:
    return f"_ask_{query.name.snake.removeprefix('get_')}"
