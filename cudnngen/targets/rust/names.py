"""C's names in Rust. Where one clashes with a name of ours, ours gives way."""

from collections.abc import Collection, Iterable, Mapping

from cudnngen.ir import Api, Parameter, Record
from cudnngen.targets.naming import escape_names

KEYWORDS = frozenset({
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override",
    "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type",
    "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
})  # fmt: skip
NEVER_RAW = frozenset({"_", "crate", "self", "Self", "super"})
PRELUDE_PATTERNS = frozenset({"Some", "None", "Ok", "Err"})
HOMES = {
    "CStr": "ffi",
    "Default": "default",
    "Option": "option",
    "None": "option::Option",
}


def identifiers(names: Iterable[str], reserved: Collection[str] = ()) -> dict[str, str]:
    """The names of one scope. A keyword becomes `r#name`, or else `name_`."""
    escaped = escape_names(names, NEVER_RAW.union(reserved))
    return {c: f"r#{name}" if name in KEYWORDS else name for c, name in escaped.items()}


def package_name(name: str) -> str:
    return f"{name}-sys"


def crate_name(name: str) -> str:
    return package_name(name).replace("-", "_")


class Names:
    """The names of a -sys crate, as seen from inside it or through a path `prefix`."""

    def __init__(
        self, api: Api, prefix: str = "", features: Mapping[str, str] | None = None
    ) -> None:
        self.features = features or {}  # The Cargo feature that a name needs, if any.
        self.api = api
        self.prefix = prefix
        self.items = identifiers(sorted(api.names))
        # An enum is a tuple struct, so a parameter of its name would be a pattern.
        self.patterns = PRELUDE_PATTERNS.union(self.items[e.name] for e in api.enums)

    def item(self, name: str) -> str:
        """Another crate of ours may use a name whatever the features are."""
        way_round = "__cudnngen_all::" if self.prefix and name in self.features else ""
        return self.prefix + way_round + self.items[name]

    def gate(self, name: str, indent: int = 0) -> str:
        """What to write before an item that exists only with this name's feature."""
        feature = self.features.get(name)
        return f'#[cfg(feature = "{feature}")]\n{" " * indent}' if feature else ""

    def fields(self, record: Record) -> dict[str, str]:
        reserved = () if record.fields else ("bytes",)
        return identifiers((each.name for each in record.all_fields), reserved)

    def parameters(self, parameters: Iterable[Parameter]) -> dict[str, str]:
        return identifiers((each.name for each in parameters), self.patterns)

    def core(self, name: str) -> str:
        """A name from `core`, written in full if the header has taken it."""
        if name not in self.api.names:
            return name
        home = HOMES.get(name) or ("ffi" if name.startswith("c_") else "primitive")
        return f"::core::{home}::{name}"

    def module(self, name: str) -> str:
        """The name of one of our modules. It gains `_` if a C type has that name."""
        taken = {each.name for each in self.api.types}
        return escape_names([name], taken)[name]
