"""Adds to the API of the lowered C header what only the C++ could say."""

from dataclasses import replace
from typing import TypeVar

from cudnngen import ir
from cudnngen.parse.cpp.shim_parts import Lowered
from cudnngen.parse.header import Header
from cudnngen.profiles import matches

Item = TypeVar("Item", bound=ir.Item)


def annotated(parsed: ir.Api, lowered: Lowered, header: Header) -> ir.Api:
    """That is comments, places, default values, and the reports of what is left out."""
    originals = {each.name: each for each in lowered.declarations}
    skip = (*header.skip, *header.profile.skip)
    reports = [each for each in lowered.skipped if not matches(each.name, skip)]
    api = replace(
        parsed,
        language="c++",
        version=lowered.version,
        files=lowered.files,
        declarations=tuple(merged(d, originals[d.name]) for d in parsed.declarations),
        skipped=(*reports, *parsed.skipped),
        excluded=parsed.excluded
        | {each.name for each in lowered.skipped if each not in reports},
    )
    return api.without(
        {
            each.name: "C lays it out differently"
            for each in parsed.records
            if each.fields and layout(each) != layout(originals[each.name])
        }
    )


def layout(record: ir.Declaration) -> object:
    assert isinstance(record, ir.Record)
    return record.size, record.align, [(f.name, f.offset) for f in record.fields]


def merged(parsed: ir.Declaration, original: ir.Declaration) -> ir.Declaration:
    match parsed, original:
        case ir.Enum(), ir.Enum():
            members = zip(parsed.enumerators, original.enumerators, strict=True)
            enumerators = tuple(described(*pair) for pair in members)
            parsed = parsed.replace(enumerators=enumerators)
        case ir.Record(), ir.Record() if parsed.fields:
            pairs = zip(parsed.fields, original.fields, strict=True)
            fields = tuple(described(*pair) for pair in pairs)
            parsed = parsed.replace(fields=fields, defaults=original.defaults)
    if isinstance(parsed, ir.TypeItem) and isinstance(original, ir.TypeItem):
        parsed = parsed.replace(foreign=original.foreign)
    return described(parsed, original)


def described(item: Item, like: ir.Item) -> Item:
    return item.replace(
        doc=like.doc, deprecated=like.deprecated, location=like.location
    )
