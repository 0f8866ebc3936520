"""What the enums stand for: statuses, data types and the tags of attributes."""

from collections.abc import Iterator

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
from cudnngen.profiles.roles_section import AttributeRules, BasicTag
from cudnngen.roles.library_facts import Library
from cudnngen.roles.model import (
    Attributes,
    Category,
    DataType,
    HandleType,
    Holding,
    Kinds,
    Statuses,
    Tag,
    TagKind,
)
from cudnngen.roles.names import Name

# The attribute types that a value cannot select by itself, by their methods' suffixes.
BASIC_TAGS: dict[BasicTag, tuple[TagKind, Type]] = {
    "bool": ("number", Primitive("bool")),
    "i32": ("number", Primitive("int32_t")),
    "i64": ("number", Primitive("int64_t")),
    "f32": ("number", Primitive("float")),
    "f64": ("number", Primitive("double")),
    "string": ("text", Primitive("char")),
    "pointer": ("pointer", Pointer(VOID)),
}


def own_words(member: Enumerator, library: Library) -> tuple[str, ...]:
    """An enumerator's words after those that all share, such as LIB_STATUS."""
    words = member.name.lower().split("_")[library.conventions.enumerator_prefix :]
    return tuple(words) or (member.name.lower(),)


def find_statuses(library: Library) -> Statuses | None:
    rules = library.section.statuses
    enum = library.api.by_name.get(library.profile.status_type or "")
    if not isinstance(enum, Enum):
        return None
    success = next((each for each in enum.enumerators if each.value == 0), None)
    if success is None:
        return None
    span = rules.span or 1
    categories = []
    for each in enum.enumerators:
        if each.name in rules.categories:
            words = own_words(each, library)
            name = Name(tuple(word for word in words if word != "error") or words)
            last = each.value + span - 1 if each.value % span == 0 else each.value
            categories.append(Category(name, each.value, last))
    return Statuses(
        enum.name,
        success,
        tuple(sorted(categories, key=lambda each: each.name)),
        describe=library.functions.get(rules.describe or ""),
        last_error=library.functions.get(rules.last_error or ""),
    )


def find_data_types(library: Library) -> Iterator[DataType]:
    for each in library.api.enumerators:
        if rule := library.section.data_types.get(each.name):
            yield DataType(each, rule.bits, rule.encoding)


def find_attributes(library: Library) -> Attributes | None:
    rules, api = library.section.attributes, library.api
    if rules is None:
        return None
    setter, getter = map(library.functions.get, (rules.setter, rules.getter))
    if setter is None or getter is None or len(getter.parameters) != 6:
        return None
    match [each.type for each in setter.parameters]:
        case [Named(name=handle), Named() as name, Named(name=tag), _, Pointer()]:
            names, enum = api.definition(name), api.by_name[tag]
        case _:
            return None
    if handle not in library.handles or not isinstance(enum, Enum):
        return None
    tags = tuple(find_tags(enum, rules, library))
    listed = names.enumerators if isinstance(names, Enum) else ()
    return Attributes(
        *(handle, setter, getter, name.name, tag, tags),
        widest=max((api.size_of(each.type) for each in tags), default=1),
        kinds=find_kinds(library.handles[handle], listed, rules, library),
        uncounted=tuple(
            (each, rules.uncounted[each.name])
            for each in listed
            if each.name in rules.uncounted
        ),
    )


def find_kinds(
    handle: HandleType,
    names: tuple[Enumerator, ...],
    rules: AttributeRules,
    library: Library,
) -> Kinds | None:
    """An enum that the creating function takes says what kind of descriptor it is."""
    given = [each for each in handle.create.parameters if library.is_plain(each.type)]
    kinds = library.api.definition(given[0].type) if len(given) == 1 else None
    if not isinstance(kinds, Enum):
        return None
    stated = (
        Holding(
            tuple(each for each in names if each.name.endswith(endings)),
            tuple(each for each in kinds.enumerators if each.name.startswith(start)),
        )
        for start, endings in rules.kinds.items()
    )
    holdings = tuple(each for each in stated if each.names and each.kinds)
    by_name = {each.name: each for each in names}
    needed = tuple(
        (kind, by_name[name])
        for kind in kinds.enumerators
        if (name := rules.required.get(kind.name)) in by_name
    )
    if not holdings and not needed:
        return None
    return Kinds(given[0].name, kinds.name, holdings, needed)


def find_tags(enum: Enum, rules: AttributeRules, library: Library) -> Iterator[Tag]:
    """A tag is named after its type, with or without that type's first word."""
    kinds: dict[str, TagKind] = dict.fromkeys(library.handles, "object")
    for type_ in library.api.types:
        if isinstance(type_, Enum | Record):
            kinds[type_.name] = "enum" if isinstance(type_, Enum) else "record"
    names = {c_name: library.namer.short(c_name) for c_name in kinds}
    by_words = {name.words: c_name for c_name, name in names.items()}
    # The tags' own family comes first: a backend's NORM_MODE is its `BackendNormMode`.
    family = names[enum.name].words[0]
    for each in enum.enumerators:
        words = own_words(each, library)
        if basic := library.conventions.basic_tags.get("_".join(words)):
            yield Tag(each, *BASIC_TAGS[basic], Name((basic,)))
            continue
        found = by_words.get((family, *words)) or by_words.get(words)
        c_name = rules.tags.get(each.name) or found
        if c_name in kinds:
            yield Tag(each, kinds[c_name], Named(c_name), names[c_name])
