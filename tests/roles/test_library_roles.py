"""What the checked layers of CUDA's other libraries cover, and what in them is safe."""

import re

import pytest

from cudnngen import roles
from cudnngen.ir import Pointer
from tests.libraries.cuda_releases import CUDA_13, SMALL
from tests.roles.cuda_libraries import PINNED, REVIEWED, is_safe
from tests.support import ROOT

each_release = pytest.mark.parametrize(("name", "version"), REVIEWED)

LEAST = {"cublas": 0.9, "nvrtc": 0.9, "nccl": 0.9, "cublaslt": 0.8}
SHARED = """
    device_get_attribute mem_get_info memcpy memcpy_async stream_create
    stream_synchronize stream_wait_event event_create event_record event_elapsed_time
    library_load_data library_get_kernel launch_kernel stream_begin_capture
    stream_end_capture graph_instantiate_with_flags graph_launch
"""
NEEDED = {
    "cudart": f"{SHARED} set_device get_device_properties malloc memset_async",
    "cuda": f"""{SHARED} init device_get device_primary_ctx_retain ctx_set_current
        mem_alloc memcpy_htod memcpy_dtoh module_load_data module_get_function""",
    "nvrtc": "create_program compile_program get_program_log get_ptx get_cubin",
    "cublas": "sgemm sgemm_64 sgemm_on_device gemm_ex sdot sgemm_batched set_stream",
    "cublaslt": "matmul matmul_algo_get_heuristic matmul_desc_set_attribute",
    "nccl": "get_unique_id comm_init_rank all_reduce group_start",
}


def covered(checked):
    return 1 - len(checked.roles.raw_only) / len(checked.api.functions)


@each_release
def test_the_layer_is_as_wide_as_promised(library_of, name, version):
    checked = library_of(name, version)
    assert covered(checked) >= LEAST.get(name, 0.45)
    assert set(NEEDED[name].split()) <= {each.name.snake for each in checked.calls}


@pytest.mark.parametrize(("name", "version"), PINNED)
def test_the_docs_give_each_share(library_of, name, version):
    checked = library_of(name, version)
    counts = f"{len(checked.api.functions)} | {len(checked.roles.raw_only)}"
    row = f"| `{name}` | {version} | {counts} | {covered(checked):.1%} |"
    assert row in (ROOT / "docs" / "checked-libraries.md").read_text()


@each_release
def test_each_safe_function_has_been_reviewed(library_of, name, version):
    """Read a new one against the manual. Then list it, or give it a hazard."""
    checked = library_of(name, version)
    safe = {
        each.function.name
        for each in checked.calls
        if is_safe(each._replace(is_reviewed=True), checked)
    }
    assert safe == {*checked.profile.roles.review.safe} & checked.roles.calls.keys()


@pytest.mark.parametrize("name", SMALL)
def test_the_per_thread_default_stream_changes_only_the_symbols(library_of, name):
    def layer(checked):
        return {
            call.name: (
                [type(each.role) for each in call.arguments],
                call.hazard,
                is_safe(call, checked),
            )
            for call in checked.calls
        }

    usual = library_of(name, CUDA_13[name])
    twin = library_of(name, CUDA_13[name], "CUDA_API_PER_THREAD_DEFAULT_STREAM")
    assert layer(twin) == layer(usual)
    assert twin.roles.buffer.upload.function.name.endswith("_ptds")


@each_release
def test_nothing_that_takes_an_address_or_ends_something_is_safe(
    library_of, name, version
):
    """This reads the C types and names, not the roles that would excuse them."""
    checked = library_of(name, version)
    risky = "Memcpy|Memset|Async$|Launch|Free|Destroy|Release|Unload|(Device|Ctx)Reset$"
    for call in checked.calls:
        types = [checked.api.resolve(e.type) for e in call.function.parameters]
        names = [getattr(e.type, "name", "") for e in call.function.parameters]
        untyped = [
            argument.role
            for argument, type_ in zip(call.arguments, types, strict=True)
            if isinstance(type_, Pointer) and getattr(type_.to, "name", "") == "void"
        ]
        known = roles.Object | roles.InBytes | roles.OutBytes
        if (
            re.search(risky, re.sub(r"_v\d$", "", call.function.name))
            or "CUdeviceptr" in names
            or not all(isinstance(each, known) for each in untyped)
        ):
            assert not is_safe(call, checked), call.function.name


@pytest.mark.parametrize(
    ("name", "version"), [each for each in REVIEWED if each[0].startswith("cublas")]
)
def test_every_factor_and_result_follows_the_pointer_mode(library_of, name, version):
    on_host = roles.InNumber | roles.InRecord | roles.Element | roles.Out
    seen = 0
    for call in library_of(name, version).calls:
        for parameter, _, role in call.arguments:
            is_result = parameter.name == "result" and name == "cublas"
            if is_result or parameter.name in ("alpha", "beta"):
                seen += 1
                is_host = isinstance(role, on_host | roles.OutElement)
                needed = call.mode.needed.name
                assert needed.endswith("HOST" if is_host else "DEVICE"), call.name
    assert seen >= 8
