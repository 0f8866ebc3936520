"""Types of the IR, written as C."""

from collections.abc import Callable
from typing import assert_never

from cudnngen.ir.api import Api
from cudnngen.ir.c_types import Array, FunctionType, Named, Pointer, Primitive, Type
from cudnngen.ir.declarations import MemberPath, Record, TypeItem


def declare(type_: Type, name: str = "", spell: Callable[[str], str] = str) -> str:
    """A declaration of `name` such as `const int (*name)[4]`; without one, the type."""
    const = "const " if type_.const else ""
    match type_:
        case Primitive():
            return f"{const}{type_.name} {name}".rstrip()
        case Named():
            return f"{const}{spell(type_.name)} {name}".rstrip()
        case Pointer(to=Array() | FunctionType() as target):
            return declare(target, f"(*{const}{name})", spell)
        case Pointer(to=target):
            return declare(target, f"*{const}{name}", spell)
        case Array(of=element, length=length):
            return declare(element, f"{name}[{length}]", spell)
        case FunctionType(returns=returns, parameters=parameters):
            listed = ", ".join(declare(p.type, p.name, spell) for p in parameters)
            return declare(returns, f"{name}({listed or 'void'})", spell)
    assert_never(type_)


def original_spelling(api: Api, name: str) -> str:
    """How to write a named type beside the original header; "" if C has no way."""
    declaration = api.by_name[name]
    assert isinstance(declaration, TypeItem)
    return name if declaration.spelling is None else declaration.spelling


def member_access(api: Api, record: Record, path: MemberPath) -> str:
    """What follows a record's variable in C to reach a member: `.shape.extent[1]`."""
    return "".join(
        (
            f"[{step}]"
            if isinstance(step, int)
            else "" if step.anonymous else f".{step.name}"
        )
        for step in api.fields_along(record, path)
    )
