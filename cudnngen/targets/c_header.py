"""The types of an `Api` as a header, for generated C or C++ to compile against.

It needs none of the original files, and holds none of their comments. Names are not
escaped, so a caller that compiles it as C++ must first rename any C++ keywords.
"""

from functools import partial

from cudnngen import ir
from cudnngen.ir.c_syntax import declare
from cudnngen.targets.api_queries import anonymous_record, reachable_fields
from cudnngen.targets.layout import indented
from cudnngen.templating import Templates


def type_definitions(api: ir.Api, *, stored: bool = False) -> str:
    """Includes, every type, and assertions of each layout: valid C11 and C++11.

    An enum becomes a typedef of its integer type, so that it may hold any value. With
    `stored`, storage also has its stored fields, which needs `cudnngen::Bits` of C++.
    """
    templates = Templates(
        "c",
        declare=declare,
        indented=indented,
        definition=api.definition,
        anonymous_record=partial(anonymous_record, api),
        reachable_fields=partial(reachable_fields, api),
        needs_alignment=lambda record: record.aligned or not record.fields,
    )
    written = (type_ for each in api.declarations for type_ in ir.types_in(each))
    nodes = (node for type_ in written for node in ir.walk(type_))
    uses = any(isinstance(n, ir.Primitive) and n.name == "ssize_t" for n in nodes)
    return templates.render("types.h", api=api, stored=stored, uses_ssize_t=uses)
