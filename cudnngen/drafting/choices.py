"""The lines of profile that might settle a doubt. `remedies` tries each of them."""

from collections.abc import Iterator
from typing import NamedTuple

from cudnngen import ir
from cudnngen.drafting.handles import destroyers, makers
from cudnngen.drafting.toml_text import (
    CONVENTIONS,
    LIFETIMES,
    PARAMETERS,
    Blank,
    Value,
    Values,
)
from cudnngen.profiles.roles_section import RoleName
from cudnngen.roles.library_facts import Library, Unsure
from cudnngen.roles.signature import (
    CHARACTERS,
    TEXT,
    can_be,
    is_address_output,
    is_void,
    stated,
    target,
)

SIZING = {"size", "bytes", "length", "len", "count", "num"}


class Choice(NamedTuple):
    meaning: str  # It is the right choice if the parameter is this.
    values: Values
    table: str = PARAMETERS
    role: RoleName | None = None  # Also in `values`.


class Question(NamedTuple):
    owner: str  # A function, or the type of its callback.
    parameter: str | None  # None for the result.
    choices: tuple[Choice, ...]


def question_for(doubt: Unsure, function: ir.Function, library: Library) -> Question:
    owners = {library.usual_name(function): function.parameters}
    if doubt.cause == "callback":
        callbacks = (library.callback_of(each.type) for each in function.parameters)
        owners = {e.name: library.api.parameter_lists[e.name] for e in callbacks if e}
    for owner, parameters in owners.items():
        for parameter in parameters:
            if parameter.name == doubt.parameter:
                choices = choices_for(doubt, parameter, function, library)
                known = stated(owner, parameter, library).role
                fitting = (e for e in choices if fits(e, known, parameter, library))
                return Question(owner, parameter.name, tuple(fitting))
    if doubt.cause == "result" and function.returns == TEXT:
        meaning = "a static C string, and no function of the library keeps a string"
        choice = Choice(meaning, {"strings": True}, CONVENTIONS)
        return Question(function.name, None, (choice,))
    return Question(function.name, None, ())


def fits(
    choice: Choice, known: RoleName | None, parameter: ir.Parameter, library: Library
) -> bool:
    """A role that the profile already states would win over the choice's."""
    name = choice.role
    return name is None or (known in (None, name) and can_be(name, parameter, library))


def role(name: RoleName, meaning: str, **facts: Value) -> Choice:
    return Choice(meaning, {"role": name, **facts}, role=name)


def choices_for(
    doubt: Unsure, parameter: ir.Parameter, function: ir.Function, library: Library
) -> Iterator[Choice]:
    """A choice that explains no other parameter comes first.

    The questions that follow are those that remain after the first choice.
    """
    pointed = target(parameter)
    if doubt.cause == "destroys":
        return
    if doubt.cause == "callback":
        yield role("user_data", "the void * that was given with the callback")
        yield role("string", "a C string")
        yield role("record", "one struct")
        yield role("unused", "of no use to the callback")
    elif typedef := library.handle_of(pointed or parameter.type):
        yield from handle_choices(typedef, parameter, function, library)
    elif pointed:
        yield from pointer_choices(parameter, pointed, function, library)
    else:
        yield role("value", "a plain number, which sizes no host array")
        yield role("record", "a struct that is only read during the call")
        if library.is_address(parameter.type) is None:
            yield role("address", "a device address")


def handle_choices(
    typedef: ir.Typedef,
    parameter: ir.Parameter,
    function: ir.Function,
    library: Library,
) -> Iterator[Choice]:
    name = typedef.name
    if name not in library.handles and not typedef.foreign:
        for destroy in destroyers(name, library)[:1]:
            for create in makers(name, library)[:1]:
                meaning = f"a handle that {create} makes and {destroy} ends"
                yield Choice(meaning, {destroy: create}, LIFETIMES)
    yield role("object", "only used during the call", changed=False)
    yield role("object", "changed, but neither kept nor ended", changed=True)
    yield role("foreign", "a handle with no class, which is passed on trust")
    yield role("created", "one new handle, which the caller must destroy")
    yield role("borrowed", "one handle that the function's subject keeps")
    yield role("out", "one handle with no class, which is written")
    for length, size in lengths(parameter, function, library):
        meaning = f"a host array of {size} handles that is read"
        yield role("array", meaning, direction="in", length=length)


def pointer_choices(
    parameter: ir.Parameter, pointed: ir.Type, function: ir.Function, library: Library
) -> Iterator[Choice]:
    is_read = pointed.const
    has_callback = any(library.callback_of(each.type) for each in function.parameters)
    if has_callback:
        yield role("user_data", "handed back to the callback")
    yield role("string", "a C string that is only read during the call")
    if pointed == TEXT:
        yield role("out", "a C string of the library's, which is written")
    elif is_address_output(parameter):
        yield role("out", "one device address that is written")
        yield role("foreign", "one host address that is written")
        if pointed == ir.Pointer(ir.VOID):
            yield role("arguments", "the arguments of a kernel")
    elif pointed != ir.Primitive("char"):  # That is text, and never one letter.
        yield role("out", "one value on the host that is written")
        yield role("foreign", "an address that is passed on trust")
    # Java cannot pass an array of pointers as memory without `device_parameters`.
    if not isinstance(pointed, ir.Pointer) and pointed != CHARACTERS:
        access = {} if is_read else {"direction": "in,out"}
        yield role("memory", "device memory", **access)
        for name in counters(parameter, function, library):
            unit = "bytes" if is_void(pointed) else "elements"
            extent: Values = (
                {"size": name} if is_void(pointed) else {"span": {"rows": name}}
            )
            meaning = f"{name} {unit} on the host or the device"
            yield role("memory", meaning, on_host=True, **extent, **access)
    if is_void(pointed):
        for each in function.parameters:
            if library.names_data_types(each.type):
                meaning = f"one number on the host, of the type that {each.name} names"
                yield role("factor", meaning, data_type=each.name)
    elif library.is_record(pointed):
        access = {} if is_read else {"direction": "in"}
        yield role("record", "one struct on the host that is only read", **access)
    elif pointed != CHARACTERS:
        yield role("factor", "one number on the host that is read")
    if library.section.pointer_modes and not is_void(pointed):
        meaning = "one value on the host or the device, as the pointer mode says"
        yield role("factor" if is_read else "out", meaning, follows_mode=True)
    for length, size in lengths(parameter, function, library):
        yield role("strings", f"{size} C strings", length=length)
        kind: RoleName = "bytes" if is_void(pointed) else "array"
        what = f"a host array of {size} {'bytes' if is_void(pointed) else 'elements'}"
        if is_read:
            yield role(kind, f"{what} that is read", length=length)
        else:
            yield role(kind, f"{what} that is only written", length=length)
            yield role(kind, f"{what} that is only read", direction="in", length=length)


def counters(array: ir.Parameter, function: ir.Function, library: Library) -> list[str]:
    """The nearest integer on each side may count it."""
    place = function.parameters.index(array)
    sides = reversed(function.parameters[:place]), function.parameters[place + 1 :]
    integers = ([e.name for e in side if library.is_integer(e.type)] for side in sides)
    return [names[0] for names in integers if names]


def lengths(
    array: ir.Parameter, function: ir.Function, library: Library
) -> list[tuple[Values, str]]:
    """Each with its size in words."""
    found: list[tuple[Values, str]] = [
        ({"ask": question, "of": handle}, question)
        for question, handle in size_questions(function, library)
    ]
    found += [({"counter": each}, each) for each in counters(array, function, library)]
    return found or [({"fixed": Blank(2)}, "N (put in the number)")]


def size_questions(function: ir.Function, library: Library) -> list[tuple[str, str]]:
    """As `GetLogSize(handle, &size)` answers for `GetLog(handle, log)`."""

    def topic(named: ir.Function) -> list[str]:
        return [e for e in library.namer.split(named.name).words if e not in SIZING]

    handles = {e.type: e.name for e in function.parameters if library.handle_of(e.type)}
    return [
        (f"{getter.name}.{getter.parameters[1].name}", handle)
        for getter in library.api.functions
        if len(getter.parameters) == 2
        and (handle := handles.get(getter.parameters[0].type))
        and len(getter.name) > len(function.name)
        and topic(getter) == topic(function)
    ]
