"""docs/loading.md, held against NVIDIA's own files."""

import re

import pytest

from tests.loading.copies import placed
from tests.support.graphs import DEVICE

SUCCESS = "0"  # Without its engines, cuDNN finalizes no descriptor.


def copy_of_cudnn(machine, folder):
    for file in machine.cudnn.parent.glob("*cudnn*"):
        placed(file, folder)
    return folder / machine.cudnn.name


def cuda_files(maps):
    return set(re.findall(r"/\S*/lib(?:cudnn|cublas|nvrtc)[^/\s]*", maps))


def test_the_wheel_with_its_engines_and_cublaslt(probe, machine):
    steps = ["load", "version", "descriptors", "finalize", "heuristics"]
    answers = probe(*steps, VIRTUAL_ENV=machine.environment)
    assert answers == [machine.text(machine.cudnn), "91900", "480", SUCCESS, "made"]


@pytest.mark.any_processor
def test_other_ways_to_the_wheel(probe, machine):
    real = machine.cudnn
    for variables in (
        {"CONDA_PREFIX": machine.environment},
        {"CUDNN_PATH": real.parents[1]},
        {machine.loader_path: real.parent},
        {"CUDNN_LIBRARY": real},
        {"CUDNN_LIBRARY": real.parents[1]},
    ):
        assert probe("load", "version", **variables) == [machine.text(real), "91900"]
    held = probe(("open", real), "load", "version", CUDNN_LIBRARY="nowhere")
    assert held[1:] == [machine.text(real), "91900"]


@pytest.mark.parametrize(
    ("present", "missing"), [((), "cudnn_graph"), (("cudnn_graph",), "cudnn_ops")]
)
def test_a_missing_sublibrary_is_named_and_can_be_put_right(
    probe, machine, tmp_path, present, missing
):
    chosen = tmp_path / "chosen"
    for stem in ("cudnn", *present):
        placed(machine.cudnn.with_name(machine.file(stem, 9)), chosen)
    whole = copy_of_cudnn(machine, tmp_path / "whole").parent
    repair = [("move", chosen, tmp_path / "old"), ("move", whole, chosen)]
    answers = probe("load", "create", *repair, "version", CUDNN_LIBRARY=chosen)
    main = machine.text(chosen / machine.cudnn.name)
    for message in answers[:2]:
        assert f"{main} needs {machine.file(missing, 9)}, which cannot" in message
    assert answers[2:] == ["done", "done", "91900"]


def test_without_cublaslt_checked_calls_and_graphs_refuse(probe, machine, tmp_path):
    steps = ["finalize", "pointwise", "heuristics", ("graph", DEVICE), "version"]
    main = copy_of_cudnn(machine, tmp_path / "nvidia" / "cudnn" / "lib")
    status, made, *messages, version = probe(*steps, CUDNN_LIBRARY=main)
    assert (status, made, version) == (SUCCESS, "made", "91900")
    for message in messages:
        assert f"needs {machine.file('cublasLt', 13)}, which cannot be" in message


@pytest.mark.linux
def test_all_parts_come_from_one_copy_and_only_when_needed(
    probe, machine, copies, tmp_path
):
    other = copies.cudnn(tmp_path).parent
    steps = ["descriptors", "pointwise", "maps", "finalize", "maps"]
    answers = probe(*steps, VIRTUAL_ENV=machine.environment, LD_LIBRARY_PATH=other)
    early, late = cuda_files(answers[2]), cuda_files(answers[4])
    assert late == {str(e.resolve()) for e in machine.cudnn.parent.glob("libcudnn*")}
    assert early == {e for e in late if not re.search("engines|heuristic", e)}


@pytest.mark.linux
def test_an_environment_made_of_links(probe, machine, tmp_path):
    """As `uv --link-mode symlink` makes it: each wheel has a folder in uv's cache."""
    nvidia = tmp_path / "lib/python3.12/site-packages/nvidia"
    cublas = machine.site / "nvidia/cu13/lib/libcublasLt.so.13"
    for file in (*machine.cudnn.parent.glob("libcudnn*"), cublas):
        wheel = file.parents[1].name
        link = nvidia / wheel / "lib" / file.name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(placed(file, tmp_path / "cache" / f"of-{wheel}"))
    steps = ["load", "finalize", "raw-heuristics", "heuristics"]
    main, *answers = probe(*steps, VIRTUAL_ENV=tmp_path)
    assert (nvidia / "cudnn/lib/libcudnn.so.9").samefile(main)
    assert answers == [SUCCESS, SUCCESS, "made"]


@pytest.mark.linux
def test_a_folder_with_the_unversioned_name_alone(probe, machine, tmp_path):
    link = tmp_path / "libcudnn.so"
    link.symlink_to(machine.cudnn)
    main, *answers = probe("load", "finalize", "heuristics", CUDNN_LIBRARY=tmp_path)
    assert link.samefile(main)
    assert answers == [SUCCESS, "made"]
