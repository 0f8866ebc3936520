"""Short cuts for PyTorch, which is never imported here.

They use two functions that PyTorch has for its own compiler, since its public ones
cost several times as much. Where one is missing, a run is only slower.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Known(NamedTuple):
    """Recognizes tensors that differ from some checked ones in their address alone."""

    are_alike: Callable[..., bool]
    address_of: Callable[[Any], int]


def is_tensor(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def known(values: Sequence[Any]) -> Known | None:
    """None unless all are PyTorch's. It does not keep them alive."""
    if not all(map(is_tensor, values)):
        return None
    torch = sys.modules["torch"]
    try:
        # One call compares the class, type, device, shape and strides of each.
        guards = torch._C._dynamo.guards.TensorGuards(
            *values,
            dynamic_dims_sizes=[list(each.shape) for each in values],
            dynamic_dims_strides=[list(each.stride()) for each in values],
        )
    except (AttributeError, TypeError):
        return None
    return Known(guards.check, torch.Tensor.data_ptr)


def current_stream(device: int) -> int:
    """0, the default stream, if PyTorch is not in use or was built without CUDA."""
    if (torch := sys.modules.get("torch")) is None:
        return 0
    try:
        stream: int = torch._C._cuda_getCurrentRawStream(device)
    except AttributeError:
        is_used = torch.cuda.is_initialized()
        stream = torch.cuda.current_stream(device).cuda_stream if is_used else 0
    return stream
