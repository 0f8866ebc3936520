import cudnn_sys as cudnn
from common import (
    DOUBLE,
    FLOAT,
    NAN,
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

GEOMETRY = {"padding": (1, 0), "stride": (2, 1), "dilation": (1, 2)}
ALPHA, BETA = 0.3, -0.7  # Neither is exact as a float, so a wrong width shows.


def convolution(compute=FLOAT, groups=1):
    conv = checked.ConvolutionDescriptor()
    mode = cudnn.CUDNN_CROSS_CORRELATION
    checked.set_convolution_nd_descriptor(conv, *GEOMETRY.values(), mode, compute)
    checked.set_convolution_math_type(conv, cudnn.CUDNN_FMA_MATH)
    checked.set_convolution_group_count(conv, groups)
    return conv


def working(results):
    return next(each for each in results if each.status == cudnn.CUDNN_STATUS_SUCCESS)


class Convolution(Case):
    def test_f32(self):
        self.check(torch.float32)

    def test_f16(self):
        self.check(torch.float16)

    def test_f64(self):
        self.check(torch.float64)

    def test_groups(self):
        self.check(torch.float32, groups=2)

    def check(self, dtype, groups=1):
        handle = self.handle
        conv = convolution(DOUBLE if dtype is torch.float64 else FLOAT, groups)
        xd, x = described(randn(2, 4, 9, 11, dtype=dtype))
        wd, w = filtered(randn(6, 4 // groups, 3, 2, dtype=dtype))
        shape = checked.get_convolution_nd_forward_output_dim(conv, xd, wd)
        yd, dy = described(randn(*shape, dtype=dtype))
        x_ref, w_ref = host(x), host(w)
        y_ref = torch.conv2d(x_ref, w_ref, groups=groups, **GEOMETRY)
        y_ref.backward(host(dy))

        operands = (handle, xd, wd, conv, yd)
        most = checked.get_convolution_forward_algorithm_max_count(handle)
        algo = working(checked.find_convolution_forward_algorithm(*operands, most)).algo
        room = space(checked.get_convolution_forward_workspace_size(*operands, algo))
        y = dy.clone()
        checked.convolution_forward(
            handle, ALPHA, xd, x, wd, w, conv, algo, *room, BETA, yd, y
        )
        self.near(y, ALPHA * y_ref + BETA * host(dy))

        operands = (handle, wd, yd, conv, xd)
        most = checked.get_convolution_backward_data_algorithm_max_count(handle)
        found = checked.find_convolution_backward_data_algorithm(*operands, most)
        algo = working(found).algo
        size = checked.get_convolution_backward_data_workspace_size(*operands, algo)
        dx = x.clone()
        checked.convolution_backward_data(
            handle, ALPHA, wd, w, yd, dy, conv, algo, *space(size), BETA, xd, dx
        )
        self.near(dx, ALPHA * x_ref.grad + BETA * x_ref)

        operands = (handle, xd, yd, conv, wd)
        most = checked.get_convolution_backward_filter_algorithm_max_count(handle)
        found = checked.find_convolution_backward_filter_algorithm(*operands, most)
        algo = working(found).algo
        size = checked.get_convolution_backward_filter_workspace_size(*operands, algo)
        dw = w.clone()
        checked.convolution_backward_filter(
            handle, ALPHA, xd, x, yd, dy, conv, algo, *space(size), BETA, wd, dw
        )
        self.near(dw, ALPHA * w_ref.grad + BETA * w_ref)

        bd, db = described(garbage(randn(1, 6, 1, 1, dtype=dtype)))
        checked.convolution_backward_bias(handle, ALPHA, yd, dy, 0, bd, db)
        self.near(db, ALPHA * host(dy).sum((0, 2, 3), keepdim=True))

    def test_each_search_returns_no_more_than_was_requested(self):
        handle, conv, room = self.handle, convolution(), space(1 << 24)
        xd, x = described(randn(2, 4, 9, 11))
        wd, w = filtered(randn(6, 4, 3, 2))
        yd, y = described(randn(2, 6, 5, 9))
        for results in (
            checked.get_convolution_forward_algorithm_v7(handle, xd, wd, conv, yd, 2),
            checked.get_convolution_backward_data_algorithm_v7(
                handle, wd, yd, conv, xd, 2
            ),
            checked.get_convolution_backward_filter_algorithm_v7(
                handle, xd, yd, conv, wd, 2
            ),
            checked.find_convolution_forward_algorithm_ex(
                handle, xd, x, wd, w, conv, yd, y, 2, *room
            ),
            checked.find_convolution_backward_data_algorithm_ex(
                handle, wd, w, yd, y, conv, xd, x, 2, *room
            ),
            checked.find_convolution_backward_filter_algorithm_ex(
                handle, xd, x, yd, y, conv, wd, w, 2, *room
            ),
        ):
            self.assertEqual(len({each.algo for each in results}), 2)
            self.assertIs(results[0].status, cudnn.CUDNN_STATUS_SUCCESS)
        everything = checked.get_convolution_forward_algorithm_v7(
            handle, xd, wd, conv, yd, 100
        )
        self.assertEqual({each.algo for each in everything}, set(range(8)))

    def test_bias_and_activation(self):
        conv, relu = convolution(), checked.ActivationDescriptor()
        checked.set_activation_descriptor(relu, cudnn.CUDNN_ACTIVATION_RELU, NAN, 0)
        x, w = described(randn(2, 4, 9, 11)), filtered(randn(6, 4, 3, 2))
        z, bias = described(randn(2, 6, 5, 9)), described(randn(1, 6, 1, 1))
        y = described(garbage(z[1]))
        algo = cudnn.CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM
        first = (self.handle, ALPHA, *x, *w, conv, algo, *space(1 << 24))
        checked.convolution_bias_activation_forward(*first, BETA, *z, *bias, relu, *y)
        product = torch.conv2d(host(x[1]), host(w[1]), **GEOMETRY)
        self.near(y[1], (ALPHA * product + BETA * host(z[1]) + host(bias[1])).relu())
