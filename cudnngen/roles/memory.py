"""Rules for what a `void *` is: device memory, or a number on the host."""

from cudnngen.ir import Direction, Named, Parameter, Primitive
from cudnngen.roles.lengths import DataTypeOf, ValueOf
from cudnngen.roles.library import Unsure
from cudnngen.roles.parameters import Element, Memory, OutElement, Role, Scale
from cudnngen.roles.signature import GETTERS, SETTERS, Signature, is_void, target

SCALES = ("alpha", "beta")


def find_memory(signature: Signature, roles: dict[str, Role]) -> None:
    """Add the roles of the untyped and device pointers that have none."""
    scales = []
    memories: dict[str, Memory] = {}
    for each in signature.pointers:
        pointed = target(each)
        if pointed is None or each.name in roles:
            continue
        if not is_void(pointed):
            if isinstance(pointed, Primitive) and signature.is_device_memory(each):
                memories[each.name] = memory(signature, each, typed=True)
        elif signature.exceptions.elements.get(signature.name, each.name):
            roles[each.name] = element(signature, each)
        elif pointed.const and is_scale(signature, each):
            scales.append(each.name)
        else:
            memories[each.name] = memory(signature, each)
    roles.update(memories)
    if scales:
        add_scales(signature, scales, memories, roles)


def is_scale(signature: Signature, parameter: Parameter) -> bool:
    stated = signature.exceptions.scales.get(signature.name, parameter.name)
    return stated or parameter.name.startswith(SCALES)


def memory(signature: Signature, parameter: Parameter, typed: bool = False) -> Memory:
    exceptions, place = signature.exceptions, (signature.name, parameter.name)
    size = size_of(signature, parameter)
    undescribed = typed or exceptions.undescribed.get(*place)
    descriptor = None if size or undescribed else descriptor_of(signature, parameter)
    # A function that takes a bare stream has its shapes among its arguments.
    described = signature.has_context and (size or descriptor)
    if not (described or undescribed or signature.has_foreign):
        raise Unsure(f"what {parameter.name} points to is unknown")
    workspace = parameter.name.lower() == "workspace"
    may_be_empty = workspace or parameter.name == "reserveSpace"
    return Memory(
        direction_of(signature, parameter, workspace),
        descriptor,
        size,
        extent=signature.ask_about(descriptor, "bytes") if descriptor else None,
        workspace=workspace,
        touched=signature.verb != "get",
        nullable=may_be_empty or signature.is_nullable(parameter.name),
        kept_by=signature.keeper_of(parameter) if size else None,
        data_type=signature.ask_about(descriptor, "data_type") if descriptor else None,
    )


def size_of(signature: Signature, parameter: Parameter) -> str | None:
    """`weightSizeInBytes` sizes `weights`, and its gradient `dweights` too."""
    name = parameter.name.lower().removesuffix("s")
    return signature.sizes.get(name) or signature.sizes.get(name.removeprefix("d"))


def descriptor_of(signature: Signature, parameter: Parameter) -> str | None:
    """A descriptor lays out the memory that follows it, up to the next handle."""
    for each in signature.before(parameter):
        if each.name in signature.descriptors:
            return each.name
        if each.name in signature.handles:
            break
    return None


def direction_of(
    signature: Signature, parameter: Parameter, scratch: bool
) -> Direction:
    place = (signature.name, parameter.name)
    pointed = target(parameter)
    if (pointed and pointed.const) or signature.exceptions.read_only.get(*place):
        return "in"
    # A forward pass leaves notes in the reserve space, and a backward pass adds more.
    reserved = parameter.name == "reserveSpace" and "backward" in signature.words
    if scratch or reserved or signature.exceptions.in_out.get(*place):
        return "in,out"
    return "out"


def add_scales(
    signature: Signature,
    scales: list[str],
    memories: dict[str, Memory],
    roles: dict[str, Role],
) -> None:
    """The first operand decides how wide the factors are; `beta` blends the result."""
    outputs = {name: each for name, each in memories.items() if each.direction != "in"}
    main = next((n for n in outputs if is_main(signature, n, outputs[n])), None)
    descriptor = outputs[main].descriptor if main else None
    data_type = next((e.data_type for e in memories.values() if e.data_type), None)
    if data_type is None:
        raise Unsure(f"the width of {scales[0]} is unknown")
    roles.update(dict.fromkeys(scales, Scale(data_type)))
    unused = {name for name in scales if name.startswith("beta")}
    for name, output in outputs.items():
        blend = signature.exceptions.blended.get(signature.name, name)
        if blend not in scales:
            blend = "beta" if main and output.descriptor == descriptor else None
        if blend in scales:
            roles[name] = output._replace(blend=blend)
            unused.discard(blend)
    if unused:
        raise Unsure(f"the output that {min(unused)} blends is unknown")


def is_main(signature: Signature, name: str, output: Memory) -> bool:
    """Unlike scratch and statistics, it is required and has its own descriptor."""
    previous = signature.before(signature.by_name[name])[:1]
    return not output.nullable and [p.name for p in previous] == [output.descriptor]


def element(signature: Signature, parameter: Parameter) -> Element | OutElement:
    data_type = element_type(signature)
    if data_type is None:
        raise Unsure(f"the type of {parameter.name} is unknown")
    if signature.verb in GETTERS:
        return OutElement(data_type)
    return Element(data_type, signature.is_nullable(parameter.name))


def element_type(signature: Signature) -> DataTypeOf | None:
    given = signature.by_name.get("dataType")
    if given and signature.verb in SETTERS and isinstance(given.type, Named):
        return ValueOf(given.name)
    subject = signature.subject
    return signature.ask_about(subject, "data_type") if subject else None
