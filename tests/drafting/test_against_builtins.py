"""The guesses, judged by the built-in profiles, which were written from the manuals."""

import pytest

from cudnngen.drafting import draft_of
from cudnngen.roles import Memory, find_roles
from cudnngen.sources import Source
from tests.drafting.editing import saved, switched_on

LIBRARIES = ["cudnn", "cublas", "cublaslt", "nvrtc", "nccl", "cudart", "cuda"]
DIFFERENCES = {
    "cudnn": "version_function",  # It has two.
    "cuda": "CUmodule",  # Several functions make one.
    # Its version is in cuBLAS's header, and its modes are attributes.
    "cublaslt": "version_macros stream pointer_modes",
}
# The least share of the built-in profile's functions that the guesses cover.
COVERED = {"cudnn": 0.65, "cublas": 0.8, "nccl": 0.55}


@pytest.fixture
def both(loaded, name, tmp_path):
    """The API, the draft with every guess on, and the built-in profile."""
    api, builtin = loaded(name).api, loaded(name).profile
    return api, saved(switched_on(draft_of(api, Source())), tmp_path), builtin


def facts(api, profile):
    roles, section = find_roles(api, profile), profile.roles
    statuses, conventions = roles.statuses, section.conventions
    handles = {e.typedef: e for e in roles.handles.values() if e.destroy}
    is_packed = profile.packed_version or profile.version_call == "packed"
    return {
        "version_macros": profile.version_macros,
        "packing": is_packed and profile.version_packings[0],
        "version_function": (profile.version_function, profile.version_call),
        "status_type": profile.status_type,
        "describe": statuses.describe and statuses.describe.name,
        "last_error": statuses.last_error and statuses.last_error.name,
        "enumerator_prefix": conventions.enumerator_prefix,
        "prefix": section.prefix.lower(),
        "stream": (section.context, section.stream),
        "streams": conventions.streams,
        "pointer_modes": section.pointer_modes,
        "addresses": conventions.addresses,
        "size_getter_suffix": conventions.size_getter_suffix,
    } | {name: (e.create.name, e.destroy.name) for name, e in handles.items()}


@pytest.mark.parametrize("name", LIBRARIES)
def test_the_guesses_are_right_but_for_those_listed(both, name):
    api, draft, builtin = both
    guessed, right = facts(api, draft), facts(api, builtin)
    differing = {key for key in right if guessed.get(key) != right[key]}
    assert differing == set(DIFFERENCES.get(name, "").split())


@pytest.mark.parametrize("name", COVERED)
def test_no_device_memory_is_taken_for_the_hosts(both, name):
    api, draft, builtin = both
    guessed, right = (find_roles(api, each).calls for each in (draft, builtin))

    def memory(calls):
        return {
            (function, each.parameter.name)
            for function in guessed.keys() & right.keys()
            for each in calls[function].arguments
            if isinstance(each.role, Memory)
        }

    assert len(guessed.keys() & right.keys()) >= COVERED[name] * len(right)
    assert memory(guessed) >= memory(right) != set()
    # What is wrongly taken for the device's is where a pointer mode says.
    assert all(right[function].mode for function, _ in memory(guessed) - memory(right))
