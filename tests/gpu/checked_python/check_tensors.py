"""Element-wise work, reductions, and the layers that have no weights."""

import gc
import weakref

import cudnn_sys as cudnn
from common import (
    NAN,
    NCHW,
    TYPES,
    Case,
    described,
    filtered,
    garbage,
    host,
    randn,
    space,
    torch,
)
from cudnn_sys import checked

functional = torch.nn.functional
SHAPE = (2, 5, 6, 8)


class Floats(Case):
    dtype = torch.float32

    def randn(self, *shape):
        return randn(*(shape or SHAPE), dtype=self.dtype)

    def layer(self, forward, backward, settings, reference, tolerance=None):
        xd, x = described(self.randn())
        x_ref = host(x)
        y_ref = reference(x_ref)
        yd, dy = described(self.randn(*y_ref.shape))
        y_ref.backward(host(dy))
        y, dx = garbage(dy), garbage(x)
        forward(self.handle, *settings, 1, xd, x, 0, yd, y)
        self.near(y, y_ref, tolerance)
        inputs = () if backward is checked.softmax_backward else (xd, x)
        backward(self.handle, *settings, 0.3, yd, y, yd, dy, *inputs, 0, xd, dx)
        self.near(dx, 0.3 * x_ref.grad, tolerance)

    def test_pooling(self):
        pool, window = checked.PoolingDescriptor(), ((3, 2), (1, 0), (2, 1))
        calls = (checked.pooling_forward, checked.pooling_backward, [pool])
        for mode, reference in (
            (cudnn.CUDNN_POOLING_MAX, functional.max_pool2d),
            (cudnn.CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING, functional.avg_pool2d),
        ):
            checked.set_pooling_nd_descriptor(pool, mode, NAN, *window)
            self.layer(*calls, lambda x, f=reference: f(x, (3, 2), (2, 1), (1, 0)))

    def test_activation(self):
        settings = checked.ActivationDescriptor()
        calls = (checked.activation_forward, checked.activation_backward, [settings])
        for mode, reference in (
            (cudnn.CUDNN_ACTIVATION_TANH, torch.tanh),
            (cudnn.CUDNN_ACTIVATION_SIGMOID, torch.sigmoid),
            (cudnn.CUDNN_ACTIVATION_CLIPPED_RELU, lambda x: x.clamp(0, 0.5)),
        ):
            checked.set_activation_descriptor(settings, mode, NAN, 0.5)
            self.layer(*calls, reference)

    def test_softmax(self):
        calls = (checked.softmax_forward, checked.softmax_backward)
        mode = cudnn.CUDNN_SOFTMAX_MODE_CHANNEL
        self.layer(*calls, (cudnn.CUDNN_SOFTMAX_ACCURATE, mode), lambda x: x.softmax(1))
        self.layer(*calls, (cudnn.CUDNN_SOFTMAX_LOG, mode), lambda x: x.log_softmax(1))

    def test_lrn(self):
        lrn = checked.LrnDescriptor()
        checked.set_lrn_descriptor(lrn, 3, 0.5, 0.75, 2)
        self.layer(
            checked.lrn_cross_channel_forward,
            checked.lrn_cross_channel_backward,
            (lrn, cudnn.CUDNN_LRN_CROSS_CHANNEL_DIM1),
            lambda x: functional.local_response_norm(x, 3, 0.5, 0.75, 2),
        )

    def test_op_tensor(self):
        op = checked.OpTensorDescriptor()
        multiply = cudnn.CUDNN_OP_TENSOR_MUL
        checked.set_op_tensor_descriptor(op, multiply, TYPES[self.dtype], NAN)
        a, b, c = self.randn(), self.randn(1, 5, 1, 8), self.randn()
        expected = 0.1 * host(a) * 0.3 * host(b) - 0.7 * host(c)
        checked.op_tensor(
            self.handle, op, 0.1, *described(a), 0.3, *described(b), -0.7, *described(c)
        )
        self.near(c, expected)

    def test_add_scale_and_transform(self):
        a, c = self.randn(1, 5, 1, 1), self.randn()
        expected = 0.1 * (0.3 * host(a) - 0.7 * host(c))
        checked.add_tensor(self.handle, 0.3, *described(a), -0.7, *described(c))
        checked.scale_tensor(self.handle, *described(c), 0.1)
        last = garbage(c).contiguous(memory_format=torch.channels_last)
        checked.transform_tensor(self.handle, 1, *described(c), 0, *described(last))
        self.near(last, expected)

    def test_reduction(self):
        reduce = checked.ReduceTensorDescriptor()
        checked.set_reduce_tensor_descriptor(
            reduce,
            cudnn.CUDNN_REDUCE_TENSOR_MAX,
            TYPES[self.dtype],
            NAN,
            cudnn.CUDNN_REDUCE_TENSOR_FLATTENED_INDICES,
            cudnn.CUDNN_32BIT_INDICES,
        )
        (ad, a), (cd, c) = described(self.randn()), described(self.randn(2, 1, 6, 8))
        operands = (self.handle, reduce, ad, cd)
        indices = space(checked.get_reduction_indices_size(*operands))
        room = space(checked.get_reduction_workspace_size(*operands))
        checked.reduce_tensor(
            self.handle, reduce, *indices, *room, 0.3, ad, a, 0, cd, c
        )
        values, places = host(a).max(1, keepdim=True)
        self.near(c, 0.3 * values)
        found = indices[0].view(torch.int32)[: c.numel()]
        self.assertEqual(found.tolist(), places.flatten().tolist())

    def test_spatial_transformer(self):
        handle, st = self.handle, checked.SpatialTransformerDescriptor()
        bilinear = cudnn.CUDNN_SAMPLER_BILINEAR
        checked.set_spatial_transformer_nd_descriptor(
            st, bilinear, TYPES[self.dtype], SHAPE
        )
        (xd, x), theta, dy = described(self.randn()), self.randn(2, 2, 3), self.randn()
        x_ref, theta_ref = host(x), host(theta)
        grid_ref = functional.affine_grid(theta_ref, SHAPE, align_corners=True)
        y_ref = functional.grid_sample(x_ref, grid_ref, align_corners=True)
        y_ref.backward(host(dy))
        grid, dgrid = self.randn(2, 6, 8, 2), self.randn(2, 6, 8, 2)
        y, dx, dtheta = garbage(x), garbage(x), garbage(theta)
        checked.spatial_tf_grid_generator_forward(handle, st, theta, grid)
        checked.spatial_tf_sampler_forward(handle, st, 1, xd, x, grid, 0, xd, y)
        checked.spatial_tf_sampler_backward(
            handle, st, 1, xd, x, 0, xd, dx, 1, xd, dy, grid, 0, dgrid
        )
        checked.spatial_tf_grid_generator_backward(handle, st, dgrid, dtheta)
        for found, expected in ((y, y_ref), (dx, x_ref.grad), (dtheta, theta_ref.grad)):
            self.near(found, expected)


class Doubles(Floats):
    dtype = torch.float64


class Types(Case):
    def test_set_tensor_fills_each_type(self):
        for dtype, value in (
            (torch.float16, 0.3),
            (torch.bfloat16, 0.3),
            (torch.float32, 0.3),
            (torch.float64, 0.3),
            (torch.int8, -7),
        ):
            with self.subTest(dtype):
                y = torch.zeros(SHAPE, dtype=dtype, device="cuda")
                checked.set_tensor(self.handle, *described(y), value)
                self.assertTrue(
                    torch.equal(y.cpu(), torch.full(SHAPE, value, dtype=dtype))
                )

    def test_scaling_between_two_types(self):
        kinds = (torch.float16, torch.float32, torch.float64)
        for source, result in ((a, b) for a in kinds for b in kinds if a is not b):
            with self.subTest(f"{source} to {result}"):
                x, y = randn(*SHAPE, dtype=source), randn(*SHAPE, dtype=result)
                expected = 0.3 * host(x) - 0.7 * host(y)
                checked.transform_tensor(
                    self.handle, 0.3, *described(x), -0.7, *described(y)
                )
                self.near(y, expected, 4e-3)

    def test_padding_a_tensor_and_converting_a_filter(self):
        padding = checked.TensorTransformDescriptor()
        fold = cudnn.CUDNN_TRANSFORM_FOLD
        checked.set_tensor_transform_descriptor(
            padding, NCHW, [0, 0, 1, 2], [0, 0, 3, 0], [1, 1], fold
        )
        (xd, x), yd = described(randn(*SHAPE)), checked.TensorDescriptor()
        size = checked.init_transform_dest(padding, xd, yd)
        y = torch.zeros(checked.get_tensor_nd_descriptor(yd).dim_a, device="cuda")
        self.assertEqual(size, y.nbytes)
        checked.transform_tensor_ex(self.handle, padding, 0.3, xd, x, 0, yd, y)
        self.near(y, 0.3 * functional.pad(host(x), (2, 0, 1, 3)))
        checked.set_tensor_transform_descriptor(
            padding, NCHW, [0] * 4, [0] * 4, [1, 1], fold
        )
        w = garbage(x)
        checked.transform_filter(
            self.handle, padding, 0.3, *filtered(x.double()), 0, *filtered(w)
        )
        self.near(w, 0.3 * host(x))


class Dropout(Case):
    def test_the_mask_is_kept_and_so_are_the_states(self):
        handle, dropout = self.handle, checked.DropoutDescriptor()
        states, size = space(checked.dropout_get_states_size(handle))
        checked.set_dropout_descriptor(dropout, handle, 0.25, states, size, 2**63 + 1)
        address = states.data_ptr()
        del states
        self.assertNotEqual(space(size)[0].data_ptr(), address)
        found = checked.get_dropout_descriptor(dropout, handle)
        self.assertEqual(found, (0.25, address, 2**63 + 1))
        xd, x = described(randn(8, 16, 16, 16))
        reserve = space(checked.dropout_get_reserve_space_size(xd))
        y, dy, dx = garbage(x), randn(*x.shape), garbage(x)
        checked.dropout_forward(handle, dropout, xd, x, xd, y, *reserve)
        checked.dropout_backward(handle, dropout, xd, dy, xd, dx, *reserve)
        mask = (y != 0).cpu()
        self.assertAlmostEqual(float(mask.double().mean()), 0.75, delta=0.02)
        self.near(y, host(x) * mask / 0.75)
        self.near(dx, host(dy) * mask / 0.75)

    def test_changing_only_the_ratio_keeps_the_states(self):
        handle, dropout = self.handle, checked.DropoutDescriptor()
        states, size = space(checked.dropout_get_states_size(handle))
        checked.set_dropout_descriptor(dropout, handle, 0.5, states, size, 7)
        checked.set_dropout_descriptor(dropout, handle, 0.1, None, 0, 0)
        address, alive = states.data_ptr(), weakref.ref(states)
        del states
        gc.collect()
        self.assertIsNotNone(alive())
        self.assertEqual(
            checked.get_dropout_descriptor(dropout, handle).states, address
        )
        # PyTorch would put these zeros where the states were, had they been freed.
        self.assertNotEqual(space(size)[0].data_ptr(), address)

        xd, x = described(randn(8, 8, 32, 32))
        y, reserve = garbage(x), space(checked.dropout_get_reserve_space_size(xd))
        checked.dropout_forward(handle, dropout, xd, x, xd, y, *reserve)
        self.assertAlmostEqual(float((y == 0).float().mean()), 0.1, delta=0.01)
        self.near(y, torch.where(y == 0, 0, x / 0.9))
        dropout.close()
        gc.collect()
        self.assertIsNone(alive())
