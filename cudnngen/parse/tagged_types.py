"""Enums, structs and unions."""

from collections.abc import Sequence
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind

from cudnngen import ir
from cudnngen.parse import clang_types, gcc_differences, libclang
from cudnngen.parse.catalog import Catalog
from cudnngen.parse.items import ItemFields, Unsupported, checked_name, with_next
from cudnngen.parse.record_fields import ValueReader, read_fields
from cudnngen.parse.record_layout import find_rule
from cudnngen.parse.type_names import TAGS, key, tag_of


class TypeFields(ItemFields):
    name: str
    spelling: str | None
    foreign: bool


class Pending(NamedTuple):
    """A type that has its name, and has yet to be read."""

    cursor: Cursor
    name: str
    spelling: str | None
    alias: str | None  # Its tag, if a typedef gives it its name.


class TaggedTypes:
    """Names a record when it is first met, but reads it only when its layout is needed.

    That delay is what lets records point to each other.
    """

    def __init__(self, catalog: Catalog, read_value: ValueReader) -> None:
        self.catalog = catalog
        self.read_value = read_value
        self.types: dict[int, ir.Type] = {}
        self.pending: dict[str, Pending] = {}
        self.realigned: set[str] = set()  # Records that state or hold an alignment.

    def is_named(self, cursor: Cursor, name: str) -> bool:
        typedef = self.catalog.names.typedef_of.get(key(cursor))
        return typedef is not None and typedef.spelling == name

    def type(self, cursor: Cursor, hint: str) -> ir.Type:
        identity = key(cursor)
        if identity not in self.types:
            definition = cursor.get_definition() or cursor.canonical
            is_enum = definition.kind == CursorKind.ENUM_DECL
            has_name = identity in self.catalog.names.typedef_of or tag_of(definition)
            if is_enum and not has_name:
                self.types[identity] = self.nameless_enum(definition)
            else:
                pending = self.name(definition, hint)
                self.pending[pending.name] = pending
                self.types[identity] = ir.Named(pending.name)
                if is_enum or not definition.is_definition():
                    self.complete(pending.name)
        return self.types[identity]

    def name(self, cursor: Cursor, hint: str) -> Pending:
        names, keyword = self.catalog.names, TAGS[libclang.kind_of(cursor)]
        tag, typedef = tag_of(cursor), names.typedef_of.get(key(cursor))
        if typedef is not None:
            is_free = tag and tag.isascii() and tag not in names.taken
            alias = names.claim(tag) if tag and is_free else None
            return Pending(cursor, checked_name(typedef.spelling), None, alias)
        if tag:
            name = names.claim(checked_name(tag), f"{keyword}_{tag}")
            return Pending(cursor, name, f"{keyword} {tag}", None)
        return Pending(cursor, names.claim(hint), "", None)

    def definition(self, type_: ir.Type) -> ir.Declaration | None:
        """The enum or record behind a type's typedefs and arrays, read in full."""
        core = self.catalog.core(type_)
        if not isinstance(core, ir.Named):
            return None
        self.complete(core.name)
        return self.catalog.declarations.get(core.name)

    def complete_all(self) -> None:
        while self.pending:
            self.complete(next(iter(self.pending)))

    def complete(self, name: str) -> None:
        pending = self.pending.pop(name, None)
        if pending is None:
            return
        catalog, cursor = self.catalog, pending.cursor
        foreign = not catalog.files.is_bound(cursor)
        item = self.item(cursor)
        common: TypeFields = {
            "name": name,
            "spelling": pending.spelling,
            "foreign": foreign,
            **item,
        }
        declaration: ir.TypeDeclaration
        if not cursor.is_definition() or cursor.type.get_size() == 0:
            declaration = ir.Opaque(**common)
        elif cursor.kind == CursorKind.ENUM_DECL:
            members = self.enumerators(cursor)
            type_ = self.underlying(cursor, members)
            declaration = ir.Enum(underlying=type_, enumerators=members, **common)
        else:
            declaration = self.record(cursor, common)
        catalog.add(declaration)
        if pending.alias:
            tag = ir.Typedef(
                name=pending.alias,
                type=ir.Named(name),
                spelling=f"{TAGS[libclang.kind_of(cursor)]} {pending.alias}",
                foreign=foreign,
                location=item["location"],
            )
            catalog.add(tag)

    def item(self, cursor: Cursor) -> ItemFields:
        """A comment or a deprecation may be on the type or on its typedef."""
        catalog = self.catalog
        own = catalog.item(cursor)
        typedef = catalog.names.typedef_of.get(key(cursor))
        if typedef is None:
            if not cursor.is_definition():  # The comment is about the handle's typedef.
                own["doc"] = None
            return own
        outer = catalog.item(typedef)
        if outer["deprecated"] is not None:
            own["deprecated"] = outer["deprecated"]
        if outer["doc"] or cursor in libclang.children(typedef):
            own["doc"] = outer["doc"]
        return own

    def enumerators(self, enum: Cursor) -> tuple[ir.Enumerator, ...]:
        cursors = libclang.of_kind(
            libclang.children(enum), CursorKind.ENUM_CONSTANT_DECL
        )
        value_of = clang_types.value_reader(enum)
        members = []
        for cursor, following in with_next(cursors):
            item = self.catalog.describer.item(cursor, following)
            try:
                name, value = checked_name(cursor.spelling), value_of(cursor)
                members.append(ir.Enumerator(name=name, value=value, **item))
            except Unsupported as reason:
                self.catalog.skip(cursor.spelling, reason, cursor)
        return tuple(members)

    def underlying(
        self, enum: Cursor, members: Sequence[ir.Enumerator]
    ) -> ir.Primitive:
        values = [each.value for each in members]
        unsigned = self.catalog.as_gcc and gcc_differences.is_unsigned_enum(enum)
        return clang_types.enum_underlying(enum, values, unsigned=unsigned)

    def nameless_enum(self, enum: Cursor) -> ir.Primitive:
        members = self.enumerators(enum)
        type_ = self.underlying(enum, members)
        for each in members:
            fits = -(1 << 31) <= each.value < 1 << 31
            constant = ir.Constant(
                name=each.name,
                type=ir.INT if fits else type_,
                value=each.value,
                doc=each.doc,
                deprecated=each.deprecated,
                location=each.location,
            )
            self.catalog.add(constant)
        return type_

    def record(self, cursor: Cursor, common: TypeFields) -> ir.Record:
        catalog, name = self.catalog, common["name"]
        read = read_fields(catalog, self.read_value, cursor, name)
        record = ir.Record(
            fields=read.fields,
            size=cursor.type.get_size(),
            align=cursor.type.get_align(),
            union=cursor.kind == CursorKind.UNION_DECL,
            **common,
        )
        for problem in read.problems:
            catalog.skip(name, problem, cursor)
        held = {d.name for f in read.fields if (d := self.definition(f.type))}
        if not read.is_whole or held & catalog.lacking_fields:
            catalog.lacking_fields.add(name)
        rule = None
        if read.slots is not None:
            rule = find_rule(read.slots, record.size, record.align, record.union)
        # Rust refuses to pack a type that states its own alignment.
        if rule is None or (rule.pack and held & self.realigned):
            catalog.unusable_by_value[name] = "it is bound as storage"
            self.realigned.add(name)
            return record.replace(fields=(), stored_fields=read.fields)
        if rule.aligned or held & self.realigned:
            self.realigned.add(name)
        if held & catalog.unusable_by_value.keys():
            catalog.unusable_by_value[name] = "it holds storage"
        return record.replace(pack=rule.pack, aligned=rule.aligned)
