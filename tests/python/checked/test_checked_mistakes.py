"""Mistakes that crash the real library, unless the layer refuses them first."""

import contextlib
import ctypes

import pytest

from tests.support.checked import (
    FLOAT,
    NCHW,
    backend_tensor,
    checked,
    cudnn,
    tensor,
)

WEIGHTS = cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W


def backend(kind):
    return checked.BackendDescriptor(getattr(cudnn, f"CUDNN_BACKEND_{kind}_DESCRIPTOR"))


def convolution():
    settings = backend("CONVOLUTION")
    settings.set(cudnn.CUDNN_ATTR_CONVOLUTION_COMP_TYPE, FLOAT)
    settings.set(cudnn.CUDNN_ATTR_CONVOLUTION_CONV_MODE, cudnn.CUDNN_CONVOLUTION)
    settings.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 2)
    settings.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, [0, 0])
    settings.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, [0, 0])
    settings.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, [1, 1])
    settings.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_DILATIONS, [1, 1])
    settings.finalize()
    op = backend("OPERATION_CONVOLUTION_FORWARD")
    op.set(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, settings)
    op.set(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, backend_tensor(1))
    op.set(WEIGHTS, backend_tensor(2))
    y = backend_tensor(3, (1, 1, 1, 1), (1, 1, 1, 1))
    op.set(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, y)
    op.finalize()
    return op


def test_an_attribute_that_refuses_to_be_counted_is_read():
    (w,) = convolution().get_descriptors(WEIGHTS, cudnn.CUDNN_BACKEND_TENSOR_DESCRIPTOR)
    assert w.get_i64_array(cudnn.CUDNN_ATTR_TENSOR_DIMENSIONS)[-3:] == (2, 3, 4)
    assert checked.get_last_error_string(100) == ""
    with pytest.raises(checked.CudnnError, match="cudnnBackendGetAttribute"):
        w.get_i64(cudnn.CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS)


def test_a_descriptor_is_refused_after_its_setter_fails():
    pool = checked.PoolingDescriptor()
    with pytest.raises(checked.BadParamError):
        checked.set_pooling_2d_descriptor(pool, 0, 0, 2, 2, 0, 0, 0, 0)
    with pytest.raises(ValueError, match="setting pooling_desc has failed"):
        checked.get_pooling_2d_forward_output_dim(pool, tensor())
    checked.set_pooling_nd_descriptor(pool, 0, 0, [2, 2], [0, 0], [2, 2])
    assert checked.get_pooling_2d_forward_output_dim(pool, tensor()) == (2, 3, 2, 2)


def test_the_raw_layer_may_set_it_again():
    x = tensor()
    with pytest.raises(checked.BadParamError):
        checked.set_tensor_4d_descriptor(x, NCHW, FLOAT, -1, 1, 1, 1)
    cudnn.cudnnSetTensor4dDescriptor(x.raw, NCHW, FLOAT, 3, 1, 1, 1)
    assert checked.get_tensor_size_in_bytes(x) == 12


def test_a_descriptor_of_the_wrong_kind_is_refused():
    graph, op = backend("OPERATIONGRAPH"), convolution()
    with pytest.raises(TypeError, match=r"OPS holds a .* not a CUDNN_BACKEND_TENSOR_"):
        graph.set(cudnn.CUDNN_ATTR_OPERATIONGRAPH_OPS, [op, backend_tensor()])
    graph.set(cudnn.CUDNN_ATTR_OPERATIONGRAPH_OPS, [op])
    with pytest.raises(TypeError, match="_W holds a CUDNN_BACKEND_TENSOR_DESCRIPTOR,"):
        op.get_descriptors(WEIGHTS, cudnn.CUDNN_BACKEND_POINTWISE_DESCRIPTOR)


def test_no_attribute_takes_a_descriptor_that_none_is_for():
    stranger, taken = backend("VARIANT_PACK"), []
    kinds = {*cudnn.cudnnBackendDescriptorType_t._known.values()}
    for kind in kinds - {cudnn.CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR}:  # It needs cuBLAS.
        with contextlib.suppress(checked.CudnnError):
            descriptor = checked.BackendDescriptor(kind)
            for name in cudnn.cudnnBackendAttributeName_t._known.values():
                with contextlib.suppress(checked.CudnnError, TypeError):
                    descriptor.set(name, stranger)
                    taken.append(name)
    # These ignore the tag, and read the address as text.
    assert {each.name[-19:] for each in taken} == {"JSON_REPRESENTATION"}


def test_an_engine_configuration_needs_its_engine(stand_in):
    config, engine = backend("ENGINECFG"), backend("ENGINE")
    refusal = "needs a finalized descriptor as its CUDNN_ATTR_ENGINECFG_ENGINE"
    with pytest.raises(ValueError, match=refusal):
        config.finalize()
    with pytest.raises(checked.BadParamError):
        engine.finalize()
    config.set(cudnn.CUDNN_ATTR_ENGINECFG_ENGINE, engine)
    with pytest.raises(ValueError, match=refusal):
        config.finalize()
    finalized = []  # A real engine needs a GPU.
    stand_in("cudnnBackendFinalize", lambda raw: finalized.append(raw) or 0)
    engine.finalize()
    config.finalize()
    assert finalized == [engine.raw, config.raw]


def test_the_steps_from_a_graph_to_a_plan_are_not_refused(stand_in):
    def fill(descriptor, name, tag, capacity, count, values):
        count[0] = 1
        return 0

    op = convolution()
    stand_in("cudnnBackendSetAttribute", lambda *given: 0)
    stand_in("cudnnBackendGetAttribute", fill)
    stand_in("cudnnBackendFinalize", lambda raw: 0)
    graph, plan = backend("OPERATIONGRAPH"), backend("EXECUTION_PLAN")
    advice = checked.BackendDescriptor.from_raw(cudnn.cudnnBackendDescriptor_t(64))
    graph.set(cudnn.CUDNN_ATTR_OPERATIONGRAPH_OPS, [op, backend("OPERATION_POINTWISE")])
    advice.set(cudnn.CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
    (config,) = advice.get_descriptors(
        cudnn.CUDNN_ATTR_ENGINEHEUR_RESULTS, cudnn.CUDNN_BACKEND_ENGINECFG_DESCRIPTOR
    )
    config.finalize()
    plan.set(cudnn.CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, config)
    assert config.get_descriptors(
        cudnn.CUDNN_ATTR_ENGINECFG_ENGINE, cudnn.CUDNN_BACKEND_ENGINE_DESCRIPTOR
    )


def test_there_is_room_for_a_library_that_ignores_the_tag(monkeypatch):
    sizes = []

    def get(descriptor, name, tag, capacity, count, values):
        count._obj.value = 300
        sizes.append(values and ctypes.sizeof(values))

    monkeypatch.setattr(checked.BackendDescriptor, "_getter", staticmethod(get))
    assert len(backend("RESAMPLE").get_bool_array(WEIGHTS)) == 300
    assert sizes == [None, 300 * ctypes.sizeof(cudnn.cudnnFraction_t)]


def test_what_is_not_refused_is_documented():
    assert "Both descriptors must be set" in checked.get_rnn_temp_space_sizes.__doc__
