"""Descriptors that are yet to be made, since only `build` knows what is virtual."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from ._descriptor import Descriptor
from ._tensor import Tensor


class Node:
    """A kind of descriptor, with tensors and nodes in the place of descriptors."""

    def __init__(self, kind: type[Descriptor], /, **values: Any) -> None:
        self.kind = kind
        self.values = {name: each for name, each in values.items() if each is not None}

    def uids(self, *flows: str) -> Iterator[int]:
        """Of the tensors that it reads, writes or updates."""
        for name, value in self.values.items():
            for each in value if isinstance(value, list | tuple) else [value]:
                if isinstance(each, Node):
                    yield from each.uids(*flows)
                elif isinstance(each, Tensor) and self.kind._table[name].flow in flows:
                    yield each.uid

    def writing_only(self, wanted: Set[int]) -> Node:
        """Without the optional results that are not wanted."""

        def is_spare(name: str, value: object) -> bool:
            attribute = self.kind._table[name]
            is_optional = attribute.flow == "writes" and not attribute.required
            return is_optional and isinstance(value, Tensor) and value.uid not in wanted

        kept = {name: e for name, e in self.values.items() if not is_spare(name, e)}
        return Node(self.kind, **kept)


def needed_for(
    outputs: Set[int],
    nodes: Sequence[Node],
    narrowed: Set[int],
    ties: Mapping[int, Sequence[int]],
) -> list[Node]:
    """The nodes that the outputs depend on, in their order."""
    needed: set[int] = set()

    def need(uids: Iterable[int]) -> None:
        for uid in set(uids) - needed:
            needed.add(uid)
            need(ties.get(uid, ()))

    need(outputs)
    kept = []
    for node in reversed(nodes):
        if needed.intersection(node.uids("writes", "updates")):
            kept.append(node.writing_only(needed | narrowed))
            need(node.uids("reads", "updates"))
    return kept[::-1]


def is_connected(nodes: Sequence[Node]) -> bool:
    """Whether shared tensors lead from each node to all the others."""
    parts: list[set[int]] = []
    for node in nodes:
        own = set(node.uids("reads", "writes", "updates"))
        apart = [each for each in parts if each.isdisjoint(own)]
        parts = [*apart, own.union(*(each for each in parts if each not in apart))]
    return len(parts) <= 1


class Lowering:
    """Makes the descriptors of nodes, with one for each view of a tensor."""

    def __init__(self, describe: Callable[[Tensor], Descriptor]) -> None:
        self.describe = describe
        self.tensors: dict[object, Descriptor] = {}

    def lowered(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self.lowered(each) for each in value]
        if isinstance(value, Tensor):
            key = value.uid, value.shape, value.strides
            if key not in self.tensors:
                self.tensors[key] = self.describe(value)
            return self.tensors[key]
        if isinstance(value, Node):
            arguments = {name: self.lowered(e) for name, e in value.values.items()}
            return value.kind(**arguments)
        return value
