"""What the enums stand for: statuses, data types and the tags of attributes."""

from collections.abc import Iterator
from typing import get_args

from cudnngen.ir import (
    VOID,
    Enum,
    Enumerator,
    Named,
    Pointer,
    Primitive,
    Record,
    Type,
)
from cudnngen.roles.library import Library
from cudnngen.roles.model import (
    Attributes,
    Category,
    DataType,
    Encoding,
    HandleType,
    Holding,
    Kinds,
    Statuses,
    Tag,
    TagKind,
)
from cudnngen.roles.names import Name
from cudnngen.roles.profile import one_of, required, whole_number

# The attribute types that a value does not select by itself, by their tags' last word.
BASIC_TAGS: dict[str, tuple[TagKind, Type, str]] = {
    "boolean": ("number", Primitive("bool"), "bool"),
    "int32": ("number", Primitive("int32_t"), "i32"),
    "int64": ("number", Primitive("int64_t"), "i64"),
    "float": ("number", Primitive("float"), "f32"),
    "double": ("number", Primitive("double"), "f64"),
    "char": ("text", Primitive("char"), "string"),
    "void_ptr": ("pointer", Pointer(VOID), "pointer"),
}


def own_words(member: Enumerator) -> tuple[str, ...]:
    """An enumerator's words after the first two, such as LIB_STATUS."""
    return tuple(member.name.lower().split("_")[2:]) or (member.name.lower(),)


def find_statuses(library: Library) -> Statuses | None:
    table = library.section.table("statuses")
    table.allow_only(("categories", "span", "describe", "last_error"))
    enum = library.api.by_name.get(library.profile.status_type or "")
    if not isinstance(enum, Enum):
        return None
    success = next((each for each in enum.enumerators if each.value == 0), None)
    if success is None:
        return None
    span = whole_number(table, "span") or 1
    categories = []
    for each in enum.enumerators:
        if each.name in table.texts("categories"):
            words = own_words(each)
            name = Name(tuple(word for word in words if word != "error") or words)
            last = each.value + span - 1 if each.value % span == 0 else each.value
            categories.append(Category(name, each.value, last))
    return Statuses(
        enum.name,
        success,
        tuple(sorted(categories, key=lambda each: each.name)),
        describe=library.functions.get(table.text("describe") or ""),
        last_error=library.functions.get(table.text("last_error") or ""),
    )


def find_data_types(library: Library) -> Iterator[DataType]:
    table = library.section.table("data_types")
    for each in library.api.enumerators:
        if each.name in table.values:
            entry = table.table(each.name)
            entry.allow_only(("bits", "encoding"))
            encoding = one_of(entry, "encoding", get_args(Encoding))
            yield DataType(each, whole_number(entry, "bits"), encoding)


def find_attributes(library: Library) -> Attributes | None:
    table = library.section.table("attributes")
    if not table.values:
        return None
    table.allow_only(("setter", "getter", "tags", "kinds", "required"))
    setter = library.functions.get(required(table, "setter"))
    getter = library.functions.get(required(table, "getter"))
    if setter is None or getter is None or len(getter.parameters) != 6:
        return None
    match [each.type for each in setter.parameters]:
        case [Named(name=handle), Named(name=name), Named(name=tag), _, Pointer()]:
            enum = library.api.by_name[tag]
            if handle in library.handles and isinstance(enum, Enum):
                tags = tuple(find_tags(enum, library))
                kinds = find_kinds(library.handles[handle], name, library)
                widest = max((library.api.size_of(e.type) for e in tags), default=1)
                accessors = (handle, setter, getter)
                return Attributes(*accessors, name, tag, tags, widest, kinds)
    return None


def find_kinds(handle: HandleType, name_type: str, library: Library) -> Kinds | None:
    """An enum that the creating function takes says what kind of descriptor it is."""
    table, api = library.section.table("attributes"), library.api
    given = [each for each in handle.create.parameters if library.is_plain(each.type)]
    kinds = api.definition(given[0].type) if len(given) == 1 else None
    names = api.definition(Named(name_type))
    if not isinstance(kinds, Enum) or not isinstance(names, Enum):
        return None
    stated, holdings = table.table("kinds"), []
    for start in stated.values:
        endings = stated.texts(start)
        holding = Holding(
            tuple(each for each in names.enumerators if each.name.endswith(endings)),
            tuple(each for each in kinds.enumerators if each.name.startswith(start)),
        )
        if holding.names and holding.kinds:
            holdings.append(holding)
    needs = table.table("required")
    by_name = {each.name: each for each in names.enumerators}
    needed = tuple(
        (kind, by_name[name])
        for kind in kinds.enumerators
        if (name := needs.text(kind.name)) and name in by_name
    )
    if not holdings and not needed:
        return None
    return Kinds(given[0].name, kinds.name, tuple(holdings), needed)


def find_tags(enum: Enum, library: Library) -> Iterator[Tag]:
    """A tag is named after its type, with or without that type's first word."""
    stated = library.section.table("attributes").table("tags")
    kinds: dict[str, TagKind] = dict.fromkeys(library.handles, "object")
    for type_ in library.api.types:
        if isinstance(type_, Enum | Record):
            kinds[type_.name] = "enum" if isinstance(type_, Enum) else "record"
    names = {c_name: library.namer.short(c_name) for c_name in kinds}
    by_words = {name.words: c_name for c_name, name in names.items()}
    # The tags' own family comes first: a backend's NORM_MODE is its `BackendNormMode`.
    family = names[enum.name].words[0]
    for each in enum.enumerators:
        words = own_words(each)
        if basic := BASIC_TAGS.get("_".join(words)):
            yield Tag(each, basic[0], basic[1], Name((basic[2],)))
            continue
        found = by_words.get((family, *words)) or by_words.get(words)
        c_name = stated.text(each.name) or found
        if c_name in kinds:
            yield Tag(each, kinds[c_name], Named(c_name), names[c_name])
