"""A profile's `trace` table. See docs/trace.md."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from cudnngen.schema import Schema, Texts, text_like

# These are written into C, so they are checked to be nothing but names.
Identifier = Annotated[str, text_like(r"[A-Za-z_]\w*", "a C identifier")]
HeaderName = Annotated[str, text_like(r"\w[\w.-]*\.h", "the name of a header")]

Event = Literal[
    "create",
    "size",
    "destroy",
    "in",
    "out",
    "in_out",
    "in_array",
    "out_array",
    "in_out_array",
]
# As in the tracer's `struct trace_attribute`.
Meaning = Literal[
    "tensor_id",
    "tensor_data_type",
    "tensor_shape",
    "tensor_strides",
    "tensor_vector_length",
    "tensor_virtual",
    "tensor_on_host",
    "tensor_offsets",
    "operation_reads",
    "operation_writes",
    "operation_updates",
    "operation_learns",
    "operation_trains",
    "operation_blends",
    "graph_operations",
    "graph_carriers",
    "heuristics_results",
    "plan_configuration",
    "plan_text",
    "pack_ids",
    "pack_addresses",
    "pack_workspace",
    "pack_reshaped_ids",
]


class HookNames(Schema, frozen=True):
    header: HeaderName | None = None
    includes: HeaderName | None = None
    name: Identifier | None = None
    workspace: Identifier | None = None
    after: Mapping[str, Identifier] = {}  # By the function that each follows.


class Reader(Schema, frozen=True):
    source: str | None = None  # A C file that reads one kind of descriptor.
    needs: Texts = Texts()  # The functions which that file calls.


class TracedDescriptor(Reader, frozen=True):
    hooks: Mapping[Event, Identifier] = {}


class TracedBackend(Schema, frozen=True):
    executors: Texts = Texts()
    operations: str = ""  # A glob over the types of descriptor.
    workspace_size: str | None = None
    attributes: Mapping[Meaning, Texts] = {}  # Globs. The first that matches wins.
    settings: Mapping[Identifier, Texts] = {}  # Globs, by their key in a trace.
    engine: Reader = Reader()

    def name_of(self, operation: str) -> str:
        """What the `*` of `operations` stands for in this type of descriptor."""
        prefix, _, suffix = self.operations.partition("*")
        return operation.removeprefix(prefix).removesuffix(suffix).lower()


class Pattern(Schema, frozen=True):
    """A kind of graph that has a name of its own."""

    name: str
    operations: Mapping[str, int]  # It has at least so many of each.
    modes: Texts = Texts()  # Its operations have all of these among their modes.


class PlanText(Schema, frozen=True):
    """The keys in a plan's JSON."""

    # From the top, with dots between them.
    tensors: str
    operations: str
    engine: str
    knobs: str
    # In a tensor.
    id: str
    shape: str
    strides: str
    data_type: str
    on_host: str
    # In an operation.
    operation: str
    settings: Mapping[str, Texts] = {}


class TraceWording(Schema, frozen=True):
    prefixes: Texts = Texts()  # What a report leaves off the names of enumerators.
    patterns: tuple[Pattern, ...] = ()  # The first that matches wins.
    causes: str | None = None  # A regular expression. Its group is one cause.
    setters: Texts = (
        Texts()
    )  # Globs of functions that set their first pointer's options.
    plan_text: PlanText | None = None

    def __post_init__(self) -> None:
        try:
            if self.causes is not None and re.compile(self.causes).groups != 1:
                raise ValueError("'causes' must have one group")
        except re.error as error:
            raise ValueError(
                f"'causes' is not a regular expression: {error}"
            ) from error


class TraceSection(Schema, frozen=True):
    missing_status: Identifier | None = None
    stand_in: str | None = None
    hooks: HookNames = HookNames()
    descriptors: Mapping[str, TracedDescriptor] = {}  # By typedef.
    like: Mapping[str, Identifier] = {}
    untimed: Texts = Texts()  # Globs of functions that name memory, and queue no work.
    backend: TracedBackend = TracedBackend()
    report: TraceWording = TraceWording()
