"""A graph's inputs, what its operations are made from, and `build`."""

from __future__ import annotations

import ctypes
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..checked import _values
from ..checked._objects import kind_of
from . import _arrays, _engines, _terms, _timing, descriptors
from ._context import Context
from ._device import Device
from ._nodes import Lowering, Node, is_connected, needed_for
from ._plan import Plan
from ._signature import Scalar, Signature
from ._tensor import ALIGNMENT, Tensor, data_type, packed
from ._terms import DataType, Handle


class GraphBase:
    def __init__(self) -> None:
        self._identity = object()
        self._uids = itertools.count(1)
        self._nodes: list[Node] = []
        self._inputs: dict[int, Tensor] = {}
        self._scalars: dict[int, Scalar] = {}
        self._virtual_types: dict[int, DataType] = {}  # Of every result.
        self._narrowed: set[int] = set()
        self._scratches: dict[int, Tensor] = {}
        self._ties: dict[int, list[int]] = {}

    def input(
        self,
        like: object = None,
        *,
        shape: Sequence[int] | None = None,
        dtype: object = None,
        strides: Sequence[int] | None = None,
        alignment: int = ALIGNMENT,
    ) -> Tensor:
        """A tensor that each run is given: like an array, or of a shape and a type.

        Strides count elements, and are packed by default. The address of each array
        must be a multiple of `alignment`.
        """
        if like is not None:
            if (shape, dtype, strides) != (None, None, None):
                raise TypeError("give an array, or a shape and a dtype, but not both")
            shape, strides, dtype = _arrays.layout_of(like)
        elif shape is None or dtype is None:
            raise TypeError("an input needs an array, or a shape and a dtype")
        alignment = _values.count(alignment, ctypes.c_int64, "alignment", 1)
        tensor = self._tensor(shape, strides, data_type(dtype), alignment)
        tensor = self._inputs[tensor.uid] = replace(tensor, _is_input=True)
        return tensor

    def build(
        self,
        outputs: Iterable[Tensor],
        *,
        handle: Handle | None = None,
        device: Device | None = None,
        autotune: bool | Callable[[Plan], float] = False,
        max_workspace: int | None = None,
        deterministic: bool = False,
    ) -> Plan:
        """Compile what the outputs depend on, with the first engine that works.

        Args:
            handle: the plan makes its own by default.
            device: build for this device, which needs no GPU.
            autotune: take the fastest engine. Each is timed on zeros, or by a function
                that is given a plan and returns its time.
            max_workspace: the most bytes of workspace that the plan may need.
            deterministic: take only an engine that gives the same bits on each run.
        """
        results = self._results(outputs)
        if autotune and device is not None:
            raise ValueError("autotune needs a GPU, so it cannot be used with a device")
        if max_workspace is not None:
            max_workspace = _values.amount(max_workspace, "max_workspace")
        context = Context(handle, device)
        uids = {each.uid for each in results}
        nodes = needed_for(uids, self._nodes, self._narrowed, self._ties)
        if not is_connected(nodes):
            # The library may crash, or fuse parts whose shapes have nothing in common.
            raise _terms.unsupported("unrelated outputs need a plan each")
        operations = Lowering(partial(self._describe, uids)).lowered(nodes)
        graph = descriptors.OperationGraph(
            operations=operations, handle=context.building_handle
        )
        signature = self._signature(nodes, results)
        plans = _engines.working(
            graph, signature, context, max_workspace, deterministic
        )
        if not autotune:
            return next(plans)
        return _timing.fastest(plans, autotune if callable(autotune) else None)

    def _results(self, outputs: Iterable[Tensor]) -> tuple[Tensor, ...]:
        results: dict[int, Tensor] = {}
        for position, each in enumerate(_values.listed(outputs, "outputs")):
            name = f"output {position}"
            if self._own(each, name).uid in self._inputs:
                raise ValueError(f"{name} is an input, not the result of an operation")
            if each.uid in self._scalars:
                raise ValueError(f"{name} is a constant, which has no memory")
            if each.uid in results:
                raise ValueError(f"{name} is given twice")
            results[each.uid] = each
        if not results:
            raise ValueError("a plan needs at least one output")
        return tuple(results.values())

    def _signature(self, nodes: list[Node], results: tuple[Tensor, ...]) -> Signature:
        used = {e for node in nodes for e in node.uids("reads", "writes", "updates")}
        used -= {each.uid for each in results}
        return Signature(
            tuple(each for uid, each in self._inputs.items() if uid in used),
            results,
            tuple(each for uid, each in self._scalars.items() if uid in used),
            tuple(each for uid, each in self._scratches.items() if uid in used),
        )

    def _describe(self, outputs: set[int], tensor: Tensor) -> descriptors.Tensor:
        uid = tensor.uid
        is_virtual = uid in self._virtual_types and uid not in outputs
        is_widened = is_virtual and uid not in self._narrowed
        return descriptors.Tensor(
            data_type=self._virtual_types[uid] if is_widened else tensor.dtype,
            dimensions=tensor.shape,
            strides=tensor.strides,
            unique_id=uid,
            byte_alignment=tensor.alignment,
            is_virtual=is_virtual,
            is_by_value=uid in self._scalars,
        )

    def _tensor(
        self,
        shape: Sequence[int],
        strides: Sequence[int] | None,
        dtype: DataType,
        alignment: int = ALIGNMENT,
    ) -> Tensor:
        shape = positive(_values.listed(shape, "shape"), "shape")
        if strides is None:
            strides = packed(shape)
        strides = positive(_values.listed(strides, "strides", len(shape)), "strides")
        uid = next(self._uids)
        return Tensor(uid, shape, strides, dtype, alignment, self._identity)

    # What the generated operations are made from.

    def _own(self, tensor: Tensor, name: str) -> Tensor:
        if not isinstance(tensor, Tensor):
            raise TypeError(f"{name} must be a graph's Tensor, not {kind_of(tensor)}")
        if tensor._owner is not self._identity:
            raise ValueError(f"{name} belongs to another graph")
        return tensor

    def _result(
        self,
        shape: Sequence[int],
        strides: Sequence[int],
        dtype: DataType,
        virtual_type: DataType | None = None,
    ) -> Tensor:
        """It has `dtype` as an output, and `virtual_type` between operations."""
        tensor = self._tensor(shape, strides, dtype)
        passed_as = dtype if virtual_type is None else virtual_type
        self._virtual_types[tensor.uid] = passed_as
        return tensor

    def _scratch(
        self, shape: Sequence[int], strides: Sequence[int], dtype: DataType
    ) -> Tensor:
        """A result that is never virtual: in the workspace, unless it is an output."""
        tensor = self._tensor(shape, strides, dtype)
        self._scratches[tensor.uid] = tensor
        return tensor

    def _tie(self, tensor: Tensor, other: Tensor) -> None:
        """Whenever the first is computed, so is the other."""
        self._ties.setdefault(tensor.uid, []).append(other.uid)

    def _narrow(self, tensor: Tensor) -> None:
        """Give it its `dtype` between operations too."""
        self._narrowed.add(tensor.uid)

    def _view(
        self, tensor: Tensor, shape: Sequence[int], strides: Sequence[int]
    ) -> Tensor:
        return replace(tensor, shape=tuple(shape), strides=tuple(strides))

    def _scalar(self, value: float, rank: int, dtype: DataType) -> Tensor:
        """A number that the plan stores, and passes by value."""
        tensor = self._tensor([1] * rank, None, dtype)
        scalar = Scalar(tensor, _values.real(value, "a scalar"))
        scalar.encoded()  # One that does not fit its type is refused here.
        self._scalars[tensor.uid] = scalar
        return tensor

    def _emit(self, node: Node) -> None:
        self._nodes.append(node)

    def _comes_from(self, tensor: Tensor, kind: object) -> bool:
        """Whether an operation of this kind is among those that compute it."""
        sources = needed_for({tensor.uid}, self._nodes, set(), {})
        return any(each.kind._own_kind == kind for each in sources)

    def _loaded_version(self) -> int:
        return _terms.version()


def positive(values: list[Any], name: str) -> tuple[int, ...]:
    place = f"an element of {name}"
    return tuple(_values.count(each, ctypes.c_int64, place, 1) for each in values)
