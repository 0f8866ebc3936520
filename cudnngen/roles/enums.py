"""What the enums stand for: statuses, data types and the tags of attributes."""

from collections.abc import Iterator

from cudnngen import ir
from cudnngen.errors import InputError
from cudnngen.profiles.roles_section import AttributeRules, BasicTag, DataTypeRule
from cudnngen.roles import model
from cudnngen.roles.attribute_facts import AttributeFacts
from cudnngen.roles.library_facts import Library
from cudnngen.roles.names import Name
from cudnngen.roles.signature import TEXT

BUFFER: list[ir.Type] = [ir.Pointer(ir.Primitive("char")), ir.Primitive("size_t")]
# The attribute types that a value cannot select by itself, by their methods' suffixes.
BASIC_TAGS: dict[BasicTag, tuple[model.TagKind, ir.Type]] = {
    "bool": ("number", ir.Primitive("bool")),
    "i32": ("number", ir.Primitive("int32_t")),
    "i64": ("number", ir.Primitive("int64_t")),
    "f32": ("number", ir.Primitive("float")),
    "f64": ("number", ir.Primitive("double")),
    "string": ("text", ir.Primitive("char")),
    "pointer": ("pointer", ir.Pointer(ir.VOID)),
}


def own_words(member: ir.Enumerator, library: Library) -> tuple[str, ...]:
    """An enumerator's words after those that all share, such as LIB_STATUS."""
    whole = tuple(member.name.lower().split("_"))
    if len(whole) == 1 and library.profile.format > 1:  # As in `libErrorNotReady`.
        whole = library.namer.split(member.name).words
    words = whole[library.conventions.enumerator_prefix :]
    return tuple(words) or (member.name.lower(),)


def find_statuses(library: Library) -> model.Statuses | None:
    rules = library.section.statuses
    returned = ir.Named(library.profile.status_type or "")
    enum = returned.name in library.api.by_name and library.api.definition(returned)
    if not isinstance(enum, ir.Enum):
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
            categories.append(model.Category(name, each.value, last))
    return model.Statuses(
        enum.name,
        returned,
        success,
        tuple(sorted(categories, key=lambda each: each.name)),
        describe=declared_as(rules.describe, TEXT, [ir.Named(enum.name)], library),
        last_error=declared_as(rules.last_error, None, BUFFER, library),
    )


def declared_as(
    name: str | None, returns: ir.Type | None, takes: list[ir.Type], library: Library
) -> ir.Function | None:
    """A function, if it has the types that generated code calls it with."""
    found, api = library.functions.get(name or ""), library.api
    if found is None or library.profile.format == 1:  # That format did not check.
        return found
    taken = [ir.with_const(api.resolve(each.type), False) for each in found.parameters]
    fits = returns is None or api.resolve(found.returns) == returns
    return found if fits and taken == takes else None


def find_data_types(library: Library) -> Iterator[model.DataType]:
    """The layers look a type up by its value, whichever enum that is of."""
    seen: dict[int, DataTypeRule] = {}
    for each in library.api.enumerators:
        if rule := library.section.data_types.get(each.name):
            if seen.setdefault(each.value, rule) != rule:
                problem = f"roles.data_types: {each.name} has another type's value"
                raise InputError(f"{library.profile.path}: {problem}")
            yield model.DataType(each, rule.bits, rule.encoding)


def find_attributes(library: Library) -> model.Attributes | None:
    rules, api = library.section.attributes, library.api
    if rules is None:
        return None
    setter, getter = map(library.functions.get, (rules.setter, rules.getter))
    if setter is None or getter is None or len(getter.parameters) != 6:
        return None
    match [each.type for each in setter.parameters]:
        case [
            ir.Named(name=handle),
            ir.Named() as name,
            ir.Named(name=tag),
            _,
            ir.Pointer(),
        ]:
            names, enum = api.definition(name), api.by_name[tag]
        case _:
            return None
    owned = library.handles.get(handle)
    if not (owned and owned.create and isinstance(enum, ir.Enum)):
        return None
    tags = tuple(find_tags(enum, rules, library))
    listed = names.enumerators if isinstance(names, ir.Enum) else ()
    stated = AttributeFacts(rules, library.profile.graph_schema)
    return model.Attributes(
        *(handle, setter, getter, name.name, tag, tags),
        widest=max((api.size_of(each.type) for each in tags), default=1),
        kinds=find_kinds(library.handles[handle], listed, stated, library),
        uncounted=tuple(stated.uncounted(listed)),
    )


def find_kinds(
    handle: model.HandleType,
    names: tuple[ir.Enumerator, ...],
    stated: AttributeFacts,
    library: Library,
) -> model.Kinds | None:
    """An enum that the creating function takes says what kind of descriptor it is."""
    taken = handle.create.parameters if handle.create else ()
    given = [each for each in taken if library.is_plain(each.type)]
    kinds = library.api.definition(given[0].type) if len(given) == 1 else None
    if not isinstance(kinds, ir.Enum):
        return None
    holdings = tuple(stated.holdings(names, kinds.enumerators))
    needed = tuple(stated.required(names, kinds.enumerators))
    if not holdings and not needed:
        return None
    return model.Kinds(given[0].name, kinds.name, holdings, needed)


def find_tags(
    enum: ir.Enum, rules: AttributeRules, library: Library
) -> Iterator[model.Tag]:
    """A tag is named after its type, with or without that type's first word."""
    kinds: dict[str, model.TagKind] = dict.fromkeys(library.handles, "object")
    for type_ in library.api.types:
        if isinstance(type_, ir.Enum | ir.Record):
            kinds[type_.name] = "enum" if isinstance(type_, ir.Enum) else "record"
    names = {c_name: library.namer.short(c_name) for c_name in kinds}
    by_words = {name.words: c_name for c_name, name in names.items()}
    # The tags' own family comes first: a backend's NORM_MODE is its `BackendNormMode`.
    family = names[enum.name].words[0]
    for each in enum.enumerators:
        words = own_words(each, library)
        if basic := library.conventions.basic_tags.get("_".join(words)):
            yield model.Tag(each, *BASIC_TAGS[basic], Name((basic,)))
            continue
        found = by_words.get((family, *words)) or by_words.get(words)
        c_name = rules.tags.get(each.name) or found
        if c_name in kinds:
            yield model.Tag(each, kinds[c_name], ir.Named(c_name), names[c_name])
