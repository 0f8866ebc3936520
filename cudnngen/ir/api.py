"""A whole API, and the questions that every later stage asks of it."""

from __future__ import annotations

import heapq
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar

from cudnngen.ir.c_types import (
    Array,
    Named,
    Parameter,
    Platform,
    Pointer,
    Primitive,
    Type,
    walk,
    with_const,
)
from cudnngen.ir.declarations import (
    Alias,
    Constant,
    Declaration,
    Enum,
    Enumerator,
    Field,
    Function,
    Initializer,
    Macro,
    MemberPath,
    Opaque,
    Record,
    Skipped,
    TypeDeclaration,
    Typedef,
    Variable,
)

Kind = TypeVar("Kind", bound=Declaration)
VERSIONED_FILE = r"lib(.+?)\.so\.(\d{1,9}(?:\.\d{1,9})*)"


@dataclass(frozen=True, kw_only=True)
class Api:
    name: str
    library: str  # "foo" for libfoo.so, or a name with a version: "libfoo.so.1".
    profile: str | None = None
    language: Literal["c", "c++"] = "c"  # For C++, a shim exports the functions.
    version: tuple[int, ...] = ()  # Major, minor and patch, if the profile finds them.
    platform: Platform = field(default_factory=Platform)
    files: tuple[str, ...] = ()  # The bound files, each after those that it includes.
    # Enums and typedefs precede their uses, and so do records used by value. Pointers
    # and typedefs may refer to a record or an opaque struct that comes later.
    declarations: tuple[Declaration, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    # What the user left out with --skip. Snapshots and hashes do not record it.
    excluded: frozenset[str] = field(default=frozenset(), compare=False)
    # Where `files` were read from, for C. Snapshots and hashes do not record it either.
    paths: tuple[Path, ...] = field(default=(), compare=False)

    @property
    def library_stem(self) -> str:
        file = re.fullmatch(VERSIONED_FILE, self.library)
        return file[1] if file else self.library

    @property
    def so_version(self) -> str | None:
        """The 9 of libfoo.so.9: as the library is named, or else its major version."""
        if file := re.fullmatch(VERSIONED_FILE, self.library):
            return file[2]
        return str(self.version[0]) if self.version and self.language == "c" else None

    @cached_property
    def by_name(self) -> Mapping[str, Declaration]:
        return {declaration.name: declaration for declaration in self.declarations}

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.declarations if isinstance(each, kind)]

    @cached_property
    def types(self) -> list[TypeDeclaration]:
        return [each for each in self.declarations if isinstance(each, TypeDeclaration)]

    @cached_property
    def enums(self) -> list[Enum]:
        return self.all(Enum)

    @cached_property
    def enumerators(self) -> list[Enumerator]:
        return [member for enum in self.enums for member in enum.enumerators]

    @cached_property
    def opaques(self) -> list[Opaque]:
        return self.all(Opaque)

    @cached_property
    def records(self) -> list[Record]:
        return self.all(Record)

    @cached_property
    def typedefs(self) -> list[Typedef]:
        return self.all(Typedef)

    @cached_property
    def constants(self) -> list[Constant]:
        return self.all(Constant)

    @cached_property
    def initializers(self) -> list[Initializer]:
        return self.all(Initializer)

    @cached_property
    def variables(self) -> list[Variable]:
        return self.all(Variable)

    @cached_property
    def macros(self) -> list[Macro]:
        return self.all(Macro)

    @cached_property
    def functions(self) -> list[Function]:
        return self.all(Function)

    @cached_property
    def aliases(self) -> list[Alias]:
        return self.all(Alias)

    @cached_property
    def parameter_lists(self) -> Mapping[str, tuple[Parameter, ...]]:
        """By the name of their function or callback type."""
        callbacks = {
            e.name: e.signature.parameters for e in self.typedefs if e.signature
        }
        return callbacks | {each.name: each.parameters for each in self.functions}

    @cached_property
    def names(self) -> frozenset[str]:
        """Every name at the top of the bindings."""
        return frozenset([*self.by_name, *(each.name for each in self.enumerators)])

    @cached_property
    def resolved_typedefs(self) -> Mapping[str, Type]:
        """What each typedef comes down to. Each is declared before it is used."""
        resolved: dict[str, Type] = {}
        for typedef in self.typedefs:
            resolved[typedef.name] = substituted(typedef.type, resolved)
        return resolved

    def resolve(self, type_: Type) -> Type:
        """Follow typedefs at the top of a type, keeping `const`."""
        return substituted(type_, self.resolved_typedefs)

    def definition(self, type_: Type) -> Declaration | None:
        """The enum, opaque struct or record that a type comes down to, if any."""
        if isinstance(type_, Named):
            type_ = self.resolved_typedefs.get(type_.name, type_)
        return self.by_name[type_.name] if isinstance(type_, Named) else None

    def is_handle(self, declaration: Declaration) -> bool:
        """Whether it defines a pointer to an opaque struct or to `void`."""
        match declaration:
            case Typedef(type=Pointer(to=target)):
                match self.resolve(target):
                    case Primitive(name="void"):
                        return True
                return isinstance(self.definition(target), Opaque)
        return False

    def place_of(self, record: Record, path: MemberPath) -> tuple[Type, int]:
        """The type and the offset of what a path leads to. Raises `LookupError`."""
        type_: Type = Named(record.name)
        offset = 0
        for step in path:
            match self.definition(type_) or self.resolve(type_), step:
                case Record(all_fields=fields), str():
                    member = {each.name: each for each in fields}[step]
                    type_, offset = member.type, offset + member.offset
                case Array(of=element, length=length), int() if 0 <= step < length:
                    type_, offset = element, offset + step * self.size_of(element)
                case _:
                    raise LookupError(step)
        return type_, offset

    def fields_along(self, record: Record, path: MemberPath) -> Iterator[Field | int]:
        """The steps of a path, with each name replaced by its field."""
        for depth, step in enumerate(path):
            holder = self.definition(self.place_of(record, path[:depth])[0])
            fields = holder.all_fields if isinstance(holder, Record) else ()
            yield step if isinstance(step, int) else {f.name: f for f in fields}[step]

    def record_of(self, initializer: Initializer) -> Record:
        record = self.definition(initializer.type)
        assert isinstance(record, Record)
        return record

    def size_of(self, type_: Type) -> int:
        """In bytes, on `platform`, of a type that can be held by value."""
        match self.definition(type_) or self.resolve(type_):
            case Record(size=size):
                return size
            case Enum(underlying=number) | (Primitive() as number):
                return self.platform.size_of(number)
            case Array(of=element, length=length):
                return length * self.size_of(element)
        return self.platform.pointer_size

    def held_by_value(self, type_: Type) -> Iterator[Type]:
        """The resolved type, and the elements and fields that it holds at any depth."""
        resolved = self.resolve(type_)
        yield resolved
        if isinstance(resolved, Array):
            yield from self.held_by_value(resolved.of)
        elif isinstance(record := self.definition(resolved), Record):
            for member in record.fields:
                yield from self.held_by_value(member.type)

    def without(self, reasons: Mapping[str, str]) -> Api:
        """Skip the named declarations, each for its reason, and all that need them."""
        if not reasons:
            return self
        gone = with_dependents(self.declarations, reasons)
        skipped = [
            Skipped(each.name, gone[each.name], each.location)
            for each in self.declarations
            if each.name in gone
        ]
        kept = tuple(
            self.storing_bytes_for(gone, each) if isinstance(each, Record) else each
            for each in self.declarations
            if each.name not in gone
        )
        api = replace(self, declarations=kept, skipped=(*self.skipped, *skipped))
        lost = (each for each in api.initializers if not api.has_places_for(each))
        reason = "it sets a field whose type is skipped"
        return api.without({each.name: reason for each in lost})

    def storing_bytes_for(self, gone: Collection[str], record: Record) -> Record:
        """Storage outlives the types of its stored fields, which then become bytes."""

        def kept(member: Field) -> Field:
            if not any(name in gone for name in names_in(member.type)):
                return member
            if not member.bits:
                return member.as_bytes(self.size_of(member.type))
            if isinstance(enum := self.definition(member.type), Enum):
                return member.replace(type=enum.underlying)
            return member.replace(type=self.resolve(member.type))

        return record.replace(stored_fields=tuple(map(kept, record.stored_fields)))

    def has_places_for(self, initializer: Initializer) -> bool:
        record = self.record_of(initializer)
        return all(self.is_scalar_at(record, each.path) for each in initializer.values)

    def is_scalar_at(self, record: Record, path: MemberPath) -> bool:
        """Whether a path leads to a number, an enum or a pointer."""
        try:
            type_, _ = self.place_of(record, path)
        except LookupError:
            return False
        is_whole = isinstance(
            self.definition(type_) or self.resolve(type_), Record | Array
        )
        steps = self.fields_along(record, path)
        return not (is_whole or any(isinstance(s, Field) and s.opaque for s in steps))

    def excluding(self, names: Collection[str]) -> Api:
        """Leave out names that the user chose. What needs them is still reported."""
        api = self.without(dict.fromkeys(names, ""))
        skipped = tuple(each for each in api.skipped if each.name not in names)
        return replace(api, skipped=skipped, excluded=self.excluded.union(names))

    def without_docs(self) -> Api:
        return replace(self, declarations=tuple(map(undocumented, self.declarations)))


def substituted(type_: Type, typedefs: Mapping[str, Type]) -> Type:
    if isinstance(type_, Named) and (meant := typedefs.get(type_.name)):
        return with_const(meant, True) if type_.const else meant
    return type_


def with_dependents(
    declarations: Sequence[Declaration], reasons: Mapping[str, str]
) -> dict[str, str]:
    """The reasons to skip declarations, with one added for each that needs those."""
    users = defaultdict(list)
    for index, declaration in enumerate(declarations):
        for name in needs(declaration):
            users[name].append(index)
    gone = dict(reasons)
    # Earliest first, so that a reason names the first need that is gone by then.
    waiting = sorted(index for name in gone for index in users[name])
    while waiting:
        user = declarations[heapq.heappop(waiting)]
        if user.name not in gone:
            need = next(name for name in needs(user) if name in gone)
            gone[user.name] = f"it needs {need}, which is skipped"
            for index in users[user.name]:
                heapq.heappush(waiting, index)
    return gone


def types_in(declaration: Declaration) -> list[Type]:
    """The types that a declaration writes."""
    match declaration:
        case Record(all_fields=fields):
            return [member.type for member in fields]
        case Typedef() | Constant() | Initializer() | Variable():
            return [declaration.type]
        case Function() | Macro():
            return [declaration.returns, *(p.type for p in declaration.parameters)]
    return []


def needs(declaration: Declaration) -> Iterator[str]:
    """The names of the declarations that this one cannot do without."""
    if isinstance(declaration, Alias):
        yield declaration.function
    if not (isinstance(declaration, Record) and declaration.stored_fields):
        for type_ in types_in(declaration):
            yield from names_in(type_)


def names_in(type_: Type) -> Iterator[str]:
    return (node.name for node in walk(type_) if isinstance(node, Named))


def undocumented(declaration: Declaration) -> Declaration:
    match declaration:
        case Enum(enumerators=enumerators):
            members = tuple(each.replace(doc=None) for each in enumerators)
            return declaration.replace(doc=None, enumerators=members)
        case Record(fields=fields):
            fields = tuple(each.replace(doc=None) for each in fields)
            stored = tuple(each.replace(doc=None) for each in declaration.stored_fields)
            return declaration.replace(doc=None, fields=fields, stored_fields=stored)
    return declaration.replace(doc=None)
