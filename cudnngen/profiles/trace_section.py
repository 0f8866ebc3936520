"""A profile's `trace` table. See docs/trace.md."""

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


class TracedDescriptor(Schema, frozen=True):
    source: str | None = None  # A C file that reads such a descriptor.
    needs: Texts = Texts()  # The functions which that file calls.
    hooks: Mapping[Event, Identifier] = {}


class TracedBackend(Schema, frozen=True):
    executors: Texts = Texts()
    operations: str = ""  # A glob over the types of descriptor.
    workspace_size: str | None = None
    attributes: Mapping[Meaning, Texts] = {}  # Globs. The first that matches wins.


class TraceSection(Schema, frozen=True):
    missing_status: Identifier | None = None
    stand_in: str | None = None
    hooks: HookNames = HookNames()
    descriptors: Mapping[str, TracedDescriptor] = {}  # By typedef.
    like: Mapping[str, Identifier] = {}
    backend: TracedBackend = TracedBackend()
