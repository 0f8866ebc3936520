"""Attention and its gradients, against the formula in doubles."""

from pathlib import Path

import torch
from comparing import Comparison, call, exact, randn, run
from cudnn_sys import graph

HALF, BFLOAT = torch.float16, torch.bfloat16


def formula(q, k, v, causal=False, scale=None, key_lengths=None, **_):
    """The output, and the log-sum-exp of each query's scores."""
    k, v = (each.repeat_interleave(q.shape[1] // k.shape[1], 1) for each in (k, v))
    scores = q @ k.mT * (q.shape[3] ** -0.5 if scale is None else scale)
    rows, columns = (torch.arange(each, device="cuda") for each in scores.shape[2:])
    if causal:
        scores = scores.masked_fill(columns > rows[:, None], -torch.inf)
    if key_lengths is not None:
        scores = scores.masked_fill(
            columns >= key_lengths.view(-1, 1, 1, 1), -torch.inf
        )
    return scores.softmax(-1) @ v, scores.logsumexp(-1, keepdim=True)


def unpadded(tensor, lengths):
    """With zeros for the positions past each sequence's length."""
    if lengths is None:
        return tensor
    positions = torch.arange(tensor.shape[2], device="cuda")[:, None]
    return tensor.masked_fill(positions >= lengths.view(-1, 1, 1, 1), 0)


def heads(dtype, queries=256, keys=256, groups=8, size=64, value_size=64):
    return (
        randn(2, 8, queries, size, dtype=dtype),
        randn(2, groups, keys, size, dtype=dtype),
        randn(2, groups, keys, value_size, dtype=dtype),
    )


def lengths(queries, keys):
    return {
        "query_lengths": torch.tensor(queries, dtype=torch.int32, device="cuda"),
        "key_lengths": torch.tensor(keys, dtype=torch.int32, device="cuda"),
    }


class Attention(Comparison):
    def infer(self, q, k, v, **options):
        expected, _ = formula(*map(exact, (q, k, v)), **options)
        self.near(call("attention", q, k, v, **options), expected)

    def train(self, q, k, v, deterministic=False, **options):
        queries, keys = options.get("query_lengths"), options.get("key_lengths")
        references = [exact(each) for each in (q, k, v)]
        expected, sums = formula(*references, **options)
        fields = "output statistics"
        o, statistics = call("attention_training", q, k, v, fields=fields, **options)
        self.near(unpadded(o, queries), unpadded(expected, queries))
        self.near(unpadded(statistics, queries), unpadded(sums, queries))

        d_output = torch.randn_like(o)
        expected.backward(unpadded(d_output, queries).double())
        gradients = call(
            "attention_backward",
            *(d_output, q, k, v, o, statistics),
            fields="dq dk dv",
            build={"deterministic": deterministic},
            deterministic=deterministic,
            **options,
        )
        limits = (queries, keys, keys)
        for found, reference, limit in zip(gradients, references, limits, strict=True):
            self.near(unpadded(found, limit), reference.grad)

    def test_inference(self):
        self.infer(*heads(HALF))

    def test_causal_inference(self):
        self.infer(*heads(BFLOAT), causal=True)

    def test_one_query_of_grouped_heads(self):
        self.infer(*heads(BFLOAT, queries=1, keys=333, groups=2))

    def test_one_array_for_all_three(self):
        x = randn(2, 8, 256, 64, dtype=HALF)
        self.infer(x, x, x, causal=True)

    def test_one_tensor_for_both_lengths(self):
        q, k, v = heads(HALF)
        both = torch.tensor([100, 31], dtype=torch.int32, device="cuda")
        for causal in (False, True):
            g = graph.Graph()
            given = {g.input(each): each for each in (q, k, v, both)}
            *qkv, shared = given
            o = g.attention(
                *qkv, causal=causal, query_lengths=shared, key_lengths=shared
            )
            (found,) = run(g.build([o]), given)
            expected, _ = formula(*map(exact, (q, k, v)), causal, key_lengths=both)
            self.near(found, unpadded(expected, both))

    def test_training(self):
        self.train(*heads(BFLOAT))

    def test_causal_with_a_scale(self):
        self.train(*heads(HALF, size=128, value_size=128), causal=True, scale=0.05)

    def test_grouped_queries_of_odd_sizes(self):
        self.train(*heads(HALF, queries=77, keys=201, groups=2, value_size=128))

    def test_lengths(self):
        self.train(*heads(HALF, keys=384), **lengths([256, 31], [100, 384]))

    def test_causal_lengths_with_one_key_head(self):
        options = lengths([130, 256], [130, 256])
        self.train(*heads(BFLOAT, groups=1), causal=True, **options)

    def test_slices_of_one_projection(self):
        q, k, v = randn(2, 200, 3, 8, 64, dtype=HALF).permute(2, 0, 3, 1, 4)
        self.train(q, k, v, causal=True)

    def test_deterministic_gradients(self):
        self.train(*heads(HALF), causal=True, deterministic=True)

    def test_plan_that_was_built_with_no_gpu(self):
        if torch.cuda.get_device_capability() != (9, 0):
            self.skipTest("the plan is for Hopper")
        text = Path(__file__).with_name("attention-backward-plan.json").read_text()
        plan = graph.Plan.from_json(text)
        q, k, v, d_output = randn(4, 2, 512, 8, 64, dtype=BFLOAT).transpose(2, 3)
        references = [exact(each) for each in (q, k, v)]
        expected, sums = formula(*references, causal=True)
        expected.backward(d_output.double())
        o = torch.empty_like(q).copy_(expected.detach())
        arrays = (q, k, v, d_output, o, sums.detach().float())
        gradients = run(plan, dict(zip(plan.inputs, arrays, strict=True)))
        for found, reference in zip(gradients, references, strict=True):
            self.near(found, reference.grad)
