"""CUDA's own cuda.h, whose habits are not cuDNN's, under small profiles."""

from importlib.metadata import distribution

import pytest

from cudnngen.roles import Fixed, find_roles
from cudnngen.sources import Source, load
from tests.support.rust import generate_crate

HEADER = distribution("nvidia-cuda-runtime").locate_file("nvidia/cu13/include/cuda.h")
START = 'status_type = "CUresult"\n[roles]\nprefix = "cu"\n'
PROFILES = {
    1: f"format = 1\n{START}",
    2: f"""format = 2\n{START}
        conventions.lifetimes = {{ Destroy = "Create" }}
        conventions.verbs = {{ get = "get", set = "set" }}
        conventions.single_pointers = true
        conventions.addresses = "CUdeviceptr"
    """,
}
FOUR_FLOATS = {
    1: "lengths.cuTexRefGetBorderColor.pBorderColor = { fixed = 4 }",
    2: 'parameters = [{ names = "pBorderColor", length.fixed = 4 }]',
}


@pytest.mark.parametrize("format_", PROFILES)
def test_an_address_is_unsafe_and_an_array_is_not_one_number(format_, tmp_path):
    profile = tmp_path / "cuda.toml"
    profile.write_text(PROFILES[format_])
    source = ("--header", HEADER, "--profile", profile, "--no-docs")
    crate = generate_crate(tmp_path / "crate", *source)
    functions = (crate / "checked/src/functions.rs").read_text()
    assert "pub unsafe fn memset_d8_v2(" in functions
    assert "pub fn tex_ref_get_flags(" in functions
    assert "tex_ref_get_border_color" not in functions

    profile.write_text(PROFILES[format_] + FOUR_FLOATS[format_])
    loaded = load(Source(header=HEADER, profile=profile), docs=False)
    call = find_roles(loaded.api, loaded.profile).calls["cuTexRefGetBorderColor"]
    assert call.argument("pBorderColor").role.capacity == Fixed(4)
