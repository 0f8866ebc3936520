"""Reads types from the DWARF debug information of an object file."""

import os
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from cudnngen.errors import InputError
from cudnngen.verify.type_shapes import Member, Shape

FLAGS = ("-c", "-gdwarf-4", "-fno-eliminate-unused-debug-types")
BOOLEAN, FLOAT, SIGNED, UNSIGNED = (2,), (4,), (5, 6), (7, 8)  # DW_ATE_* codes.
KEYWORDS = {
    "DW_TAG_structure_type": "struct",
    "DW_TAG_union_type": "union",
    "DW_TAG_enumeration_type": "enum",
}
TYPEDEF, CONST, ARRAY = "DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_array_type"
SUGAR = (
    *(TYPEDEF, CONST),
    *("DW_TAG_volatile_type", "DW_TAG_restrict_type", "DW_TAG_atomic_type"),
)

Entry = Any  # One of pyelftools' DIEs.


class Unsugared(NamedTuple):
    """What a chain of typedefs and qualifiers ends in. `void` has no entry."""

    entry: Entry | None
    alias: str = ""  # The innermost typedef.
    const: bool = False


class DebugInfo:
    def __init__(self, path: Path) -> None:
        try:
            self.elf: Any = ELFFile(BytesIO(path.read_bytes()))
        except ELFError as error:
            message = "verify runs only where the C compiler writes ELF, as on Linux"
            raise InputError(message) from error
        dwarf = self.elf.get_dwarf_info()
        self.top: list[Entry] = []
        self.files: list[str] = []
        for unit in dwarf.iter_CUs():
            self.top = list(unit.get_top_DIE().iter_children())
            lines: Any = dwarf.line_program_for_CU(unit)
            folders = [b"", *lines["include_directory"]]
            self.files = [
                os.fsdecode(os.path.join(folders[each.dir_index], each.name))
                for each in lines["file_entry"]
            ]
        self.variables = {name(e): e for e in self.top if e.tag == "DW_TAG_variable"}
        self.void = Shape("void")
        self.shapes: dict[int, Shape] = {}
        self.chains: dict[Entry, Unsugared] = {}

    def shape_of(self, variable: str) -> Shape:
        return self.shape(type_of(self.variables[variable]))

    def target_of(self, variable: str) -> Shape:
        """What a pointer variable points to."""
        return self.shape_of(variable).parts[0]

    def symbol_in(self, variable: str) -> str | None:
        """The external symbol whose address a variable holds."""
        symbols = self.elf.get_section_by_name(".symtab")
        relocations = self.elf.get_section_by_name(f".rela.data.{variable}")
        if relocations is None:
            return None
        symbol = symbols.get_symbol(relocations.get_relocation(0)["r_info_sym"])
        return None if symbol["st_info"]["bind"] == "STB_LOCAL" else str(symbol.name)

    def declared(self) -> Iterator[tuple[str, str, Entry]]:
        """The file and the name of each typedef, struct, union and enum."""
        for entry in self.top:
            number = attribute(entry, "decl_file")
            if number and (entry.tag == TYPEDEF or entry.tag in KEYWORDS):
                yield self.files[number - 1], name(entry), entry

    def unsugared(self, entry: Entry | None) -> Unsugared:
        """Each link is followed once, however many typedefs lead through it."""
        links = []
        while entry is not None and entry.tag in SUGAR and entry not in self.chains:
            links.append(entry)
            entry = type_of(entry)
        found = self.chains.get(entry, Unsugared(entry))
        for link in reversed(links):
            alias, const = found.alias or name(link), found.const or link.tag == CONST
            found = self.chains[link] = Unsugared(found.entry, alias, const)
        return found

    def shape(self, entry: Entry | None) -> Shape:
        entry, alias, _ = self.unsugared(entry)
        if entry is None:
            return self.void
        if entry.offset not in self.shapes:
            # Stored before it is filled in, since a record may point to itself.
            shape = Shape("other", attribute(entry, "byte_size") or 0)
            self.shapes[entry.offset] = shape
            self.fill(shape, entry)
        shape = self.shapes[entry.offset]
        if entry.tag in KEYWORDS and not shape.spelling:
            shape.spelling = alias
        return shape

    def member(self, entry: Entry) -> Member:
        offset = attribute(entry, "data_member_location") or 0
        member = Member(name(entry) or None, offset, self.shape(type_of(entry)))
        if not (width := attribute(entry, "bit_size")):
            return member
        start = attribute(entry, "data_bit_offset")
        if start is None:  # The older form counts down from the top of a unit.
            top = 8 * (offset + attribute(entry, "byte_size"))
            start = top - attribute(entry, "bit_offset") - width
        return member._replace(offset=start // 8, bits=(start % 8, width))

    def fill(self, shape: Shape, entry: Entry) -> None:
        inner, children = type_of(entry), list(entry.iter_children())
        keyword, encoding = KEYWORDS.get(entry.tag), attribute(entry, "encoding")
        if name(entry):
            shape.spelling = f"{keyword or ''} {name(entry)}".strip()
        if keyword == "enum":
            shape.kind = "integer"
            shape.enumerators = [name(each) for each in children]
            values = [attribute(each, "const_value") for each in children]
            # If every value is the same signed or unsigned, either will do.
            if encoding in SIGNED or any(v >> 8 * shape.size - 1 for v in values):
                shape.signed = encoding in SIGNED
        elif keyword:
            shape.kind = "record"
            members = (each for each in children if each.tag == "DW_TAG_member")
            shape.members = list(map(self.member, members))
        elif entry.tag == "DW_TAG_pointer_type":
            target, _, const = self.unsugared(inner)
            shape.kind, shape.parts = "pointer", [self.shape(inner)]
            # GCC does not always record that an array is `const`.
            if const or target is None or target.tag != ARRAY:
                shape.const = const
        elif attribute(entry, "GNU_vector"):
            shape.size = length_of(children[0]) * self.shape(inner).size
        elif entry.tag == ARRAY:
            element = self.shape(inner)
            for length in map(length_of, reversed(children)):
                size = length * element.size
                element = Shape("array", size, length=length, parts=[element])
            vars(shape).update(vars(element))
        elif entry.tag == "DW_TAG_subroutine_type":
            given = [each for each in children if each.tag == "DW_TAG_formal_parameter"]
            shape.kind = "function"
            shape.parts = [self.shape(type_of(each)) for each in (entry, *given)]
            if attribute(entry, "prototyped") and given != children:
                shape.parts.append(Shape("other", spelling="..."))
        elif encoding in SIGNED + UNSIGNED and shape.size <= 8:
            shape.kind, shape.signed = "integer", encoding in SIGNED
        elif encoding in BOOLEAN:
            shape.kind = "bool"
        elif encoding in FLOAT and shape.size in (4, 8):
            shape.kind = "float"


def length_of(dimension: Entry) -> int:
    last = attribute(dimension, "upper_bound")
    return last + 1 if isinstance(last, int) else attribute(dimension, "count") or 0


def attribute(entry: Entry, key: str) -> Any:
    found = entry.attributes.get(f"DW_AT_{key}")
    return found and found.value


def name(entry: Entry) -> str:
    return os.fsdecode(attribute(entry, "name") or b"")


def type_of(entry: Entry) -> Entry | None:
    has_type = "DW_AT_type" in entry.attributes
    return entry.get_DIE_from_attribute("DW_AT_type") if has_type else None
