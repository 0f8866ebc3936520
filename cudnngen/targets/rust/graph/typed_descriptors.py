"""The signatures of the typed descriptors."""

from typing import NamedTuple

from cudnngen.graph.schema import Attribute, Kind, Schema
from cudnngen.ir import Enumerator, Named
from cudnngen.roles import Tag
from cudnngen.targets.rust.checked.scope import Scope, spelled

OWN_METHODS = ("as_untyped", "build", "builder", "clone", "draft", "new", "untyped")
OWN_TYPES = ("Descriptor", "Draft", "Finished", "Held", "Kind", "Operation", "Result")


class Setter(NamedTuple):
    enumerator: Enumerator
    name: str
    parameter: str
    values: str  # The parameter as a slice.


class Getter(NamedTuple):
    enumerator: Enumerator
    name: str
    type: str
    body: str


class Descriptor(NamedTuple):
    kind: Kind
    name: str
    required: list[Setter]
    optional: list[Setter]
    getters: list[Getter]


class TypedDescriptors:
    def __init__(self, schema: Schema, scope: Scope) -> None:
        self.scope = scope
        kinds = {key: each.name.pascal for key, each in schema.kinds.items()}
        self.classes = spelled(kinds, OWN_TYPES)
        # A trait for each set of types that some attribute takes, with those types.
        self.alternatives: dict[str, list[str]] = {}
        self.all = [self.descriptor(each) for each in schema.kinds.values()]

    def descriptor(self, kind: Kind) -> Descriptor:
        words = {each.name: each.name.snake for each in kind.attributes}
        names = spelled(words, OWN_METHODS)
        made = Descriptor(kind, self.classes[kind.enumerator.name], [], [], [])
        for each in kind.attributes:
            if each.settable:
                setters = made.required if each.required else made.optional
                setters.append(self.setter(each, names[each.name]))
            # To read descriptors is to have new ones filled, which needs their kind.
            if each.readable and len(each.holds) <= 1:
                made.getters.append(self.getter(each, names[each.name]))
        return made

    def setter(self, attribute: Attribute, name: str) -> Setter:
        tags = (attribute.tag, *attribute.other_tags)
        types = [self.given(attribute, each) for each in tags]
        type_ = types[0]
        if attribute.other_tags:
            trait = "Or".join(self.word(attribute, each) for each in tags)
            self.alternatives[trait], type_ = types, f"impl {trait}"
        if attribute.many:
            return Setter(attribute.enumerator, name, f"{name}: &[{type_}]", name)
        return Setter(attribute.enumerator, name, f"{name}: {type_}", f"&[{name}]")

    def getter(self, attribute: Attribute, name: str) -> Getter:
        type_ = self.owned(attribute, attribute.tag)
        c_name = self.scope.names.item(attribute.enumerator.name)
        if not self.is_descriptor(attribute.tag):
            body = f"self.0.{'all' if attribute.many else 'one'}({c_name})"
        else:
            body = f"self.0.{'given' if attribute.settable else 'filled'}({c_name})"
            if attribute.required and not attribute.many:
                body = f"attribute::only({c_name}, {body}?)"
            elif not attribute.many:
                type_, body = f"Option<{type_}>", f"Ok({body}?.pop())"
        type_ = f"Vec<{type_}>" if attribute.many else type_
        return Getter(attribute.enumerator, name, type_, body)

    def is_descriptor(self, tag: Tag) -> bool:
        accessors = self.scope.roles.attributes
        return accessors is not None and tag.type == Named(accessors.handle)

    def owned(self, attribute: Attribute, tag: Tag) -> str:
        if self.is_descriptor(tag):
            first, *others = attribute.holds
            return "dyn Operation" if others else self.classes[first]
        if tag.kind == "object" and isinstance(tag.type, Named):
            return f"crate::{self.scope.classes[tag.type.name]}"
        return "String" if tag.kind == "text" else self.scope.type(tag.type)

    def given(self, attribute: Attribute, tag: Tag) -> str:
        if tag.kind == "text":
            return "&str"
        return ("&" if tag.kind == "object" else "") + self.owned(attribute, tag)

    def word(self, attribute: Attribute, tag: Tag) -> str:
        return (
            self.owned(attribute, tag) if self.is_descriptor(tag) else tag.name.pascal
        )
