"""The intermediate representation: the only thing that the stages share."""

from cudnngen.ir.api import Api, needs, types_in, undocumented
from cudnngen.ir.c_types import (
    INT,
    PRIMITIVE_NAMES,
    VOID,
    Array,
    FunctionType,
    Named,
    Parameter,
    Platform,
    Pointer,
    Primitive,
    PrimitiveName,
    Type,
    walk,
    with_const,
)
from cudnngen.ir.declarations import (
    Alias,
    Bits,
    Constant,
    Declaration,
    Default,
    Enum,
    Enumerator,
    Field,
    Function,
    Initializer,
    Item,
    Location,
    Macro,
    MemberPath,
    Opaque,
    Record,
    Skipped,
    TypeDeclaration,
    Typedef,
    TypeItem,
    Variable,
)
from cudnngen.ir.docs import Direction, Doc, Paragraph, ParameterDoc, ReturnDoc
from cudnngen.ir.expressions import (
    Argument,
    Binary,
    Cast,
    Conditional,
    Expression,
    Number,
    Unary,
)
