"""One name for each type, in the single namespace that the IR has."""

from clang.cindex import Cursor, CursorKind, TypeKind

from cudnngen.parse import libclang

TAGS = {
    CursorKind.STRUCT_DECL.value: "struct",
    CursorKind.UNION_DECL.value: "union",
    CursorKind.ENUM_DECL.value: "enum",
}


def key(declaration: Cursor) -> int:
    """The same for every declaration of one thing: the address of the first."""
    address: int = declaration.canonical.data[0]
    return address


def tag_of(declaration: Cursor) -> str | None:
    # For a type without a tag, libclang spells the typedef's name or a description.
    keyword = TAGS[libclang.kind_of(declaration)]
    tag: str = declaration.spelling
    tagged = tag.isidentifier() and declaration.type.spelling == f"{keyword} {tag}"
    return tag if tagged else None


class Names:
    """C has one namespace for tags and one for other names. Targets have only one."""

    def __init__(self, top: list[Cursor]) -> None:
        self.taken: set[str] = set()
        # A type that is defined within a typedef goes by that typedef's name.
        self.typedef_of: dict[int, Cursor] = {}
        for cursor in top:
            kind = libclang.kind_of(cursor)
            if kind == CursorKind.TYPEDEF_DECL.value:
                target = cursor.underlying_typedef_type.get_declaration()
                if self.repeats_alias(cursor, target):
                    continue
                self.add_typedef(cursor, target)
            if kind == CursorKind.ENUM_DECL.value:
                self.taken.update(each.spelling for each in libclang.children(cursor))
            elif kind not in TAGS:
                self.taken.add(cursor.spelling)

    def repeats_alias(self, typedef: Cursor, target: Cursor) -> bool:
        """Whether it is `typedef enum tag tag` for an enum that already has a name.

        Only some releases of CUDA have these, and they must not rename the enum.
        """
        if libclang.kind_of(target) != CursorKind.ENUM_DECL.value:
            return False
        first = self.typedef_of.get(key(target))
        is_tag = typedef.spelling == target.spelling
        return is_tag and first is not None and first.spelling != typedef.spelling

    def add_typedef(self, typedef: Cursor, target: Cursor) -> None:
        written = typedef.underlying_typedef_type
        if libclang.kind_of(written) != TypeKind.ELABORATED.value:
            return
        if libclang.kind_of(target) not in TAGS or written.is_const_qualified():
            return
        defines_it = target.is_definition() and target in libclang.children(typedef)
        same_alignment = typedef.type.get_align() == written.get_align()
        if typedef.spelling == target.spelling and same_alignment:
            self.typedef_of[key(target)] = typedef
        elif defines_it and same_alignment:
            self.typedef_of.setdefault(key(target), typedef)

    def claim(self, wanted: str, fallback: str | None = None) -> str:
        name = fallback if fallback and wanted in self.taken else wanted
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        return name
