"""Who destroys what, and when."""

import copy
import ctypes
import gc
import threading

import pytest

from tests.support.checked import FLOAT, NCHW, PACKAGE, checked, cudnn, tensor
from tests.support.python import run_program


def set_rnn(rnn, dropout, hidden=4):
    checked.set_rnn_descriptor_v8(
        rnn, 0, 2, 2, 0, 0, 0, 0, 0, 4, hidden, hidden, 1, dropout, 0
    )
    return rnn


def test_a_handle_is_destroyed_once(destroyed):
    with tensor() as x:
        assert not x.closed
    assert (x.closed, repr(x), destroyed) == (
        True,
        "<TensorDescriptor closed>",
        ["Tensor"],
    )
    x.close()
    with pytest.raises(ValueError, match="tensor_desc is closed"):
        checked.get_tensor_size_in_bytes(x)
    del x
    tensor()
    assert destroyed == ["Tensor"] * 2
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(tensor())


def test_an_exception_does_not_put_off_closing(destroyed):
    with pytest.raises(checked.BadParamError) as caught, tensor() as x:
        checked.set_tensor_4d_descriptor(x, NCHW, FLOAT, 0, 0, 0, 0)
    assert caught.traceback and destroyed == ["Tensor"]


def test_closing_waits_for_a_call_in_progress(stand_in, destroyed):
    x, during = tensor(), []

    def close_from_another_thread(*_):
        thread = threading.Thread(target=x.close)
        thread.start()
        thread.join()
        during.append((x.closed, list(destroyed)))
        return 0

    stand_in("cudnnGetTensorSizeInBytes", close_from_another_thread)
    checked.get_tensor_size_in_bytes(x)
    assert (during, destroyed) == ([(True, [])], ["Tensor"])


def test_an_owner_keeps_what_the_library_points_to(destroyed):
    with checked.DropoutDescriptor() as dropout:
        rnn, raw = set_rnn(checked.RnnDescriptor(), dropout), dropout.raw
    again = checked.get_rnn_descriptor_v8(rnn).dropout_desc
    assert (again.raw, destroyed) == (raw, [])
    rnn.close()
    assert destroyed == ["RNN"]
    again.close()
    assert destroyed == ["RNN", "Dropout"]


def test_only_a_successful_setter_lets_go(destroyed):
    rnn = set_rnn(checked.RnnDescriptor(), checked.DropoutDescriptor())
    with pytest.raises(checked.BadParamError):
        set_rnn(rnn, checked.DropoutDescriptor(), hidden=-1)
    gc.collect()
    assert destroyed == []
    set_rnn(rnn, None)
    assert destroyed == ["Dropout"] * 2
    assert checked.get_rnn_descriptor_v8(rnn).dropout_desc is None


def test_in_cyclic_garbage_an_owner_goes_first(destroyed):
    cycle = [checked.DropoutDescriptor()]
    cycle += [set_rnn(checked.RnnDescriptor(), cycle[0]), cycle]
    del cycle
    gc.collect()
    assert destroyed == ["RNN", "Dropout"]


def test_conversion_to_and_from_the_raw_layer(destroyed):
    x, size = tensor(), ctypes.c_size_t()
    assert cudnn.cudnnGetTensorSizeInBytes(x.raw, size) == 0 and size.value == 480
    raw = x.into_raw()
    with checked.TensorDescriptor.from_raw(raw) as view:
        assert checked.get_tensor_size_in_bytes(view) == 480
    assert (x.closed, destroyed) == (True, [])
    checked.TensorDescriptor.from_raw(raw, owned=True)
    assert destroyed == ["Tensor"]
    with pytest.raises(TypeError, match="must be a cudnnFilterDescriptor_t"):
        checked.FilterDescriptor.from_raw(raw)
    with pytest.raises(ValueError, match="null"):
        checked.TensorDescriptor.from_raw(cudnn.cudnnTensorDescriptor_t())


def test_100000_cycles_do_not_grow_memory():
    program = """
        import ctypes, sys
        from cudnn_sys import checked

        class Heap(ctypes.Structure):
            _fields_ = [("counters", ctypes.c_size_t * 10)]

        def in_use():
            # The resident size would hide a leak until the heap's slack is used up.
            mallinfo2 = ctypes.CDLL(None).mallinfo2
            mallinfo2.restype = Heap
            return mallinfo2().counters[7] + 16 * sys.getallocatedblocks()

        def growth(cycles, drop):
            before = in_use()
            for _ in range(cycles):
                drop(checked.TensorDescriptor())
            return in_use() - before

        growth(1000, id)
        print(growth(100_000, id), growth(1000, checked.TensorDescriptor.into_raw))
    """
    dropped, leaked = map(int, run_program(program, PACKAGE).stdout.split())
    assert dropped < 20_000 < leaked


def test_a_callback_is_kept_gets_whole_messages_and_ends_with_python():
    program = """
        import atexit, gc, sys, cudnn_sys as cudnn
        assert "cudnn_sys.checked" not in sys.modules
        atexit.register(lambda: fail())  # After the layer's own clean-up.
        from cudnn_sys import checked

        def fail():
            cudnn.cudnnSetTensor4dDescriptor(x.raw, 0, 0, -1, 1, 1, 1)

        x, seen = checked.TensorDescriptor(), []
        mask = cudnn.CUDNN_SEV_ERROR_EN
        checked.set_callback(mask, lambda *given: seen.append(given))
        gc.collect()
        fail()
        ((severity, details, message),) = seen
        print(repr(severity), repr(details.cudnnStatus), details.cudnn_version)
        print(any("n <= 0" in line for line in message.splitlines()[1:]))
        checked.set_callback(mask, print)
    """
    printed = run_program(program, PACKAGE).stdout.splitlines()
    assert printed == ["CUDNN_SEV_ERROR CUDNN_STATUS_BAD_PARAM 91900", "True"]
