"""The hooks that a profile names. Their signatures follow from what they announce."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cudnngen.errors import InputError
from cudnngen.ir import (
    INT,
    VOID,
    Api,
    Function,
    Named,
    Parameter,
    Pointer,
    Primitive,
    Type,
    with_const,
)
from cudnngen.profiles import Profile

ADDRESS = Pointer(with_const(VOID, True))
USES = {"in": "reads", "out": "writes", "in_out": "reads and writes"}
# By a descriptor's key in the profile: the member of `struct trace_descriptor`.
MEMBERS = {
    **{event: f"{event}_hook" for event in ("create", "size", "destroy")},
    **{use: f"hooks[TRACE_{use.upper()}]" for use in USES},
    **{f"{use}_array": f"array_hooks[TRACE_{use.upper()}]" for use in USES},
}


@dataclass(frozen=True)
class Hook:
    function: Function
    comment: str


@dataclass(frozen=True)
class Descriptor:
    """A type of handle that lays out memory."""

    typedef: str
    kind: str
    source: str | None  # C that reads one. Without it, sizes are unknown.
    hooks: Mapping[str, str]  # By a key of `MEMBERS`.

    @property
    def symbol(self) -> str:
        return f"trace_descriptor_{self.kind}"

    @property
    def members(self) -> list[tuple[str, str]]:
        return [(MEMBERS[event], name) for event, name in self.hooks.items()]


class Hooks:
    def __init__(
        self, profile: Profile, api: Api, descriptors: list[Descriptor]
    ) -> None:
        names = profile.trace.hooks
        self.header, self.includes = names.header, names.includes
        self.name, self.workspace, self.after = names.name, names.workspace, names.after
        self.all = [
            *self.general(),
            *(hook for each in descriptors for hook in descriptor_hooks(each)),
            *(
                mirror(self.after[each.name], each)
                for each in api.functions
                if each.name in self.after
            ),
        ]
        if self.all and not self.header:
            raise InputError(f"{profile.path}: [trace.hooks]: 'header' is missing")

    def general(self) -> Iterator[Hook]:
        if self.name:
            text = Pointer(Primitive("char", const=True))
            yield hook(self.name, "First, in every call.", apiName=text)
        if self.workspace:
            comment = "Before a call uses memory that has a size and no descriptor."
            size = Primitive("size_t")
            yield hook(self.workspace, comment, workspace=ADDRESS, bytes=size)


def descriptor_hooks(descriptor: Descriptor) -> Iterator[Hook]:
    kind, handle = descriptor.kind, Named(descriptor.typedef, const=True)
    subject, memory = f"{kind}Desc", {kind: ADDRESS}
    for event, name in descriptor.hooks.items():
        if event == "create":
            yield hook(name, "After it is created.", **{subject: Pointer(handle)})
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
            length = with_const(INT, True)
            yield hook(name, comment, desc=Pointer(handle), **memory, length=length)


def mirror(name: str, function: Function) -> Hook:
    parameters = {
        each.name: with_const(each.type, not each.array) for each in function.parameters
    }
    comment = f"After {function.name} succeeds, with its arguments."
    return hook(name, comment, **parameters)


def hook(name: str, comment: str, /, **types: Type) -> Hook:
    parameters = tuple(Parameter(*each) for each in types.items())
    return Hook(Function(name=name, returns=VOID, parameters=parameters), comment)
