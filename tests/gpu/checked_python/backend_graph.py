"""Convolution, bias and ReLU as one graph, made attribute by attribute."""

import cudnn_sys as cudnn
import torch
from cudnn_sys import checked
from cudnn_sys.checked import BackendDescriptor

FLOAT, HALF = cudnn.CUDNN_DATA_FLOAT, cudnn.CUDNN_DATA_HALF


def tensor(uid: int, like: torch.Tensor, virtual: bool = False) -> BackendDescriptor:
    """A virtual tensor passes between operations, and has no memory."""
    made = BackendDescriptor(cudnn.CUDNN_BACKEND_TENSOR_DESCRIPTOR)
    made.set(cudnn.CUDNN_ATTR_TENSOR_DATA_TYPE, FLOAT if virtual else HALF)
    made.set_i64(cudnn.CUDNN_ATTR_TENSOR_DIMENSIONS, like.shape)
    made.set_i64(cudnn.CUDNN_ATTR_TENSOR_STRIDES, like.stride())
    made.set_i64(cudnn.CUDNN_ATTR_TENSOR_UNIQUE_ID, uid)
    made.set_i64(cudnn.CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, 16)
    made.set_bool(cudnn.CUDNN_ATTR_TENSOR_IS_VIRTUAL, virtual)
    made.finalize()
    return made


def convolution(
    x: BackendDescriptor, w: BackendDescriptor, y: BackendDescriptor
) -> BackendDescriptor:
    conv = BackendDescriptor(cudnn.CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
    conv.set(cudnn.CUDNN_ATTR_CONVOLUTION_COMP_TYPE, FLOAT)
    conv.set(cudnn.CUDNN_ATTR_CONVOLUTION_CONV_MODE, cudnn.CUDNN_CROSS_CORRELATION)
    conv.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 2)
    conv.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, [1, 1])
    conv.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, [1, 1])
    conv.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, [1, 1])
    conv.set_i64(cudnn.CUDNN_ATTR_CONVOLUTION_DILATIONS, [1, 1])
    conv.finalize()
    op = BackendDescriptor(cudnn.CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)
    op.set(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, conv)
    op.set(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, x)
    op.set(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, w)
    op.set(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, y)
    op.set_f32(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, 1)
    op.set_f32(cudnn.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, 0)
    op.finalize()
    return op


def pointwise(
    mode: cudnn.cudnnPointwiseMode_t,
    x: BackendDescriptor,
    y: BackendDescriptor,
    b: BackendDescriptor | None = None,
) -> BackendDescriptor:
    settings = BackendDescriptor(cudnn.CUDNN_BACKEND_POINTWISE_DESCRIPTOR)
    settings.set(cudnn.CUDNN_ATTR_POINTWISE_MODE, mode)
    settings.set(cudnn.CUDNN_ATTR_POINTWISE_MATH_PREC, FLOAT)
    settings.finalize()
    op = BackendDescriptor(cudnn.CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR)
    op.set(cudnn.CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, settings)
    op.set(cudnn.CUDNN_ATTR_OPERATION_POINTWISE_XDESC, x)
    op.set(cudnn.CUDNN_ATTR_OPERATION_POINTWISE_YDESC, y)
    if b is not None:
        op.set(cudnn.CUDNN_ATTR_OPERATION_POINTWISE_BDESC, b)
    op.finalize()
    return op


def plan_for(handle: checked.Handle, *ops: BackendDescriptor) -> BackendDescriptor:
    """The first engine that works. The plan keeps alive all that it was made from."""
    graph = BackendDescriptor(cudnn.CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
    graph.set(cudnn.CUDNN_ATTR_OPERATIONGRAPH_HANDLE, handle)
    graph.set(cudnn.CUDNN_ATTR_OPERATIONGRAPH_OPS, ops)
    graph.finalize()
    advice = BackendDescriptor(cudnn.CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
    advice.set(cudnn.CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
    advice.set(cudnn.CUDNN_ATTR_ENGINEHEUR_MODE, cudnn.CUDNN_HEUR_MODE_A)
    advice.finalize()
    for config in advice.get_descriptors(
        cudnn.CUDNN_ATTR_ENGINEHEUR_RESULTS, cudnn.CUDNN_BACKEND_ENGINECFG_DESCRIPTOR
    ):
        plan = BackendDescriptor(cudnn.CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR)
        plan.set(cudnn.CUDNN_ATTR_EXECUTION_PLAN_HANDLE, handle)
        plan.set(cudnn.CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, config)
        try:
            plan.finalize()
        except checked.NotSupportedError:
            continue
        return plan
    raise RuntimeError("no engine runs this graph on this GPU")


def nhwc(n: int, c: int, h: int, w: int) -> torch.Tensor:
    return torch.randn(n, h, w, c, dtype=torch.half, device="cuda").permute(0, 3, 1, 2)


x, w, bias = nhwc(4, 32, 14, 14), nhwc(64, 32, 3, 3), nhwc(1, 64, 1, 1)
y = nhwc(4, 64, 14, 14)
convolved, biased = tensor(5, y, virtual=True), tensor(6, y, virtual=True)

with checked.Handle() as handle:
    checked.set_stream(handle, torch.cuda.current_stream().cuda_stream)
    plan = plan_for(
        handle,
        convolution(tensor(1, x), tensor(2, w), convolved),
        pointwise(cudnn.CUDNN_POINTWISE_ADD, convolved, biased, b=tensor(3, bias)),
        pointwise(cudnn.CUDNN_POINTWISE_RELU_FWD, biased, tensor(4, y)),
    )
    size = plan.get_i64(cudnn.CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE)
    space = torch.empty(size, dtype=torch.uint8, device="cuda")
    pack = BackendDescriptor(cudnn.CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
    pack.set_i64(cudnn.CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, [1, 2, 3, 4])
    pack.set_pointer(cudnn.CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, [x, w, bias, y])
    pack.set_pointer(cudnn.CUDNN_ATTR_VARIANT_PACK_WORKSPACE, space)
    pack.finalize()
    checked.backend_execute(handle, plan, pack)

expected = torch.conv2d(x.cpu().float(), w.cpu().float(), padding=1) + bias.cpu()
torch.testing.assert_close(y.cpu().float(), expected.relu(), atol=0.05, rtol=0.002)
print("one fused graph matches PyTorch on the CPU")
