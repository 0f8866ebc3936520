"""What stands above a checked function."""

from collections.abc import Iterable, Sequence

from cudnngen.ir import Doc, Item
from cudnngen.targets.rust import rustdoc
from cudnngen.targets.rust.checked.scope import Scope
from cudnngen.targets.rust.checked.wrapper import Wrapper


def bullets(entries: list[str]) -> list[str]:
    return [line for block in [*rustdoc.section("", entries)][1:] for line in block]


def comment(blocks: Iterable[Sequence[str]]) -> list[str]:
    lines = [line for block in blocks for line in ("", *block)]
    return [f"/// {line}" if line else "///" for line in lines[1:]]


def deprecation(item: Item) -> list[str]:
    if item.deprecated is None:
        return []
    note = item.deprecated or (item.doc and item.doc.deprecated)
    return [rustdoc.deprecation(note or "")]


def function_attributes(wrapper: Wrapper, obligations: list[str]) -> list[str]:
    """The header's comment, without the statuses and the parameters that are gone."""
    call, scope = wrapper.call, wrapper.scope
    function, doc = call.function, call.function.doc or Doc()
    about = {each.name: each.text for each in doc.parameters}

    def listed(c_names: Iterable[str]) -> list[str]:
        return [
            f"`{wrapper.names[each]}`: {scope.prose(about[each])}"
            for each in c_names
            if each in about
        ]

    summary = Doc(doc.paragraphs, since=doc.since, deprecated=doc.deprecated)
    blocks = [*rustdoc.blocks(scope.names, summary)]
    blocks.append([f"Calls {scope.link(function.name)}."])
    if about:
        inputs = (each.parameter.name for each in call.inputs)
        blocks += rustdoc.section("Parameters", listed(inputs))
    if len(wrapper.results) == 1:
        blocks += rustdoc.section("Returns", listed([wrapper.results[0].c_name]))
    blocks += rustdoc.section("Safety", obligations)
    alias = f'#[doc(alias = "{function.name}")]'
    is_renamed = scope.functions[function.name] != function.name
    return [*comment(blocks), *[alias] * is_renamed, *deprecation(function)]


def field_attributes(function: Item, c_name: str, scope: Scope) -> list[str]:
    parameters = function.doc.parameters if function.doc else ()
    texts = (each.text for each in parameters if each.name == c_name)
    return comment(rustdoc.wrap(scope.prose(text)) for text in texts)
