"""The search for engines that can run an operation graph."""

from __future__ import annotations

from collections.abc import Iterator

from . import _terms, descriptors
from ._context import Context
from ._plan import Plan
from ._signature import Signature


def working(
    graph: descriptors.OperationGraph,
    signature: Signature,
    context: Context,
    max_workspace: int | None,
    deterministic: bool,
) -> Iterator[Plan]:
    """Plans, likeliest to be fast first. If there is none, the error says why."""
    reasons: list[str] = []
    is_found = False
    for config in suggested(graph, context, reasons):
        try:
            if deterministic and is_nondeterministic(config):
                reasons.append("an engine is not deterministic")
                continue
            compiled = descriptors.ExecutionPlan(
                handle=context.building_handle,
                engine_config=config,
                **context.described,
            )
        except _terms.Error as error:
            reasons.append(error.message or repr(error.status))
            continue
        plan = Plan(compiled, signature, context)
        if max_workspace is not None and plan.workspace_size > max_workspace:
            needs = f"an engine needs {plan.workspace_size} bytes of workspace"
            reasons.append(f"{needs}, and the limit is {max_workspace}")
            continue
        is_found = True
        yield plan
    if not is_found:
        why = "; ".join(dict.fromkeys(filter(None, reasons))) or "no reason is given"
        raise _terms.unsupported(f"no engine runs this graph: {why}")


def suggested(
    graph: descriptors.OperationGraph, context: Context, reasons: list[str]
) -> Iterator[descriptors.EngineConfig]:
    for mode in _terms.HEURISTICS:
        _terms.last_error()  # Reading it clears what an earlier call left.
        try:
            configs = descriptors.EngineHeuristics(
                operation_graph=graph, mode=mode, **context.described
            ).results
        except _terms.Error as error:
            reasons.append(error.message or repr(error.status))
            continue
        if not configs:
            reasons.append(_terms.last_error())
        yield from configs


def is_nondeterministic(config: descriptors.EngineConfig) -> bool:
    return _terms.NONDETERMINISTIC in config.engine.numerical_notes
