"""The public methods of Graph, and the classes of their options."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from cudnngen.graph import tree
from cudnngen.targets.java.graph.recipe_speller import (
    BOXED,
    JavaRecipeSpeller,
    is_array,
    recipes_class,
)
from cudnngen.targets.java.javadoc import WIDTH, escape
from cudnngen.targets.layout import between, call, wrap

TENSORS = ("tensor", "operand", tree.ListType("tensor"))


class Overload(NamedTuple):
    comment: str
    signature: str
    statement: str


class OptionSetter(NamedTuple):
    comment: str
    type: str
    name: str
    value: str


class OptionsClass(NamedTuple):
    name: str
    method: str
    fields: list[str]
    setters: list[OptionSetter]


def comment(text: str) -> str:
    """Javadoc for paragraphs that have code in backticks."""
    lines: list[str] = []
    for paragraph in text.split("\n\n"):
        html = re.sub("&#96;(.*?)&#96;", as_code, escape(paragraph))
        lines += ["", *wrap(f"<p>{html}", WIDTH)] if lines else wrap(html, WIDTH)
    if len(lines) == 1:
        return f"/** {lines[0]} */"
    return "\n".join(["/**", *(f" * {line}".rstrip() for line in lines), " */"])


def as_code(quoted: re.Match[str]) -> str:
    """Recipes call methods and options by their names in Python."""
    camel = re.sub("(?<=[a-z])_([a-z])", lambda found: found[1].upper(), quoted[1])
    return f"<code>{camel}</code>"


def forms(type_: tree.Type) -> tuple[tree.Type, ...]:
    """An operand is given as a tensor or as a number, through overloads."""
    return ("tensor", "float") if type_ == "operand" else (type_,)


def checked(type_: tree.Type, value: str, label: str) -> str:
    """The value, unless it is null where it may not be, or of another graph."""
    if isinstance(type_, tree.OptionalType):
        inner = checked(type_.of, value, label)
        return f"{value} == null ? null : {inner}" if type_.of in TENSORS else value
    if type_ in TENSORS:
        return f'draft.own({value}, "{label}")'
    if type_ in BOXED:
        return value
    return f'Draft.given({value}, "{label}")' + ".clone()" * is_array(type_)


class GraphMethods:
    def __init__(self, recipes: tree.Recipes, speller: JavaRecipeSpeller) -> None:
        self.speller = speller
        self.topics = {each.name: each.topic for each in recipes.functions}

    def overloads(self, method: tree.Method) -> Iterator[Overload]:
        """No method can make a tensor from numbers alone."""
        declared = [each.type for each in method.parameters]
        for types in product(*map(forms, declared)):
            if "operand" not in declared or "tensor" in types:
                given = [
                    each.replace(type=type_)
                    for each, type_ in zip(method.parameters, types, strict=True)
                ]
                if method.options:
                    yield self.with_defaults(method, given)
                yield self.complete(method, given)

    def with_defaults(
        self, method: tree.Method, given: list[tree.Variable]
    ) -> Overload:
        speller = self.speller
        names = (speller.name(each.name) for each in given)
        defaults = f"new {method.options_name.pascal}()"
        forward = call(f"return {speller.name(method.name)}", *names, defaults)
        statement = speller.style.lay_out(between("", forward, ";"), 8)
        return Overload(comment(method.doc), self.signature(method, given), statement)

    def complete(self, method: tree.Method, given: list[tree.Variable]) -> Overload:
        speller, function = self.speller, method.call.function
        types = {each.name: each.type for each in given}

        def argument(value: tree.Expression) -> str:
            if not isinstance(value, tree.Variable):
                return str(speller.expression(value))
            name = speller.name(value.name)
            if value.type == "graph":
                return "draft"
            if value.name not in types:  # Its setter has checked all but the owner.
                type_ = value.type
                held = type_.of if isinstance(type_, tree.OptionalType) else type_
                option = f"options.{name}"
                return checked(type_, option, name) if held in TENSORS else option
            passed = checked(types[value.name], name, name)
            return f"new Operand({passed})" if value.type == "operand" else passed

        owner = recipes_class(self.topics[function])
        recipe = f"return {owner}.{speller.function_name(function)}("
        arguments = map(argument, method.call.arguments)
        statement = speller.style.listed(recipe, arguments, ");", 8)
        more = [f"{method.options_name.pascal} options"] if method.options else []
        signature = self.signature(method, given, *more)
        return Overload(comment(method.doc), signature, statement)

    def signature(
        self, method: tree.Method, given: list[tree.Variable], *more: str
    ) -> str:
        speller = self.speller
        opening = (
            f"public {speller.type(method.call.type)} {speller.name(method.name)}("
        )
        parameters = [*map(speller.declaration, given), *more]
        return speller.style.listed(opening, parameters, ") {", 4)

    def options_class(self, method: tree.Method) -> OptionsClass:
        return OptionsClass(
            method.options_name.pascal,
            self.speller.name(method.name),
            [
                f"{self.speller.declaration(each.variable)} = {self.default(each)}"
                for each in method.options
            ],
            [setter for each in method.options for setter in self.setters(each)],
        )

    def default(self, option: tree.Option) -> str:
        if isinstance(option.default, tree.MakeList) and is_array(option.default.type):
            items = map(self.speller.expression, option.default.items)
            return f"{{{', '.join(map(str, items))}}}"
        return str(self.speller.expression(option.default))

    def setters(self, option: tree.Option) -> Iterator[OptionSetter]:
        """One that is optional is simply left unset, so none takes null."""
        name, type_ = self.speller.name(option.variable.name), option.variable.type
        if isinstance(type_, tree.OptionalType):
            type_, default = type_.of, ""
        else:
            default = f"The default is `{self.default(option)}`."
        doc = comment(f"{option.doc or f'Sets `{name}`.'} {default}".strip())
        for form in forms(type_):
            spelled, given = self.speller.type(form), f'Draft.given({name}, "{name}")'
            value = name if form in BOXED else given
            if is_array(form):
                spelled, value = spelled.replace("[]", "..."), f"{given}.clone()"
            if type_ == "operand":
                value = f"new Operand({value})"
            yield OptionSetter(doc, spelled, name, value)
