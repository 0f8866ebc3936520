"""Roles: what C cannot say about a function's parameters. See docs/roles.md.

`find_roles` does all the thinking, so that a target only has to `match` on the result.
`model`, `parameters` and `lengths` define that result; the other modules are the rules.
"""

from cudnngen.profiles.roles_section import Encoding
from cudnngen.roles.find import find_roles
from cudnngen.roles.lengths import (
    ROOM,
    Asked,
    AskedOfLibrary,
    BytesIn,
    DataTypeOf,
    Fixed,
    Length,
    LengthOf,
    Query,
    Span,
    SumOf,
    ValueOf,
)
from cudnngen.roles.model import (
    Attributes,
    Buffer,
    Call,
    Category,
    Copy,
    DataType,
    HandleType,
    Kinds,
    PointerMode,
    RawOnly,
    Roles,
    Statuses,
    Tag,
)
from cudnngen.roles.names import Name
from cudnngen.roles.parameters import (
    Argument,
    Borrowed,
    Callback,
    Count,
    Created,
    CreatedBuffer,
    Element,
    Foreign,
    Hidden,
    InArray,
    InBytes,
    InNumber,
    Input,
    InRecord,
    InString,
    InStrings,
    KernelArguments,
    Memory,
    Null,
    Object,
    Objects,
    Out,
    OutAddress,
    OutArray,
    OutBytes,
    OutElement,
    OutForeign,
    Output,
    OutString,
    OutText,
    ReturnedCount,
    Role,
    Scale,
    UserData,
    Value,
)
