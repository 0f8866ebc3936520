"""Rules for host arrays and the integers that count them."""

from cudnngen.ir import Parameter, Primitive, Record, with_const
from cudnngen.roles.lengths import Asked, Length, LengthOf, SumOf, ValueOf
from cudnngen.roles.library import Unsure
from cudnngen.roles.parameters import (
    Count,
    InArray,
    Objects,
    OutArray,
    OutString,
    ReturnedCount,
    Role,
)
from cudnngen.roles.profile import required, whole_number
from cudnngen.roles.signature import GETTERS, Signature, target
from cudnngen.tomlfile import Table

NO_ENTRY = Table({}, "")


def find_arrays(signature: Signature, roles: dict[str, Role]) -> None:
    """Add the roles of the arrays and counts among the parameters that have none."""
    for each in signature.pointers:
        pointed = target(each)
        if pointed and each.name not in roles and is_array(signature, each):
            add = add_input if pointed.const else add_output
            add(signature, each, roles)
    used = {getattr(role, "counter", None) for role in roles.values()}
    for each in signature.parameters:
        is_free = each.name not in roles and each.name not in signature.handles
        if is_free and each.name not in used and is_counter(signature, each):
            raise Unsure(f"{each.name} seems to count an array, but none is declared")


def is_array(signature: Signature, parameter: Parameter) -> bool:
    pointed = target(parameter)
    assert pointed is not None
    if isinstance(pointed, Primitive) and pointed.name == "char":
        return not pointed.const
    if parameter.array:
        return True
    if isinstance(signature.library.api.definition(pointed), Record):
        return any(is_counter(signature, each) for each in signature.before(parameter))
    return pointed.const


def is_counter(signature: Signature, parameter: Parameter) -> bool:
    match signature.words_of(parameter):
        case (
            ("nb" | "requested", *_)
            | (*_, "requested")
            | (*_, "array", "length" | "size")
            | ("seq", "length")
        ):
            return signature.library.is_integer(parameter.type)
    return False


def entry_for(signature: Signature, parameter: Parameter) -> Table:
    return signature.exceptions.lengths.get(signature.name, parameter.name) or NO_ENTRY


def counter_of(signature: Signature, array: Parameter) -> Parameter:
    """The nearest integer before an array, provided that it is named like a count."""
    is_integer = signature.library.is_integer
    if name := entry_for(signature, array).text("counter"):
        if is_integer(signature.named(name).type):
            return signature.named(name)
    else:
        nearest = next((p for p in signature.before(array) if is_integer(p.type)), None)
        if nearest and is_counter(signature, nearest):
            return nearest
    raise Unsure(f"the length of {array.name} is unknown")


def stated_length(signature: Signature, parameter: Parameter) -> Length | None:
    entry = entry_for(signature, parameter)
    if array := entry.text("sum"):
        return SumOf(signature.named(array).name)
    if question := entry.text("ask"):
        position = whole_number(entry, "position")
        return signature.ask(required(entry, "of"), question, position)
    return None


def shortened(signature: Signature, array: Parameter, length: Length) -> Length:
    less = whole_number(entry_for(signature, array), "less")
    if less and not isinstance(length, LengthOf | ValueOf):
        raise Unsure(f"the length of {array.name} is unknown")
    return (
        length._replace(less=less) if isinstance(length, LengthOf | ValueOf) else length
    )


def add_input(signature: Signature, array: Parameter, roles: dict[str, Role]) -> None:
    length, counter = stated_length(signature, array), None
    if length is None:
        integer = counter_of(signature, array)
        counter = integer.name
        match roles.get(counter):
            case Count(value=value):
                length = shortened(signature, array, value)
            case _:
                type_ = with_const(integer.type, False)
                most = whole_number(entry_for(signature, integer), "most") or None
                # Some functions read the first element of an empty array.
                roles[counter] = Count(type_, LengthOf(array.name), 1, most)
    element = with_const(target(array) or array.type, False)
    if array.name in signature.descriptors:
        handle = signature.descriptors[array.name].typedef
        roles[array.name] = Objects(handle, length, counter)
    elif signature.library.is_plain(element):
        roles[array.name] = InArray(element, length, counter)
    else:
        raise Unsure(f"the elements of {array.name} are of an unknown kind")


def add_output(signature: Signature, array: Parameter, roles: dict[str, Role]) -> None:
    element = target(array) or array.type
    library = signature.library
    is_record = isinstance(library.api.definition(element), Record)
    if signature.verb not in GETTERS or not (is_record or library.is_plain(element)):
        raise Unsure(f"{array.name} may be read as well as written")
    counter = counter_of(signature, array)
    capacity, returned = capacity_and_count(signature, counter)
    if isinstance(capacity, Asked):
        roles[counter.name] = Count(with_const(counter.type, False), capacity)
    if returned:
        roles[returned.name] = ReturnedCount(target(returned) or returned.type)
    capacity = shortened(signature, array, capacity)
    if element == Primitive("char"):
        roles[array.name] = OutString(capacity)
    else:
        name = returned.name if returned else None
        roles[array.name] = OutArray(element, capacity, counter.name, name)


def capacity_and_count(
    signature: Signature, counter: Parameter
) -> tuple[Length, Parameter | None]:
    """The room to make for an output, and the output that says how much is used."""
    stated = stated_length(signature, counter)
    match stated:
        case Asked(query=query) if query.function.name == signature.name:
            return stated, signature.by_name[query.output]
    if stated:
        return stated, None
    # `nbDimsRequested` with `nbDims`: a descriptor knows, so the caller need not.
    known = signature.by_name.get(counter.name.removesuffix("Requested"), counter)
    if known is not counter and signature.subject:
        return signature.ask(signature.subject, f"{signature.name}.{known.name}"), known
    # `requestedAlgoCount` with `returnedAlgoCount`: the caller chooses.
    found = signature.by_name.get(
        counter.name.replace("requested", "returned"), counter
    )
    return ValueOf(counter.name), None if found is counter else found
