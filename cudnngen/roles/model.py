"""All that the roles pass finds out about an API."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from cudnngen.ir import Enumerator, Function, Named, Pointer, Type
from cudnngen.profiles.roles_section import Encoding, Threads
from cudnngen.roles.lengths import Asked, Query
from cudnngen.roles.names import Name, Namer
from cudnngen.roles.parameters import Argument, Input, Object, Output

# "status" is checked; "text" is a static string; "value" is a number or an enum. The
# last two come from functions without outputs.
Returns: TypeAlias = Literal["status", "nothing", "value", "text"]
TagKind: TypeAlias = Literal["number", "text", "pointer", "enum", "record", "object"]


class PointerMode(NamedTuple):
    """A handle says whether some pointers are read on the host or on the device."""

    asked: Asked
    needed: Enumerator  # Refuse the call in any other mode.


class Call(NamedTuple):
    """A function whose every parameter has a role."""

    function: Function
    name: Name  # Distinct among calls.
    arguments: tuple[Argument, ...]  # One for each parameter, in order.
    returns: Returns
    # It uses device memory, also if through a struct or a descriptor that holds the
    # addresses. No wrapper can prove such a call safe.
    uses_device_memory: bool
    # What its caller must see to, because the library crashes rather than check it.
    hazard: str | None = None
    note: str = ""  # What sets a variant apart, for its documentation.
    mode: PointerMode | None = None
    is_reviewed: bool = True  # Or else it is not safe, whatever its roles are.

    @property
    def inputs(self) -> list[Argument]:
        return [each for each in self.arguments if isinstance(each.role, Input)]

    @property
    def outputs(self) -> list[Argument]:
        return [each for each in self.arguments if isinstance(each.role, Output)]

    def argument(self, c_name: str) -> Argument:
        return next(each for each in self.arguments if each.parameter.name == c_name)

    def only_changes(self, handle: str) -> bool:
        """Such a call reads well as a method: `descriptor.finalize()`."""
        match [each.role for each in self.arguments]:
            case [Object(mutated=True) as role]:
                return role.handle == handle
        return False


class HandleType(NamedTuple):
    typedef: str
    name: Name  # Distinct among handle types.
    # A part of another object has neither, and is only ever borrowed from that.
    create: Function | None  # Among `Roles.calls`, unless it is raw-only.
    destroy: Function | None  # It is the destructor, and not a call.
    threads: Threads
    describes: str | None  # The kind of device memory it lays out, such as "tensor".
    stream: Query | None = None  # Gives the stream on which it queues its work.
    is_stream: bool = False

    @property
    def is_destroyed_by_pointer(self) -> bool:
        """The destructor takes the handle's address, and not the handle."""
        taken = self.destroy.parameters[0].type if self.destroy else None
        return isinstance(taken, Pointer)


class Copy(NamedTuple):
    """`function(to, from, bytes)`, then `kind` if there is one.

    When it returns, it has finished with the host's memory.
    """

    function: Function
    kind: Enumerator | None


class Buffer(NamedTuple):
    """Device memory that frees itself and knows its size."""

    allocate: Function  # Among `Roles.calls`. It takes only the size.
    free: Function  # Takes the address alone. It is the destructor, and not a call.
    upload: Copy | None
    download: Copy | None


class Category(NamedTuple):
    """The statuses from `first` to `last`, whether or not the header lists them."""

    name: Name  # Without a closing "error", which each language words its own way.
    first: int
    last: int

    @property
    def summary(self) -> str:
        if self.first == self.last:
            return f"Status {self.first}."
        return f"A status from {self.first} to {self.last}."


class Statuses(NamedTuple):
    type: str  # The enum.
    returned: Named  # What functions return: the enum, or a typedef of it.
    success: Enumerator
    categories: tuple[Category, ...]  # They do not overlap, and may leave gaps.
    describe: Function | None  # `const char *f(status)`.
    # `void f(char *, size_t)`: why this thread's last call failed. Reading clears it.
    last_error: Function | None


class DataType(NamedTuple):
    enumerator: Enumerator
    bits: int  # Of one element; of the whole vector, for a type such as INT8x4.
    encoding: Encoding | None


class Tag(NamedTuple):
    """One type of attribute value.

    A "number" (`bool` is one), "text" or "pointer" needs calls named after `name`, such
    as `set_i64`. A value of the other kinds selects its tag by its own type.
    """

    enumerator: Enumerator
    kind: TagKind
    type: Type  # Of one element. For an "object", it names a key of `Roles.handles`.
    name: Name

    @property
    def is_selected_by_type(self) -> bool:
        return self.kind in ("enum", "record", "object")


class Holding(NamedTuple):
    """Attributes whose values are descriptors of certain kinds."""

    names: tuple[Enumerator, ...]
    kinds: tuple[Enumerator, ...]


class Kinds(NamedTuple):
    """Mistakes with descriptors that crash the library, so that the layer refuses them.

    A descriptor must not go into an attribute that holds other kinds. It must not be
    finalized until the attribute that its kind requires holds a finalized descriptor.
    The layer stops checking that once a getter or the raw layer has had the descriptor.
    """

    parameter: str  # That of the creating function which gives the kind.
    type: str  # The enum of kinds.
    holdings: tuple[Holding, ...]
    required: tuple[tuple[Enumerator, Enumerator], ...]  # A kind, and an attribute.


class Attributes(NamedTuple):
    """Descriptors that are read and written through a `void *`, a tag and a count.

    `setter(descriptor, name, tag, count, values)`: a descriptor keeps the objects that
    are set on it, per attribute. Text is counted with its closing NUL.

    `getter(descriptor, name, tag, capacity, &count, values)`: with capacity 0 and null
    values it gives the count, which may exceed what a second call then returns. That
    call must ask for no more. Some attributes of one value refuse to be counted: after
    a failure, ask for one. To get descriptors, create them and pass them in. Each is
    filled, and must then keep its source alive. A slot that comes back changed, and any
    other kind of object, is borrowed from the source.
    """

    handle: str
    setter: Function
    getter: Function
    name_type: str  # The enum of attribute names.
    tag_type: str  # The enum of tags.
    tags: tuple[Tag, ...]
    # The size of the largest type among the tags. The library does not always check the
    # tag, so each buffer needs room for its count of these.
    widest: int = 1
    kinds: Kinds | None = None
    # Attributes that the library counts as 0, each with the room to give it instead.
    uncounted: tuple[tuple[Enumerator, int], ...] = ()


class RawOnly(NamedTuple):
    function: Function
    reason: str


class Roles(NamedTuple):
    """Each function is a call, a destructor, an attribute accessor or raw-only."""

    calls: Mapping[str, Call]  # By C name, in the header's order.
    variants: tuple[Call, ...]  # Some of the calls again, under other names.
    handles: Mapping[str, HandleType]  # By typedef.
    statuses: Statuses
    queries: tuple[Query, ...]  # Those that the calls ask.
    data_types: tuple[DataType, ...]  # Those whose size is known.
    double_types: tuple[Enumerator, ...]
    attributes: Attributes | None
    buffer: Buffer | None
    raw_only: tuple[RawOnly, ...]
    namer: Namer  # For a language that also renames enums, structs and fields.

    def constructor(self, handle: HandleType) -> Call | None:
        """The call that creates a handle, if that is all that it returns."""
        call = handle.create and self.calls.get(handle.create.name)
        return call if call and len(call.outputs) == 1 else None

    def attributes_of(self, handle: str) -> Attributes | None:
        found = self.attributes
        return found if found and found.handle == handle else None

    def kinds_of(self, handle: str) -> Kinds | None:
        attributes = self.attributes_of(handle)
        return attributes.kinds if attributes else None

    def methods(self, handle: str) -> list[Call]:
        """The calls that a type with attributes also has as methods."""
        calls = self.calls.values() if self.attributes_of(handle) else ()
        return [each for each in calls if each.only_changes(handle)]

    def finalizes(self, call: Call) -> bool:
        """Whether it ends the setting of a descriptor that has `Kinds`."""
        found = self.attributes
        is_step = found and found.kinds and call.only_changes(found.handle)
        return bool(is_step) and call.returns == "status"

    def returns_status(self, function: Function) -> bool:
        return function.returns == self.statuses.returned

    @property
    def notes(self) -> tuple[str, ...]:
        """Why each raw-only function is so."""
        return tuple(
            f"{each.function.name} is raw-only: {each.reason}" for each in self.raw_only
        )
