"""The few names of the library that each language's hand-written plans need."""

from collections.abc import Mapping
from typing import NamedTuple

from cudnngen.ir import Enumerator, Function
from cudnngen.plans.checked_api import CheckedApi


class Terms(NamedTuple):
    heuristics: tuple[Enumerator, ...]  # The modes to ask, in order.
    nondeterministic: Enumerator  # An engine's numerical note.
    unsupported: Enumerator  # The status of a graph that no engine runs.
    data_types: Mapping[str, Enumerator]  # By the names of NumPy and PyTorch.
    # Of backend descriptors.
    create: Function
    finalize: Function
    destroy: Function
    execute: Function
    get_stream: Function
    set_stream: Function
    version: Function
    last_error: Function


def find_terms(checked: CheckedApi) -> Terms | None:
    """None if the API lacks one of them, and so gets no graph layer."""
    api, roles, graph = checked.api, checked.roles, checked.profile.graph
    last_error = roles.statuses.last_error
    if not (graph and graph.plans and roles.attributes and last_error):
        return None
    plans, descriptor = graph.plans, roles.handles[roles.attributes.handle]
    assert descriptor.create and descriptor.destroy
    members = {each.name: each for each in api.enumerators}
    functions = {name: call.function for name, call in roles.calls.items()}
    try:
        return Terms(
            heuristics=tuple(members[each] for each in plans.heuristics),
            nondeterministic=members[plans.nondeterministic],
            unsupported=members[plans.unsupported],
            data_types={
                name: members[each]
                for name, each in plans.data_types.items()
                if each in members
            },
            create=descriptor.create,
            finalize=functions[plans.finalize],
            destroy=descriptor.destroy,
            execute=functions[plans.execute],
            get_stream=functions[plans.get_stream],
            set_stream=functions[plans.set_stream],
            version=functions[checked.profile.version_function or ""],
            last_error=last_error,
        )
    except KeyError:
        return None
