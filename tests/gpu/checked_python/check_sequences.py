import ctypes
import gc
import itertools

import cudnn_sys as cudnn
from common import DOUBLE, FLOAT, Case, described, garbage, host, randn, space, torch
from cudnn_sys import checked

TIME, BATCH, INPUT, HIDDEN = 6, 3, 5, 4
LENGTHS = [6, 4, 2]
TRAINING = cudnn.CUDNN_FWD_MODE_TRAINING


def on_device(values):
    return torch.tensor(values, dtype=torch.int32, device="cuda")


def sequences(width, fill=None):
    descriptor = checked.RnnDataDescriptor()
    layout = cudnn.CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED
    checked.set_rnn_data_descriptor(
        descriptor, DOUBLE, layout, TIME, width, LENGTHS, fill
    )
    return descriptor


class Rnn(Case):
    def network(self, cell):
        """Its dropout descriptor is closed, and its states dropped, before any use."""
        rnn = checked.RnnDescriptor()
        with checked.DropoutDescriptor() as dropout:
            states = space(checked.dropout_get_states_size(self.handle))
            checked.set_dropout_descriptor(dropout, self.handle, 0, *states, 1)
            checked.restore_dropout_descriptor(dropout, self.handle, 0, *states, 1)
            checked.set_rnn_descriptor_v8(
                rnn,
                cudnn.CUDNN_RNN_ALGO_STANDARD,
                cell,
                cudnn.CUDNN_RNN_DOUBLE_BIAS,
                cudnn.CUDNN_UNIDIRECTIONAL,
                cudnn.CUDNN_LINEAR_INPUT,
                *(DOUBLE, DOUBLE, cudnn.CUDNN_DEFAULT_MATH, INPUT, HIDDEN, HIDDEN, 2),
                dropout,
                cudnn.CUDNN_RNN_PADDED_IO_ENABLED,
            )
        gc.collect()
        return rnn

    def pieces(self, rnn, weights, model):
        """Each gate's matrix and bias in cuDNN's weight space, beside PyTorch's."""
        shapes = checked.TensorDescriptor(), checked.TensorDescriptor()
        gates = len(model.bias_ih_l0) // HIDDEN
        for layer, gate in itertools.product(range(2), range(2 * gates)):
            addresses = checked.get_rnn_weight_params(
                self.handle, rnn, layer, weights.nbytes, weights, gate, *shapes
            )
            for kind, shape, at in zip(
                ("weight", "bias"), shapes, addresses, strict=True
            ):
                start = (at - weights.data_ptr()) // 8
                count = checked.get_tensor_size_in_bytes(shape) // 8
                whole = getattr(model, f"{kind}_{'ih'[gate // gates]}h_l{layer}")
                rows = gate % gates * HIDDEN
                yield slice(start, start + count), whole, slice(rows, rows + HIDDEN)

    def test_lstm(self):
        self.train(cudnn.CUDNN_LSTM, torch.nn.LSTM, describe_cells=True)

    def test_a_gru_needs_no_cell_descriptor(self):
        self.train(cudnn.CUDNN_GRU, torch.nn.GRU, describe_cells=False)

    def test_an_lstm_without_cell_states_needs_none_either(self):
        self.train(cudnn.CUDNN_LSTM, torch.nn.LSTM, describe_cells=False)

    def train(self, cell, module, describe_cells):
        handle, rnn = self.handle, self.network(cell)
        model = module(INPUT, HIDDEN, 2).double()
        size = checked.get_rnn_weight_space_size(handle, rnn)
        weights = torch.zeros(size // 8, dtype=torch.float64, device="cuda")
        for place, whole, rows in self.pieces(rnn, weights, model):
            weights[place] = whole.detach()[rows].flatten()
        x, dy = (randn(TIME, BATCH, n, dtype=torch.float64) for n in (INPUT, HIDDEN))
        hd, hx = described(randn(2, BATCH, HIDDEN, dtype=torch.float64))
        xd, yd, lengths = sequences(INPUT), sequences(HIDDEN, 0.3), on_device(LENGTHS)
        work, reserve = map(
            space, checked.get_rnn_temp_space_sizes(handle, rnn, TRAINING, xd)
        )
        spaces = (work[1], work[0], reserve[1], reserve[0])
        y, hy, dx, dhx = garbage(dy), garbage(hx), torch.zeros_like(x), garbage(hx)
        dweights, cd = torch.zeros_like(weights), hd if describe_cells else None
        forward = (handle, rnn, TRAINING, lengths, xd, x, yd, y, hd, hx, hy)
        backward = (handle, rnn, lengths, yd, y, dy, xd, dx, hd, hx, None, dhx)
        rest = (size, weights, *spaces)
        checked.rnn_forward(*forward, cd, None, None, *rest)
        checked.rnn_backward_data_v8(*backward, cd, None, None, None, *rest)
        if not describe_cells:
            y, hy, dx, dhx = garbage(dy), garbage(hx), torch.zeros_like(x), garbage(hx)
            checked.rnn_forward_without_cell(*forward[:7], y, hd, hx, hy, *rest)
            checked.rnn_backward_data_v8_without_cell(
                *(handle, rnn, lengths, yd, y, dy, xd, dx, hd, hx, None, dhx), *rest
            )
        checked.rnn_backward_weights_v8(
            *(handle, rnn, cudnn.CUDNN_WGRAD_MODE_ADD, lengths, xd, x, hd, hx, yd, y),
            *(size, dweights, *spaces),
        )

        x_ref, hx_ref, pack = host(x), host(hx), torch.nn.utils.rnn
        inputs = pack.pack_padded_sequence(x_ref, LENGTHS)
        if module is torch.nn.LSTM:
            packed, (hy_ref, _) = model(inputs, (hx_ref, torch.zeros_like(hx_ref)))
        else:
            packed, hy_ref = model(inputs, hx_ref)
        y_ref, _ = pack.pad_packed_sequence(packed, padding_value=0.3)
        y_ref.backward(host(dy))
        self.near(y, y_ref)
        self.near(hy, hy_ref)
        self.near(dhx, hx_ref.grad)
        for item, length in enumerate(LENGTHS):
            self.near(dx[:length, item], x_ref.grad[:length, item])
        for place, whole, rows in self.pieces(rnn, weights, model):
            self.near(dweights[place], whole.grad[rows].flatten())


class Ctc(Case):
    labels, label_lengths, input_lengths = (1, 2, 2, 3, 4, 1), (3, 2, 1), (6, 5, 6)
    algo = cudnn.CUDNN_CTC_LOSS_ALGO_DETERMINISTIC

    def setUp(self):
        super().setUp()
        self.ctc = checked.CtcLossDescriptor()
        softmax = cudnn.CUDNN_LOSS_NORMALIZATION_SOFTMAX
        zero = cudnn.CUDNN_CTC_ZERO_OOB_GRADIENTS
        checked.set_ctc_loss_descriptor_v9(self.ctc, FLOAT, softmax, zero, 3)
        self.lists = (self.labels, self.label_lengths, self.input_lengths)
        self.scores = described(randn(TIME, BATCH, 5))
        self.gradients = described(torch.zeros_like(self.scores[1]))
        self.costs = garbage(randn(BATCH))

    def compare(self):
        scores = host(self.scores[1])
        costs = torch.nn.functional.ctc_loss(
            scores.log_softmax(2),
            torch.tensor(self.labels),
            self.input_lengths,
            self.label_lengths,
            reduction="none",
        )
        costs.sum().backward()
        self.near(self.costs, costs)
        self.near(self.gradients[1], scores.grad)

    def test_labels_on_the_host(self):
        how, descriptors = (self.algo, self.ctc), (self.scores[0], self.gradients[0])
        size = checked.get_ctc_loss_workspace_size(
            self.handle, *descriptors, *self.lists, *how
        )
        inputs = (self.handle, *self.scores, *self.lists, self.costs)
        checked.ctc_loss(*inputs, *self.gradients, *how, *space(size))
        self.compare()

    def test_labels_on_the_device(self):
        how = (self.handle, self.algo, self.ctc)
        size = checked.get_ctc_loss_workspace_size_v8(
            *how, self.scores[0], self.gradients[0]
        )
        inputs = (*how, *self.scores, *map(on_device, self.lists), self.costs)
        checked.ctc_loss_v8(*inputs, *self.gradients, size, space(size)[0])
        self.compare()


class Attention(Case):
    heads, projected = 2, 4

    def setUp(self):
        super().setUp()
        self.attention, dropout = checked.AttnDescriptor(), checked.DropoutDescriptor()
        states = space(checked.dropout_get_states_size(self.handle))
        checked.set_dropout_descriptor(dropout, self.handle, 0, *states, 1)
        checked.set_attn_descriptor(
            *(self.attention, 0, self.heads, 0.5, DOUBLE, DOUBLE),
            *(cudnn.CUDNN_DEFAULT_MATH, dropout, dropout, INPUT, INPUT, INPUT),
            *(self.projected, self.projected, self.projected, INPUT),
            *(TIME, TIME, BATCH, 1),
        )
        self.data = checked.SeqDataDescriptor()
        axes = (
            cudnn.CUDNN_SEQDATA_BATCH_DIM,
            cudnn.CUDNN_SEQDATA_BEAM_DIM,
            cudnn.CUDNN_SEQDATA_TIME_DIM,
            cudnn.CUDNN_SEQDATA_VECT_DIM,
        )
        shape = (TIME, BATCH, 1, INPUT)
        checked.set_seq_data_descriptor(
            self.data, DOUBLE, shape, axes, [TIME] * BATCH, None
        )

    def projections(self, weights, values):
        """For q, k, v and the output, a heads x to x from view of `values`."""
        for kind in map(cudnn.cudnnMultiHeadAttnWeightKind_t, range(4)):
            descriptor = checked.TensorDescriptor()
            address = checked.get_multi_head_attn_weights(
                self.handle, self.attention, kind, weights.nbytes, weights, descriptor
            )
            _, shape, strides = checked.get_tensor_nd_descriptor(descriptor)
            yield values.as_strided(shape, strides, (address - weights.data_ptr()) // 8)

    def reference(self, inputs, weights, values):
        *inward, outward = self.projections(weights, values)
        heads = [
            torch.einsum("hpi,bti->bhtp", *pair)
            for pair in zip(inward, inputs, strict=True)
        ]
        mixed = torch.nn.functional.scaled_dot_product_attention(
            *heads, is_causal=True, scale=0.5
        )
        return torch.einsum("hop,bhtp->bto", outward, mixed)

    def test_inference_with_its_own_sizes(self):
        how, data = (self.handle, self.attention), self.data
        size, work = checked.get_multi_head_attn_buffers_for_inference(*how)
        raw = ctypes.c_size_t(), ctypes.c_size_t()
        pointers = (each.raw for each in how)
        self.assertFalse(cudnn.cudnnGetMultiHeadAttnBuffers(*pointers, *raw, None))
        self.assertEqual([size, work], [each.value for each in raw])

        weights = randn(size // 8, dtype=torch.float64)
        q, k, v = (randn(BATCH, TIME, INPUT, dtype=torch.float64) for _ in range(3))
        out, lengths = garbage(q), on_device([TIME] * BATCH)
        windows = ([0] * TIME, range(1, TIME + 1), lengths, lengths)
        checked.multi_head_attn_forward(
            *(*how, -1, *windows, data, q, None, data, k, data, v, data, out),
            *(size, weights, work, space(work)[0], 0, None),
        )
        self.near(out, self.reference(map(host, (q, k, v)), weights, host(weights)))

    def test_causal_attention(self):
        how, data = (self.handle, self.attention), self.data
        size, work, reserve = checked.get_multi_head_attn_buffers(*how)
        spaces = (work, space(work)[0], reserve, space(reserve)[0])
        weights = randn(size // 8, dtype=torch.float64)
        q, k, v, dout = (
            randn(BATCH, TIME, INPUT, dtype=torch.float64) for _ in range(4)
        )
        out, dq, dk, dv = (garbage(q) for _ in range(4))
        dweights, lengths = torch.zeros_like(weights), on_device([TIME] * BATCH)
        windows = ([0] * TIME, range(1, TIME + 1), lengths, lengths)
        checked.multi_head_attn_forward(
            *(*how, -1, *windows, data, q, None, data, k, data, v, data, out),
            *(size, weights, *spaces),
        )
        checked.multi_head_attn_backward_data(
            *(*how, *windows, data, dout, data, dq, q, data, dk, k, data, dv, v),
            *(size, weights, *spaces),
        )
        checked.multi_head_attn_backward_weights(
            *(*how, cudnn.CUDNN_WGRAD_MODE_ADD, data, q, data, k, data, v, data, dout),
            *(size, weights, dweights, *spaces),
        )

        *inputs, weights_ref = map(host, (q, k, v, weights))
        expected = self.reference(inputs, weights, weights_ref)
        expected.backward(host(dout))
        self.near(out, expected)
        for found, each in zip(
            (dq, dk, dv, dweights), (*inputs, weights_ref), strict=True
        ):
            self.near(found, each.grad)
