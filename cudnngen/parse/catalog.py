"""What has been read from a header so far."""

from clang.cindex import Cursor

from cudnngen import ir
from cudnngen.parse.clang_types import parameters_of
from cudnngen.parse.dialects import is_gcc_platform
from cudnngen.parse.files import Files
from cudnngen.parse.items import Describer, ItemFields
from cudnngen.parse.type_names import Names, key


class Catalog:
    def __init__(self, files: Files, names: Names, docs: bool) -> None:
        self.files = files
        self.names = names
        self.as_gcc = is_gcc_platform(files.header.triple)
        self.describer = Describer(files, docs)
        self.declarations: dict[str, ir.Declaration] = {}
        self.skipped: list[ir.Skipped] = []
        self.unusable_by_value: dict[str, str] = {}  # The reason, by the type's name.
        self.lacking_fields: set[str] = set()  # Records, also through those they hold.
        # For each declaration's `key`, the next declaration of the same kind.
        self.following: dict[int, Cursor | None] = {}
        self.cores: dict[str, ir.Type] = {}  # The `core` of each typedef.

    def add(self, declaration: ir.Declaration) -> ir.Named:
        self.declarations[declaration.name] = declaration
        if isinstance(declaration, ir.Typedef):
            self.cores[declaration.name] = self.core(declaration.type)
        return ir.Named(declaration.name)

    def skip(self, name: str, reason: object, cursor: Cursor) -> None:
        self.skipped.append(ir.Skipped(name, str(reason), self.files.place(cursor)[1]))

    def item(self, declaration: Cursor) -> ItemFields:
        """The place, comment and deprecation of a declaration at the top of a file."""
        following = self.following.get(key(declaration))
        return self.describer.item(declaration, following, parameters_of(declaration))

    def core(self, type_: ir.Type) -> ir.Type:
        """What is left of a type once the typedefs and arrays around it are removed."""
        while isinstance(type_, ir.Array):
            type_ = type_.of
        return (
            self.cores.get(type_.name, type_) if isinstance(type_, ir.Named) else type_
        )

    def enumerators(self) -> list[ir.Enumerator]:
        enums = (
            each for each in self.declarations.values() if isinstance(each, ir.Enum)
        )
        return [member for enum in enums for member in enum.enumerators]
