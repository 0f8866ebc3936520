"""The names and types of the checked crate."""

from collections.abc import Collection, Iterable, Mapping

from cudnngen import ir
from cudnngen.roles import Argument, Borrowed, Name, Object, Query, Roles
from cudnngen.targets.rust import rustdoc
from cudnngen.targets.rust.names import Names, identifiers
from cudnngen.targets.rust.type_spelling import rust_type

# The types that generated code uses, or imports with `std::ffi::*`.
TYPES = frozenset({
    "Box", "CStr", "CString", "Call", "Default", "Err", "Error", "ErrorKind", "Fn",
    "IntoIterator", "Name", "None", "Number", "Object", "Ok", "OneOrMany", "Option",
    "OsStr", "OsString", "Result", "Send", "Some", "String", "Sync", "Tag", "Tagged",
    "Vec",
})  # fmt: skip
LOCALS = frozenset({"call", "forward", "installing", "outcome", "closure", "limit"})
OWN_KINDS = ("Other", "Refused", "Unavailable")


def spelled(names: Mapping[str, str], reserved: Collection[str]) -> dict[str, str]:
    escaped = identifiers(names.values(), reserved)
    return {key: escaped[name] for key, name in names.items()}


class Scope:
    def __init__(self, api: ir.Api, roles: Roles) -> None:
        self.api = api
        self.roles = roles
        self.names = Names(api, "sys::")
        handles = {c: each.name.pascal for c, each in roles.handles.items()}
        self.classes = spelled(handles, TYPES)
        calls = {c: each.name.snake for c, each in roles.calls.items()}
        self.functions = spelled(calls, ())
        statuses = roles.statuses.categories
        kinds = identifiers((each.name.pascal for each in statuses), OWN_KINDS)
        self.categories = [(kinds[n.pascal], *span) for n, *span in statuses]
        self.aliased = aliased(roles)
        self.rewritable = {
            role.handle
            for call in roles.calls.values()
            for _, _, role in call.arguments
            if isinstance(role, Object) and role.rewritten
        }
        self.listed: dict[str, ir.Enum] = {}  # The enums that wrappers check.
        self.types: dict[ir.Type, str] = {}
        self.texts: dict[str, str] = {}

    def parameters(self, arguments: Iterable[Argument]) -> dict[str, str]:
        """The Rust name of each parameter, by its C name."""
        names = {each.parameter.name: each.name.snake for each in arguments}
        return spelled(names, LOCALS)

    def type(self, type_: ir.Type) -> str:
        if type_ not in self.types:
            self.types[type_] = rust_type(self.names, type_)
        return self.types[type_]

    def link(self, c_name: str) -> str:
        return rustdoc.reference(self.names, c_name)

    def prose(self, text: str) -> str:
        """Plain text as Markdown. Headers say the same of many parameters."""
        if text not in self.texts:
            self.texts[text] = rustdoc.inline(self.names, text)
        return self.texts[text]

    def output_name(self, call: Name) -> str:
        name = f"{call.pascal}Output"
        return identifiers([name], self.classes.values())[name]

    def takes_turns(self, handle: str) -> bool:
        return self.roles.handles[handle].threads != "shared"


def aliased(roles: Roles) -> set[str]:
    """The handle types that can have a second reference, which `&mut` does not bar."""
    found = set()
    for call in roles.calls.values():
        for _, _, role in call.arguments:
            if isinstance(role, Object) and role.kept_by:
                found.add(role.handle)
            elif isinstance(role, Borrowed):
                owner = call.argument(role.owner).role
                assert isinstance(owner, Object)
                found |= {role.handle, owner.handle}
    for tag in roles.attributes.tags if roles.attributes else ():
        if tag.kind == "object" and isinstance(tag.type, ir.Named):
            found.add(tag.type.name)
    return {each for each in found if roles.handles[each].threads == "shared"}


def query_name(query: Query) -> str:
    return f"ask_{query.name.snake.removeprefix('get_')}"
