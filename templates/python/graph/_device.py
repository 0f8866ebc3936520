"""A description of a GPU, for which plans can be built on a machine without one."""

from __future__ import annotations

import json
from typing import Any

from . import _gpu, _terms, descriptors
from ._signature import json_object


class Device:
    """Get one from `Device.current()` or `Device.from_json(text)`."""

    def __init__(self, **source: Any) -> None:
        if not hasattr(descriptors, "DeviceProperties"):
            raise _terms.unsupported("this release cannot describe a device")
        self._descriptor = descriptors.DeviceProperties(**source)

    @classmethod
    def current(cls) -> Device:
        """The GPU that this thread uses."""
        return cls(device_id=_gpu.current_device())

    @classmethod
    def from_json(cls, text: str | bytes) -> Device:
        return cls(json=json.dumps(json_object(text, "a device")))

    def to_json(self) -> str:
        return self._descriptor.json
