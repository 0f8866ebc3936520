import gc

import pytest

from tests.support.checked import c_function, checked, cudnn, native


@pytest.fixture
def stand_in(monkeypatch):
    """Replace one function of the library, such as one that needs a GPU."""

    def replace(name, body):
        monkeypatch.setattr(native, name, c_function(cudnn, name, body))

    return replace


@pytest.fixture
def destroyed(stand_in):
    """The kinds of descriptor that are destroyed from here on, in order."""
    gc.collect()
    log = []
    for kind in ("Tensor", "Dropout", "RNN", ""):
        name = (
            f"cudnnDestroy{kind}Descriptor" if kind else "cudnnBackendDestroyDescriptor"
        )
        real = getattr(cudnn, name)
        stand_in(name, lambda raw, k=kind, f=real: log.append(k or "Backend") or f(raw))
    return log


@pytest.fixture
def handle():
    return checked.Handle.from_raw(cudnn.cudnnHandle_t(64))  # For stand-ins alone.
