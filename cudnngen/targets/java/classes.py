"""Which of a header's types become classes."""

from cudnngen import ir


def is_void_handle(api: ir.Api, declaration: ir.Declaration) -> bool:
    """A typedef of `void *` has no struct to name a class after, so it names one."""
    match declaration:
        case ir.Typedef(type=ir.Pointer(to=target)):
            return ir.with_const(api.resolve(target), False) == ir.VOID
    return False


def is_class(api: ir.Api, declaration: ir.Declaration) -> bool:
    if isinstance(declaration, ir.Typedef):
        return bool(declaration.signature) or is_void_handle(api, declaration)
    return isinstance(declaration, ir.Opaque | ir.Record)
