"""Host arrays, and the integers that count them."""

from dataclasses import replace

from cudnngen.ir import Parameter, Primitive, Type, with_const
from cudnngen.roles import parameters as role
from cudnngen.roles.conventions import is_count
from cudnngen.roles.lengths import (
    Asked,
    AskedOfLibrary,
    Fixed,
    Length,
    LengthOf,
    SumOf,
    ValueOf,
)
from cudnngen.roles.library_facts import Unsure
from cudnngen.roles.parameters import Role
from cudnngen.roles.signature import Signature, target


def add_array(signature: Signature, array: Parameter, roles: dict[str, Role]) -> None:
    """Add its role, and those of the parameters that only serve to count it."""
    pointed, direction = target(array), signature.facts[array.name].direction
    assert pointed is not None
    if direction == "in,out":
        raise Unsure(f"{array.name} may be read as well as written")
    kind, element = signature.facts[array.name].role, with_const(pointed, False)
    if not (pointed.const or direction == "in" or kind == "strings"):
        add_output(signature, array, element, roles)
    elif kind == "bytes":
        add_bytes(signature, array, roles)
    else:
        add_input(signature, array, element, roles)


def add_bytes(signature: Signature, data: Parameter, roles: dict[str, Role]) -> None:
    """Data that has no counter tells its own end, so the library trusts it."""
    if signature.facts[data.name].length:
        counter = counter_of(signature, data)
        roles[counter.name] = role.Count(
            with_const(counter.type, False), LengthOf(data.name)
        )
        roles[data.name] = role.InBytes(counter.name)
    else:
        roles[data.name] = role.InBytes(None)


def counter_of(signature: Signature, array: Parameter) -> Parameter:
    """The nearest integer before an array, provided that it is named like a count."""
    is_integer = signature.library.is_integer
    if name := signature.length_rule(array).counter:
        if is_integer(signature.named(name).type):
            return signature.named(name)
    else:
        nearest = next((p for p in signature.before(array) if is_integer(p.type)), None)
        if nearest and is_count(signature, nearest):
            return nearest
    raise Unsure(f"the length of {array.name} is unknown", "length", array.name)


def stated_length(signature: Signature, parameter: Parameter) -> Length | None:
    rule = signature.length_rule(parameter)
    if rule.fixed:
        return Fixed(rule.fixed)
    if rule.sum:
        return SumOf(signature.named(rule.sum).name)
    if rule.ask and rule.of:
        return signature.ask(rule.of, rule.ask, rule.position)
    if rule.ask:
        query = signature.library.query(rule.ask, rule.position)
        if query.handle:
            raise Unsure(
                f"the length of {parameter.name} needs 'of', to ask {rule.ask}"
            )
        return AskedOfLibrary(query)
    return None


def fetched_length(signature: Signature) -> Length | None:
    """As `GetLog(handle, log)` writes as much as `GetLogSize(handle, &size)` says."""
    suffix, subject = signature.conventions.size_getter_suffix, signature.subject
    getter = signature.library.functions.get(f"{signature.name}{suffix}")
    if not (suffix and subject and getter):
        return None
    if len(getter.parameters) != 2 or len(signature.parameters) != 2:
        return None
    return signature.ask(subject, f"{getter.name}.{getter.parameters[1].name}")


def shortened(signature: Signature, array: Parameter, length: Length) -> Length:
    less = signature.length_rule(array).less
    if not less:
        return length
    if isinstance(length, LengthOf | ValueOf):
        return replace(length, less=less)
    raise Unsure(f"the length of {array.name} is unknown", "length", array.name)


def add_input(
    signature: Signature, array: Parameter, element: Type, roles: dict[str, Role]
) -> None:
    length, counter = stated_length(signature, array), None
    are_strings = signature.facts[array.name].role == "strings"
    if length is None:
        integer = counter_of(signature, array)
        counter = integer.name
        if isinstance(count := roles.get(counter), role.Count):
            length = shortened(signature, array, count.value)
        else:
            most = signature.length_rule(integer).most or None
            # Some functions read the first element of an empty array.
            least, type_ = 0 if are_strings else 1, with_const(integer.type, False)
            roles[counter] = role.Count(type_, LengthOf(array.name), least, most)
    library = signature.library
    typedef = library.handle_of(element)
    is_stated = signature.facts[array.name].role is not None
    if are_strings:
        roles[array.name] = role.InStrings(length, counter)
    elif typedef and (is_stated or array.name in signature.descriptors):
        roles[array.name] = role.Objects(typedef.name, length, counter)
    elif library.is_plain(element) or (is_stated and library.is_record(element)):
        roles[array.name] = role.InArray(element, length, counter)
    else:
        raise Unsure(
            f"the elements of {array.name} are of an unknown kind", "role", array.name
        )


def add_output(
    signature: Signature, array: Parameter, element: Type, roles: dict[str, Role]
) -> None:
    library = signature.library
    are_bytes = signature.facts[array.name].role == "bytes"
    if not (are_bytes or library.is_record(element) or library.is_plain(element)):
        raise Unsure(
            f"who owns what {array.name} returns is unknown", "role", array.name
        )
    rule, counter, returned = signature.length_rule(array), None, None
    capacity = stated_length(signature, array) or fetched_length(signature)
    if capacity is None:
        integer = counter_of(signature, array)
        counter = integer.name
        if isinstance(count := roles.get(counter), role.Count) and count.least:
            capacity = count.value  # It is as long as an input.
        else:
            capacity, returned = capacity_and_count(signature, integer)
            if not isinstance(capacity, ValueOf):
                roles[counter] = role.Count(with_const(integer.type, False), capacity)
    returned = rule.returned or returned
    if returned:
        pointed = target(signature.named(returned))
        if pointed is None or not library.is_integer(pointed):
            raise Unsure(f"{returned} does not point to a count")
        roles[returned] = role.ReturnedCount(pointed)
    capacity = shortened(signature, array, capacity)
    if are_bytes:
        roles[array.name] = role.OutBytes(capacity, counter, returned)
    elif element == Primitive("char"):
        roles[array.name] = role.OutString(capacity, counter)
    else:
        roles[array.name] = role.OutArray(element, capacity, counter, returned)


def capacity_and_count(
    signature: Signature, counter: Parameter
) -> tuple[Length, str | None]:
    """The room to make for an output, and the output that says how much is used."""
    conventions, others = signature.conventions, set(signature.by_name) - {counter.name}
    match stated_length(signature, counter):
        case Asked(query=query) as asked if query.function.name == signature.name:
            return asked, query.output
        case stated if stated is not None:
            return stated, None
    # As in `nbDimsRequested` with `nbDims`: a descriptor knows, so the caller need not.
    known = counter.name.removesuffix(conventions.capacity_suffix or "")
    if known in others and signature.subject:
        return signature.ask(signature.subject, f"{signature.name}.{known}"), known
    # As in `requestedAlgoCount` with `returnedAlgoCount`: the caller chooses.
    twins = (
        counter.name.replace(*pair) for pair in conventions.returned_counts.items()
    )
    return ValueOf(counter.name), next((each for each in twins if each in others), None)
