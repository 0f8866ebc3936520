"""A compiled graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import gcd
from operator import itemgetter
from typing import Any

from ..checked._memory import DeviceMemory
from ..checked._objects import kind_of
from ..checked._streams import Stream
from . import _gpu, _pytorch, _signature, _terms, descriptors
from ._arrays import Slot, Workspace
from ._context import Context
from ._device import Device
from ._launcher import Launcher
from ._signature import Signature
from ._tensor import Tensor
from ._terms import Handle


class Plan:
    """Get one from `Graph.build` or `Plan.from_json`. Threads may share it."""

    def __init__(
        self, plan: descriptors.ExecutionPlan, signature: Signature, context: Context
    ) -> None:
        self._plan, self._signature, self._context = plan, signature, context
        self._launcher = Launcher(plan, signature, context)
        self._workspace = Workspace(self._launcher.workspace_size)
        self._tensors = (*self.inputs, *self.outputs)
        self._pick: Callable[[Any], tuple[Any, ...]] = itemgetter(*self._tensors)
        if len(self._tensors) == 1:  # It would not give a tuple.
            self._pick = lambda arrays: (arrays[self.outputs[0]],)
        self._slots = [
            Slot(f"{role} {position}", tensor, is_written=role == "output")
            for role, tensors in (("input", self.inputs), ("output", self.outputs))
            for position, tensor in enumerate(tensors)
        ]
        if self.workspace_size:
            self._slots.append(self._workspace)
        self._alignment = max(each.alignment for each in self._slots)
        self._known: _pytorch.Known | None = None

    @property
    def inputs(self) -> tuple[Tensor, ...]:
        """Those that the outputs depend on, in the order in which they were made."""
        return self._signature.inputs

    @property
    def outputs(self) -> tuple[Tensor, ...]:
        """In the order in which `build` was given them."""
        return self._signature.outputs

    @property
    def workspace_size(self) -> int:
        """The bytes of scratch memory that a run needs."""
        return self._workspace.size

    def run(
        self,
        arrays: Mapping[Tensor, DeviceMemory],
        workspace: DeviceMemory | None = None,
        stream: Stream | _terms.Stream | int | None = None,
    ) -> None:
        """Check an array for each input and output, and queue the work.

        The default stream is that of the handle, if `build` was given one. Otherwise it
        is PyTorch's current stream, or CUDA's default stream without PyTorch.
        """
        if type(arrays) is not dict or len(arrays) != len(self._tensors):
            self._check_keys(arrays)
        try:
            values = self._pick(arrays)
        except KeyError:  # The full check says which is missing.
            values = tuple(map(arrays.get, self._tensors))
        if self._workspace.size:
            values += (workspace,)
        context, known = self._context, self._known
        if known and known.are_alike(*values):
            addresses = [*map(known.address_of, values)]
            if all(addresses) and gcd(self._alignment, *addresses) == self._alignment:
                queue = context.stream_for(stream, context.ordinal)
                self._launcher.launch(addresses, queue)
                return
        self._check_keys(arrays)
        device = context.ordinal if context.handle else _gpu.current_device()
        queue = context.stream_for(stream, device)
        given = zip(self._slots, values, strict=True)
        self._launcher.launch([e.address(x, device, queue) for e, x in given], queue)
        self._known = _pytorch.known(values)

    def _check_keys(self, arrays: object) -> None:
        if not isinstance(arrays, Mapping):
            raise TypeError(f"arrays must map tensors to arrays, not {kind_of(arrays)}")
        for key in arrays:
            if not isinstance(key, Tensor):
                raise TypeError(
                    f"each key must be a graph's Tensor, not {kind_of(key)}"
                )
            if key not in self._tensors:
                raise ValueError(f"{key} is not an input or output of this plan")

    def to_json(self) -> str:
        """The compiled plan, with all that `run` checks."""
        return _signature.joined(self._signature, self._plan.json)

    @classmethod
    def from_json(
        cls,
        text: str | bytes,
        *,
        handle: Handle | None = None,
        device: Device | None = None,
    ) -> Plan:
        """Load a plan. Its tensors are new ones: see `inputs` and `outputs`."""
        signature, own = _signature.split(text)
        context = Context(handle, device)
        plan = descriptors.ExecutionPlan(
            json=own, handle=context.building_handle, **context.described
        )
        return cls(plan, signature, context)

    def __repr__(self) -> str:
        return f"<Plan from {list(self.inputs)} to {list(self.outputs)}>"
