"""Builds each suite everywhere, and runs it where there is a GPU."""

import sys

import pytest

from tests.gpu import bundle
from tests.support import run

HIDDEN = {"CUDA_VISIBLE_DEVICES": ""}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    built = tmp_path_factory.mktemp("gpu-bundle")
    bundle.build(built, [])
    return built


@pytest.fixture(scope="module")
def why_no_gpu(folder):
    report = run(sys.executable, folder / "run.py").stdout
    return report.removeprefix("skipped: ") if report.startswith("skipped") else None


def test_without_a_gpu_the_switch_turns_a_skip_into_a_failure(folder):
    command = (sys.executable, folder / "run.py")
    assert run(*command, env=HIDDEN).stdout.startswith("skipped: ")
    failure = run(*command, "--require-gpu", env=HIDDEN, status=1)
    assert failure.stdout.startswith("failed: ")


@pytest.mark.parametrize("suite", bundle.SUITES)
def test_suite(suite, folder, why_no_gpu, request):
    if why_no_gpu and request.config.getoption("--require-gpu"):
        pytest.fail(why_no_gpu)
    if why_no_gpu and getattr(bundle.recipe(suite), "SLOW", False):
        pytest.skip(why_no_gpu)
    bundle.build(folder, [suite])
    if why_no_gpu:
        pytest.skip(f"built, but {why_no_gpu}")
    run(sys.executable, folder / "run.py", "--require-gpu", suite)
