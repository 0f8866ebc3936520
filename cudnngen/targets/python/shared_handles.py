"""One class for all pointers to a struct, also across packages."""

from dataclasses import replace

from cudnngen import ir
from cudnngen.targets.bindings import Bindings


def with_shared_handles(bindings: Bindings) -> Bindings:
    """Imports the handles that other bindings have for the structs that we share.

    The first typedef of a pointer becomes its class, and the others become names for
    that. So with `cudaStream_t` imported and first, `CUstream` is the same class.
    """
    api, uses = bindings.api, []
    first: dict[str, ir.Typedef] = {}
    for used in bindings.uses:
        handles = {each.name: each for each in used.handles if is_free(api, each)}
        uses.append(replace(used, types=used.types.union(handles)))
        first = handles | first
    if not first:
        return bindings
    rest = (each for each in api.declarations if each.name not in first)
    api = replace(api, declarations=(*first.values(), *rest))
    return replace(bindings, api=api, uses=tuple(uses))


def is_free(api: ir.Api, handle: ir.Typedef) -> bool:
    """Whether the API lacks the name, or means the same by it."""
    ours = api.by_name.get(handle.name)
    is_same = isinstance(ours, ir.Typedef) and ours.type == handle.type
    return is_same or handle.name not in api.names
