"""The checked crate for NVIDIA's headers, with the real library and no GPU."""

import re
from pathlib import Path

import pytest

from cudnngen import ir, roles
from cudnngen.roles import find_roles
from cudnngen.sources import Source, load
from tests.support import PINNED, ROOT, careless, run
from tests.support.rust import (
    build_program,
    cargo,
    check_rejected,
    generate_crate,
    lint,
)
from tests.support.spy import spy_for

PROGRAMS = Path(__file__).parent / "checked"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
FUNCTION = re.compile(
    r'((?:^///.*\n)+)#\[doc\(alias = "(\w+)"\)\]\n(#\[deprecated.*\n)?'
    r"#\[inline\]\npub (unsafe )?fn [^(]+\(([^{]*)\) -> Result",
    re.M,
)


@pytest.fixture(scope="module")
def checked(cudnn_crate):
    return cudnn_crate / "checked"


@pytest.fixture(scope="module")
def program(checked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checked")
    return build_program(folder, PROGRAMS / "real_library.rs", checked)


@pytest.mark.parametrize("check", ["descriptors", "errors", "attributes", "lifetimes"])
def test_on_the_real_library(program, check):
    run(program, check, env=NO_GPU)


def test_the_manuals_example(checked, tmp_path):
    manual = (ROOT / "docs" / "checked-rust.md").read_text("utf-8")
    run(build_program(tmp_path, manual.split("```rust")[1].split("```")[0], checked))


def test_callbacks_may_panic_call_back_in_and_be_replaced(program):
    assert "in a callback" in run(program, "callbacks").stderr


def test_100_000_cycles_do_not_grow_memory(program):
    assert int(run(program, "memory").stdout) < 512  # KiB
    assert int(run(program, "memory", "with a leak").stdout) > 5000


def test_a_missing_library_is_an_error_and_not_a_panic(program, tmp_path):
    result = run(program, "errors", env={"CUDNN_LIBRARY": tmp_path}, status=1)
    assert result.stderr.startswith("Error: cudnnCreateTensorDescriptor: ")
    assert str(tmp_path) in result.stderr


def test_careless_arguments_crash_no_safe_function(checked, tmp_path):
    built = build_program(tmp_path, careless.source(PINNED, checked), checked)
    lines = run(built, 300, env=NO_GPU).stdout.splitlines()
    successes = {name: int(count) for name, count in map(str.split, lines)}
    assert len(successes) > 130
    assert 0 < successes["get_convolution_nd_forward_output_dim"] < 300


def spelled(spy, sample):
    argument, value = sample

    def wrapped(handle, address):
        kind = spy.roles.handles[handle].name.pascal
        return f"{kind}::from_raw({address}usize as _)"

    def plain(kind, number):
        is_enum = isinstance(spy.api.definition(kind), ir.Enum)
        return f"sys::{kind.name}({number})" if is_enum else repr(number)

    match argument.role:
        case roles.Object(handle=handle, mutated=mutated, nullable=nullable):
            lent = f"&{'mut ' * mutated}{wrapped(handle, value)}"
            return (
                f"Some({lent})" if nullable and not argument.role.was_required else lent
            )
        case roles.Objects(handle=handle):
            return f"&[{', '.join(f'&{wrapped(handle, each)}' for each in value)}]"
        case roles.Value(type=kind):
            return plain(kind, value)
        case roles.InArray(element=kind):
            return f"&[{', '.join(plain(kind, each) for each in value)}]"
        case roles.Memory() | roles.Foreign():
            return f"{value}usize as _"
        case roles.InRecord():
            return "&std::mem::zeroed()"
        case roles.Element(nullable=True):
            return f"Some({value})"
    return repr(value)


def test_every_argument_reaches_its_parameter(release, cudnn_crate, tmp_path):
    spy, root = spy_for(release), cudnn_crate
    if release != PINNED:
        root = generate_crate(tmp_path / "crate", "--cudnn", release)
    lines = ["#![allow(deprecated)]", "use cudnn_checked::*;", "fn main() { unsafe {"]
    for call in spy.calls:
        given = ", ".join(spelled(spy, each) for each in spy.samples(call))
        lines.append(f"{call.name.snake}({given}).unwrap();")
    source, environment = "\n".join([*lines, "}}"]), spy.build(tmp_path)
    run(build_program(tmp_path / "calls", source, root / "checked"), env=environment)
    spy.check(environment)


def test_what_must_not_compile(checked, tmp_path):
    check_rejected(tmp_path, PROGRAMS / "rejected.rs", checked)


def test_each_release_is_whole_and_clean(release, cudnn_crate, tmp_path):
    root = cudnn_crate
    if release != PINNED:
        root = generate_crate(tmp_path, "--cudnn", release)
    lint(root / "checked")
    cargo("doc", "--no-deps", cwd=root / "checked")

    loaded = load(Source(cudnn=release), docs=False)
    calls = find_roles(loaded.api, loaded.profile).calls
    found = FUNCTION.findall((root / "checked/src/functions.rs").read_text())
    variants = ["cudnnGetMultiHeadAttnBuffers"]
    variants += ["cudnnRNNForward", "cudnnRNNBackwardData_v8"] * (release[0] != "7")
    assert [name for _, name, *_ in found] == [*calls, *variants]
    for doc, name, deprecated, unsafe, parameters in found:
        function = loaded.api.by_name[name]
        assert bool(deprecated) == (function.deprecated is not None), name
        assert bool(unsafe) == ("/// # Safety\n" in doc), name
        takes_addresses = re.search(r"\*(mut|const)|: sys::cuda", parameters)
        takes_a_graph = any(
            isinstance(each.type, ir.Named) and "BackendDescriptor_t" in each.type.name
            for each in function.parameters
        )
        trusts = takes_a_graph or calls[name].hazard or name == "cudnnFusedOpsExecute"
        assert bool(unsafe) == bool(takes_addresses or trusts), name
