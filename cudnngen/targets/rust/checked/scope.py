"""The names and types of the checked crate."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, partial

from cudnngen import ir
from cudnngen.plans import CheckedApi
from cudnngen.roles import Name, Query
from cudnngen.targets.naming import Key
from cudnngen.targets.rust import rustdoc
from cudnngen.targets.rust.names import Names, identifiers
from cudnngen.targets.rust.type_spelling import rust_type

# The types that generated code uses, or imports with `std::ffi::*`.
TYPES = frozenset({
    "Box", "CStr", "CString", "Call", "Default", "Err", "Error", "ErrorKind", "Fn",
    "IntoIterator", "Name", "None", "Number", "Object", "Ok", "OneOrMany", "Option",
    "OsStr", "OsString", "Result", "Send", "Some", "String", "Sync", "Tag", "Tagged",
    "Vec", "DeviceBuffer", "DeviceMemory", "Into", "KernelArgument", "Plain",
})  # fmt: skip
# A parameter of such a name gains a `_`. Users see that in the fields of outputs, so
# this list cannot change, although only `call` and `limit` are needed.
LOCALS = frozenset({"call", "forward", "installing", "outcome", "closure", "limit"})
OWN_KINDS = ("Other", "Refused", "Unavailable")


class Scope:
    def __init__(
        self, checked: CheckedApi, features: Mapping[str, str], takes_owned: bool
    ) -> None:
        api, roles = self.api, self.roles = checked.api, checked.roles
        self.checked, self.takes_owned = checked, takes_owned
        self.names = Names(api, "sys::", features)
        self.type = cache(partial(rust_type, self.names))
        self.link = partial(rustdoc.reference, self.names)
        self.prose = partial(rustdoc.inline, self.names)
        classes = {typedef: each.name.pascal for typedef, each in roles.handles.items()}
        self.classes = spelled(classes, TYPES)
        self.functions = spelled({e.name: e.name.snake for e in checked.calls}, ())
        categories = {each: each.name.pascal for each in roles.statuses.categories}
        self.categories = spelled(categories, OWN_KINDS)

    def variables(self, names: Iterable[Name]) -> dict[Name, str]:
        return spelled({each: each.snake for each in names}, LOCALS)

    def listed_enum(self, type_: ir.Type) -> ir.Enum | None:
        """An enum whose unlisted values are refused. Any status may be passed."""
        enum = self.api.definition(type_)
        section = self.checked.profile.roles
        unlisted = section.conventions.open_enums if section else ()
        is_open = enum and (
            enum.name == self.roles.statuses.type or enum.name in unlisted
        )
        if isinstance(enum, ir.Enum) and not is_open:
            return enum
        return None


def spelled(names: Mapping[Key, str], reserved: Collection[str]) -> dict[Key, str]:
    escaped = identifiers(names.values(), reserved)
    return {key: escaped[name] for key, name in names.items()}


def query_name(query: Query) -> str:
    return f"ask_{query.name.snake.removeprefix('get_')}"
