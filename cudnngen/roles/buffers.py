"""The functions behind a class that owns device memory."""

from cudnngen import ir
from cudnngen.profiles.roles_section import CopyRule
from cudnngen.roles.library_facts import Library
from cudnngen.roles.model import Buffer, Copy
from cudnngen.roles.signature import is_void

SIZE = ir.Primitive("size_t")


def find_buffer(library: Library) -> Buffer | None:
    """None unless each function has the types that generated code calls it with."""
    rules = library.section.buffer
    if rules is None:
        return None
    match types_of(rules.allocate, library), types_of(rules.free, library):
        case [ir.Pointer(to=made), size], [freed] if made == freed and size == SIZE:
            if not is_address(freed, library):
                return None
        case _:
            return None
    upload, download = (copy_of(e, library) for e in (rules.upload, rules.download))
    if (rules.upload and not upload) or (rules.download and not download):
        return None
    functions = library.functions
    return Buffer(functions[rules.allocate], functions[rules.free], upload, download)


def copy_of(rule: CopyRule | None, library: Library) -> Copy | None:
    if rule is None:
        return None
    kind = library.enumerators.get(rule.kind or "")
    match types_of(rule.function, library):
        case [to, source, size, *kinds] if size == SIZE:
            are_addresses = is_address(to, library) and is_address(source, library)
            if are_addresses and len(kinds) == bool(kind):
                return Copy(library.functions[rule.function], kind)
    return None


def types_of(name: str, library: Library) -> list[ir.Type]:
    """What a function takes, if it is bound and returns a status."""
    function = library.functions.get(name)
    if not function or function.returns != ir.Named(library.profile.status_type or ""):
        return []
    return [ir.with_const(each.type, False) for each in function.parameters]


def is_address(type_: ir.Type, library: Library) -> bool:
    is_pointer = isinstance(type_, ir.Pointer) and is_void(type_.to)
    return is_pointer or bool(library.is_address(type_))
