"""The hooks that a profile names. Each event has a fixed signature."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from cudnngen import ir
from cudnngen.profiles.trace_section import Event, HookNames

ADDRESS = ir.Pointer(ir.Primitive("void", const=True))
USES = {"in": "reads", "out": "writes", "in_out": "reads and writes"}
# The member of `struct trace_descriptor` that holds each event's hook.
MEMBERS = {
    **{event: f"{event}_hook" for event in ("create", "size", "destroy")},
    **{use: f"hooks[TRACE_{use.upper()}]" for use in USES},
    **{f"{use}_array": f"array_hooks[TRACE_{use.upper()}]" for use in USES},
}


class Hook(NamedTuple):
    function: ir.Function
    comment: str


class Descriptor(NamedTuple):
    """A type of handle that describes the layout of memory."""

    typedef: str
    kind: str
    source: str | None  # C code that reads one. Without it, sizes are unknown.
    hooks: Mapping[Event, str]

    @property
    def symbol(self) -> str:
        return f"trace_descriptor_{self.kind}"

    @property
    def members(self) -> list[tuple[str, str]]:
        return [(MEMBERS[event], name) for event, name in self.hooks.items()]


def all_hooks(
    names: HookNames, api: ir.Api, descriptors: Iterable[Descriptor]
) -> Iterator[Hook]:
    if names.name:
        text = ir.Pointer(ir.Primitive("char", const=True))
        yield hook(names.name, "First, in every call.", apiName=text)
    if names.workspace:
        comment = "Before a call uses memory that has a size and no descriptor."
        size = ir.Primitive("size_t")
        yield hook(names.workspace, comment, workspace=ADDRESS, bytes=size)
    for descriptor in descriptors:
        yield from descriptor_hooks(descriptor)
    for function in api.functions:
        if name := names.after.get(function.name):
            comment = f"After {function.name} succeeds, with its arguments."
            given = function.parameters
            types = {
                each.name: ir.with_const(each.type, not each.array) for each in given
            }
            yield hook(name, comment, **types)


def descriptor_hooks(descriptor: Descriptor) -> Iterator[Hook]:
    kind, handle = descriptor.kind, ir.Named(descriptor.typedef, const=True)
    subject, memory = f"{kind}Desc", {kind: ADDRESS}
    for event, name in descriptor.hooks.items():
        if event == "create":
            yield hook(name, "After it is created.", **{subject: ir.Pointer(handle)})
        elif event == "size":
            yield hook(name, "After any call gives it a shape.", **{subject: handle})
        elif event == "destroy":
            yield hook(name, "Before it is destroyed.", **{subject: handle})
        elif event in USES:
            comment = f"Before a call {USES[event]} the {kind}."
            yield hook(name, comment, desc=handle, **memory)
        else:
            use = USES[event.removesuffix("_array")]
            comment = f"Before a call {use} {kind}s that lie end to end."
            length = ir.Primitive("int", const=True)
            yield hook(name, comment, desc=ir.Pointer(handle), **memory, length=length)


def hook(name: str, comment: str, /, **types: ir.Type) -> Hook:
    parameters = tuple(ir.Parameter(*each) for each in types.items())
    function = ir.Function(name=name, returns=ir.VOID, parameters=parameters)
    return Hook(function, comment)
