"""Roles: what C cannot say about a function's parameters. See docs/roles.md.

`find_roles` does all the thinking, so that a target only has to `match` on the result.
`model`, `parameters` and `lengths` define that result; the other modules are the rules.
"""

from cudnngen.profiles.roles_section import Encoding
from cudnngen.roles.find import find_roles
from cudnngen.roles.lengths import (
    ROOM,
    Asked,
    DataTypeOf,
    Fixed,
    Length,
    LengthOf,
    Query,
    SumOf,
    ValueOf,
)
from cudnngen.roles.model import (
    Attributes,
    Call,
    Category,
    DataType,
    HandleType,
    Kinds,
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
    Element,
    Foreign,
    Hidden,
    InArray,
    Input,
    InRecord,
    InString,
    Memory,
    Null,
    Object,
    Objects,
    Out,
    OutAddress,
    OutArray,
    OutElement,
    OutForeign,
    Output,
    OutString,
    ReturnedCount,
    Role,
    Scale,
    UserData,
    Value,
)
