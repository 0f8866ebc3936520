"""Autotuning: choosing among plans by running them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice

from ..checked._driver import DriverError
from . import _gpu, _terms
from ._plan import Plan

CANDIDATES = 16  # Each may take a second to compile, and the likeliest come first.
ROUNDS, RUNS = 3, 5


def fastest(plans: Iterator[Plan], timer: Callable[[Plan], float] | None) -> Plan:
    timed, failure = [], None
    for plan in islice(plans, CANDIDATES):
        try:
            timed.append(((timer or time_on_zeros)(plan), plan))
        except (_terms.Error, DriverError) as error:  # Its workspace may not fit.
            failure = error
    if not timed:
        raise _terms.unsupported(f"no engine could be timed: {failure}") from failure
    return min(timed, key=lambda each: each[0])[1]


def time_on_zeros(plan: Plan) -> float:
    with ExitStack() as stack:
        arrays = {
            each: stack.enter_context(_gpu.zeros(each.nbytes))
            for each in (*plan.inputs, *plan.outputs)
        }
        workspace = stack.enter_context(_gpu.zeros(plan.workspace_size))
        # Wait for the zeros, since the plan's stream may not.
        _gpu.seconds(lambda: None, 0)
        stream = plan._context.stream_for(None, plan._context.ordinal)

        def queue() -> None:
            for _ in range(RUNS):
                plan.run(arrays, workspace=workspace, stream=stream)

        return min(_gpu.seconds(queue, stream) for _ in range(ROUNDS)) / RUNS
