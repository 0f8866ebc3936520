"""How far apart two types are, and what it does to put one in the other's place."""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Literal, TypeAlias

from cudnngen import ir
from cudnngen.diff import effects
from cudnngen.diff.changes import Detail, became
from cudnngen.diff.type_pairing import Pairing, TypePair, holds_unnamed
from cudnngen.ir.c_syntax import declare

Flow: TypeAlias = Literal["in", "out", "both"]  # Seen from the library.

SAME_ON_EVERY_PLATFORM = {
    "int8_t": "signed char",
    "uint8_t": "unsigned char",
    "int16_t": "short",
    "uint16_t": "unsigned short",
    "int32_t": "int",
    "uint32_t": "unsigned int",
}
# A message spells out no more typedefs than this, however long their chain.
MOST_EXPANDED = 64


class Gap(IntEnum):
    """How far apart two types are, the nearest first."""

    NONE = auto()
    CONST = auto()
    NUMBER = auto()  # Two integer or enum types of one size.
    TARGET = auto()  # Pointers to two such types, or one of two pointers is to `void`.
    MEANING = auto()


EFFECTS = {
    Gap.CONST: effects.STRICT_SOURCE,
    Gap.NUMBER: effects.STRICT_SOURCE,
    Gap.TARGET: effects.SOURCE,
    Gap.MEANING: effects.EVERYTHING,
}


class Types(Pairing):
    def __init__(self, old: ir.Api, new: ir.Api) -> None:
        super().__init__(old, new)
        self.gaps: dict[TypePair, Gap] = {}

    def details(
        self, what: str, old: ir.Type, new: ir.Type, flow: Flow = "both"
    ) -> Iterator[Detail]:
        is_copied = flow != "both"  # A copy's own `const` does not matter.
        gap = self.unqualified_gap(old, new) if is_copied else self.gap(old, new)
        if gap is Gap.NONE:
            return
        effect = effects.HARMLESS if self.only_relaxes(old, new, flow) else EFFECTS[gap]
        if is_copied:
            old, new = ir.with_const(old, False), ir.with_const(new, False)
        before, after = written(self.old, old), written(self.new, new)
        if before == after:
            before, after = meaning(self.old, old), meaning(self.new, new)
        yield became(what, before, after, effect)

    def only_relaxes(self, old: ir.Type, new: ir.Type, flow: Flow) -> bool:
        """Whether it now takes a pointer to `const`, or no longer returns one."""
        match self.old.resolve(old), self.new.resolve(new):
            case ir.Pointer(to=before), ir.Pointer(to=after) if flow != "both":
                widened = ir.with_const(self.old.resolve(before), flow == "in")
                return self.gap(widened, after) is Gap.NONE
        return False

    def gap(self, old: ir.Type, new: ir.Type) -> Gap:
        in_const = self.old.resolve(old).const != self.new.resolve(new).const
        return max(self.unqualified_gap(old, new), Gap.CONST if in_const else Gap.NONE)

    def unqualified_gap(self, old: ir.Type, new: ir.Type) -> Gap:
        """Inner types are measured first, in a loop, since typedefs can nest deeply."""
        pending = [(old, new)]
        while (old, new) not in self.gaps:
            inner = self.parts(*pending[-1])
            if unknown := [each for each in inner if each not in self.gaps]:
                pending += unknown
            else:
                pair = pending.pop()
                self.gaps[pair] = self.measure(*pair)
        return self.gaps[old, new]

    def measure(self, old: ir.Type, new: ir.Type) -> Gap:
        old, new = self.old.resolve(old), self.new.resolve(new)
        match old, new:
            case ir.Pointer(), ir.Pointer():
                if is_void(self.old, old.to) != is_void(self.new, new.to):
                    return Gap.TARGET
                inner = self.gap(old.to, new.to)
                return Gap.TARGET if inner is Gap.NUMBER else inner
            case ir.Array(), ir.Array() if old.length == new.length:
                return self.gap(old.of, new.of)
            case ir.FunctionType(), ir.FunctionType():
                gaps = (self.gaps[each] for each in self.parts(old, new))
                return max(gaps, default=Gap.MEANING)
            case ir.Named(), ir.Named():
                return Gap.NONE if self.same(old.name, new.name) else Gap.MEANING
            case ir.Primitive(), ir.Primitive() if plain(old) == plain(new):
                return Gap.NONE
        width = integer_width(self.old, old)
        alike = width and width == integer_width(self.new, new)
        return Gap.NUMBER if alike else Gap.MEANING

    def parts(self, old: ir.Type, new: ir.Type) -> list[TypePair]:
        """The types that are in the same places directly within two others."""
        match self.old.resolve(old), self.new.resolve(new):
            case ir.FunctionType() as before, ir.FunctionType() as after:
                was, now = ([p.type for p in f.parameters] for f in (before, after))
                pairs = [(before.returns, after.returns), *zip(was, now, strict=False)]
                return pairs if len(was) == len(now) else []
        targets = self.targets(old, new)
        return [targets] if targets else []


def plain(type_: ir.Primitive) -> str:
    return SAME_ON_EVERY_PLATFORM.get(type_.name, type_.name)


def is_void(api: ir.Api, type_: ir.Type) -> bool:
    return ir.with_const(api.resolve(type_), False) == ir.VOID


def integer_width(api: ir.Api, type_: ir.Type) -> int | None:
    if isinstance(enum := api.definition(type_), ir.Enum):
        type_ = enum.underlying
    if isinstance(type_, ir.Primitive) and type_.is_integer:
        return api.platform.size_of(type_)
    return None


def meaning(api: ir.Api, type_: ir.Type) -> str:
    """What a type stands for. It is shown where both sides write the same name."""
    plain_type = expanded(api, type_)
    if plain_type == type_ and (definition := api.definition(type_)):
        return "an enum" if isinstance(definition, ir.Enum) else "a struct or union"
    return written(api, plain_type)


def expanded(api: ir.Api, type_: ir.Type) -> ir.Type:
    """The same type with its first `MOST_EXPANDED` typedefs spelled out."""
    allowance = iter(range(MOST_EXPANDED))

    def expand(type_: ir.Type) -> ir.Type:
        if isinstance(type_, ir.Named) and next(allowance, None) is None:
            return type_
        match resolved := api.resolve(type_):
            case ir.Pointer(to=target):
                return resolved.replace(to=expand(target))
            case ir.Array(of=element):
                return resolved.replace(of=expand(element))
            case ir.FunctionType(returns=returns, parameters=parameters):
                listed = (ir.Parameter("", expand(each.type)) for each in parameters)
                return ir.FunctionType(expand(returns), tuple(listed))
        return resolved

    return expand(type_)


def written(api: ir.Api, type_: ir.Type, name: str = "") -> str:
    """A type as the header would write it, without the parser's made-up names."""

    def spell(type_name: str) -> str:
        match api.by_name[type_name]:
            case ir.Record(spelling="", union=union):
                return "union {...}" if union else "struct {...}"
            case ir.TypeItem(spelling=str(spelling)) if "(" not in spelling:
                return spelling
        return type_name

    shown = expanded(api, type_) if holds_unnamed(api, type_) else type_
    return declare(shown, name, spell)
