"""Device memory, and the numbers on the host whose type follows from it."""

from dataclasses import replace

from cudnngen.ir import Direction, Named, Parameter
from cudnngen.roles.lengths import BytesIn, DataTypeOf, Span, ValueOf
from cudnngen.roles.library_facts import Unsure
from cudnngen.roles.parameters import Element, Memory, OutElement, Role, Scale
from cudnngen.roles.signature import Signature, is_void, target


def memory(signature: Signature, parameter: Parameter) -> Memory:
    facts, pointed = signature.facts[parameter.name], target(parameter)
    size, descriptor = facts.size or size_of(signature, parameter), facts.descriptor
    if is_void(pointed) and not (descriptor or size or facts.undescribed):
        descriptor = descriptor_of(signature, parameter)
    if descriptor and descriptor not in signature.descriptors:
        raise Unsure(f"{descriptor} does not describe memory")
    if not (
        (signature.has_context and (size or descriptor))
        or signature.has_foreign  # With a bare stream, the shapes are arguments.
        or facts.role
        or facts.undescribed
        or signature.is_device_memory(parameter)
    ):
        raise Unsure(
            f"what {parameter.name} points to is unknown", "role", parameter.name
        )
    direction: Direction = facts.direction or ("in,out" if facts.workspace else "out")
    return Memory(
        "in" if pointed and pointed.const else direction,
        descriptor,
        size,
        extent=signature.ask_about(descriptor, size=True),
        workspace=bool(facts.workspace),
        touched=signature.verb != "get",
        nullable=bool(facts.workspace or facts.nullable),
        kept_by=signature.keeper_of(parameter) if size or facts.kept_by else None,
        data_type=signature.ask_about(descriptor),
        span=span_of(signature, parameter),
        on_host=bool(facts.on_host),
    )


def span_of(signature: Signature, parameter: Parameter) -> Span | None:
    facts, pointed = signature.facts[parameter.name], target(parameter)
    if (rule := facts.span) is None:
        return None
    element: int | BytesIn | ValueOf
    if isinstance(rule.element, int):
        element = 8 * rule.element
    elif rule.element:
        element = BytesIn(rule.element)
    elif facts.data_type:
        element = ValueOf(signature.named(facts.data_type).name)
    elif pointed and not is_void(pointed):
        element = 8 * signature.library.api.size_of(pointed)
    else:
        raise Unsure(f"the type of the elements of {parameter.name} is unknown")
    return Span(rule.rows, rule.columns, rule.stride, rule.transposed, element)


def size_of(signature: Signature, parameter: Parameter) -> str | None:
    """As `weightSizeInBytes` sizes `weights`, and with a prefix `dweights` too."""
    name = parameter.name.lower().removesuffix("s")
    stems = map(name.removeprefix, ("", *signature.conventions.size_prefixes))
    return next(filter(None, map(signature.sizes.get, stems)), None)


def descriptor_of(signature: Signature, parameter: Parameter) -> str | None:
    """A descriptor lays out the memory that follows it, up to the next handle."""
    if not signature.conventions.device_pointers:
        return None
    for each in signature.before(parameter):
        if each.name in signature.descriptors:
            return each.name
        if each.name in signature.handles:
            break
    return None


def add_scales(signature: Signature, scales: list[str], roles: dict[str, Role]) -> None:
    """The first operand decides how wide the factors are. One may blend an output."""
    memories = {n: each for n, each in roles.items() if isinstance(each, Memory)}
    types = (each.data_type for each in memories.values() if each.data_type)
    first = next((e for e in types if not signature.is_nullable(e.descriptor)), None)
    for name in scales:
        data_type = stated_type(signature, name) or first
        if data_type is None:
            raise Unsure(f"the width of {name} is unknown", "element", name)
        roles[name] = Scale(data_type)
    outputs = {name: each for name, each in memories.items() if each.direction != "in"}
    main = next((e for n, e in outputs.items() if is_main(signature, n, e)), None)
    usual = signature.conventions.blend
    unused = {name for name in scales if usual and name.startswith(usual)}
    for name, output in outputs.items():
        blend = signature.facts[name].blend
        if blend not in scales:
            blend = usual if main and output.descriptor == main.descriptor else None
        if blend in scales:
            roles[name] = replace(output, blend=blend)
            unused.discard(blend)
    if unused:
        raise Unsure(f"the output that {min(unused)} blends is unknown")


def is_main(signature: Signature, name: str, output: Memory) -> bool:
    """Unlike scratch and statistics, it is required and has its own descriptor."""
    previous = signature.before(signature.by_name[name])[:1]
    return not output.nullable and [p.name for p in previous] == [output.descriptor]


def element(signature: Signature, parameter: Parameter) -> Element | OutElement:
    name, usual = parameter.name, signature.conventions.data_type
    data_type = stated_type(signature, name)
    given = signature.by_name.get(usual or "")
    is_setting = signature.verb == "set"
    if not data_type and is_setting and given and isinstance(given.type, Named):
        data_type = ValueOf(given.name)
    data_type = data_type or signature.ask_about(signature.subject)
    if data_type is None:
        raise Unsure(f"the type of {name} is unknown", "element", name)
    facts = signature.facts[name]
    is_fetched = signature.verb in ("get", "find") and facts.role != "factor"
    if is_fetched or facts.direction == "out":
        return OutElement(data_type)
    return Element(data_type, signature.is_nullable(name))


def stated_type(signature: Signature, name: str) -> DataTypeOf | None:
    """The profile names an enum that gives the data type, or a descriptor to ask."""
    source = signature.facts[name].data_type
    if source is None:
        return None
    return signature.ask_about(source) or ValueOf(signature.named(source).name)
