"""CUDA's libraries as sources: releases, one's own headers, and cudnngen.toml."""

import json
import re
import shutil
import tomllib
from importlib.metadata import distribution

import pytest

from cudnngen.config import read_config
from cudnngen.errors import InputError
from cudnngen.sources import Release, Source, load
from tests.libraries.cuda_releases import CUDA_12, CUDA_13
from tests.support import cudnngen

INSTALLED = distribution("nvidia-cuda-runtime").locate_file("nvidia/cu13/include")
STATUSES = {
    "cudart": "cudaError",
    "cuda": "CUresult",
    "nvrtc": "nvrtcResult",
    "cublas": "cublasStatus_t",
    "cublaslt": "cublasStatus_t",
    "nccl": "ncclResult_t",
}


def configured(folder, *tables):
    text = "".join(f'[[bindings]]\ntargets = ["python"]\n{each}\n' for each in tables)
    (folder / "cudnngen.toml").write_text(f"format = 1\n{text}")
    return folder / "cudnngen.toml"


def manifest(folder):
    return json.loads((folder / "cudnngen-manifest.json").read_text())


@pytest.mark.parametrize(("name", "version"), [*CUDA_13.items(), *CUDA_12.items()])
def test_a_release_has_its_name_version_and_status(needs, name, version, tmp_path):
    needs(name if version in CUDA_13.values() else "everything")
    cudnngen("rust", "--release", f"{name}:{version}", "--no-docs", "-o", tmp_path)
    package = tomllib.loads((tmp_path / "Cargo.toml").read_text())["package"]
    assert package["name"] == f"{name}-sys"
    assert package["version"].split(".")[:2] == version.split(".")[:2]
    types = (tmp_path / "src" / "types.rs").read_text()
    must_use = re.findall(r"#\[must_use\]\n(?:#.*\n)*pub struct (\w+)", types)
    assert must_use == [STATUSES[name]]


def test_upgrade_shows_the_new_parameter_and_moves_a_pin_in_a_list(tmp_path):
    config = configured(tmp_path, "releases = ['cudart:12.9.79']  # Ours.")
    before = config.read_text()
    report = cudnngen("upgrade", "cudart:13.0.96", cwd=tmp_path).stdout
    changes = re.search(r"cudaMemPrefetchAsync  .*(\n {30}.*)*", report)[0]
    assert "parameter 4, unsigned int flags, is added" in changes
    assert config.read_text() == before.replace("12.9.79", "13.0.96")
    assert manifest(tmp_path / "generated/cudart/python")["version"] == "13.0.0"


def test_libraries_that_share_types_are_upgraded_together(needs, tmp_path):
    needs("cublas")
    old, new = (
        [f"{name}:{versions[name]}" for name in ("cudart", "cublas", "cublaslt")]
        for versions in (CUDA_12, CUDA_13)
    )
    config = configured(tmp_path, f"releases = {json.dumps(old)}")
    refusal = cudnngen("upgrade", *new[:2], cwd=tmp_path, status=2).stderr
    assert f"at the same time: upgrade {new[0]} {new[1]} NAME:VERSION" in refusal
    assert json.dumps(old) in config.read_text()
    cudnngen("upgrade", *new, cwd=tmp_path)
    assert json.dumps(new) in config.read_text()
    assert manifest(tmp_path / "generated/cublaslt/python")["version"] == "13.1.0"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cudart:13.0 cudart:13.1", "one library is named twice"),
        ("cudart:13.0 cuda:13.0 --from 12.9", "--from goes with one library"),
        ("cudart:13.0 cuda:13.0 --format json", "json goes with one library"),
    ],
)
def test_mistakes_in_an_upgrade_of_several(arguments, message, tmp_path):
    configured(tmp_path, "releases = ['cudart:12.9.79', 'cuda:12.9.79']")
    result = cudnngen("upgrade", *arguments.split(), cwd=tmp_path, status=2)
    assert message in result.stderr


def test_a_bare_header_keeps_its_name_and_gets_a_hint(tmp_path):
    result = cudnngen("python", "--header", INSTALLED / "nvrtc.h", "-o", tmp_path)
    assert "--profile nvrtc gives" in result.stderr
    assert manifest(tmp_path)["version"] == "0.1.0"


def test_a_bare_header_that_cannot_be_read_gets_the_hint_too():
    result = cudnngen("ir", "--header", INSTALLED / "cublas_v2.h", status=2)
    assert "--include cuda_runtime.h\nhint: there is a profile" in result.stderr


def test_the_profile_of_another_header_is_warned_of():
    result = cudnngen("ir", "--header", INSTALLED / "nvrtc.h", "--profile", "cublas")
    assert "warning: cublas: the header does not define all of" in result.stderr


def test_a_profile_for_ones_own_header(tmp_path):
    """The runtime's headers are not beside this copy, so the installed ones serve."""
    for file in ("cublas_v2.h", "cublas_api.h"):
        shutil.copy(INSTALLED / file, tmp_path)
    api = load(Source(header=tmp_path / "cublas_v2.h", profile="cublas")).api
    installed = distribution("nvidia-cublas").version.split(".")[:3]
    assert (api.name, api.version) == ("cublas", tuple(map(int, installed)))
    assert api.by_name["cublasSgemm"].function == "cublasSgemm_v2"
    assert api.by_name["cudaDataType"].foreign


def test_a_header_without_version_macros_has_its_wheels_version():
    api = load(Source(profile="nvrtc"), docs=False).api
    assert ".".join(map(str, api.version)) == distribution("nvidia-cuda-nvrtc").version


def test_against_wins_over_what_is_installed_beside_a_release(tmp_path):
    """cuBLAS 13 needs types that the runtime of CUDA 12 lacks."""
    release = f"cublas:{distribution('nvidia-cublas').version}"
    options = ("--release", release, "--against", "cudart:12.9.79")
    assert "unknown type name" in cudnngen("ir", *options, status=2).stderr


def test_the_per_thread_default_stream():
    release, macro = Release("cudart", "13.0.96"), "CUDA_API_PER_THREAD_DEFAULT_STREAM"
    api = load(Source(release=release, define=(macro,)), docs=False).api
    assert api.by_name["cudaMemcpy"].function == "cudaMemcpy_ptds"
    assert api.by_name["cudaLaunchKernel"].function == "cudaLaunchKernel_ptsz"


def test_publishing_a_list(tmp_path):
    table = 'releases = ["cudart:13.0.96", "cuda:13.0.96"]\npublish.name = "acme"'
    cudnngen("generate", "--config", configured(tmp_path, table))
    runtime, driver = (
        tomllib.loads((tmp_path / f"generated/{n}/python/pyproject.toml").read_text())
        for n in ("cudart", "cuda")
    )
    assert runtime["project"]["name"] == "acme-cudart-sys"
    extras = {"cu13": ["nvidia-cuda-runtime>=13.0.0,<14"]}
    assert runtime["project"]["optional-dependencies"] == extras
    assert driver["project"]["dependencies"] == ["acme-cudart-sys==13.0.0"]
    assert not driver["project"].get("optional-dependencies")


@pytest.mark.parametrize(
    ("tables", "against"),
    [
        (['releases = ["cudart:13.1.80", "cublas:12.9.1.4"]'], ["cudart:13.1.80"]),
        (['release = "cudart:13.1.80"', 'release = "nccl:2.28.9"'], ["cudart:13.1.80"]),
        (['release = "cudart:13.1.80"', 'release = "cublas:12.9.1.4"'], []),
        (
            [
                'release = "cudart:13.1.80"',
                'release = "cublas:13.1.0.3"\nagainst = "cudart:13.0.88"',
            ],
            ["cudart:13.0.88"],
        ),
    ],
)
def test_a_library_is_read_against_the_pinned_runtime(tables, against, tmp_path):
    job = read_config(configured(tmp_path, *tables))[-1]
    assert list(map(str, job.source.against)) == against


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('releases = ["cudart:13.0"]', "'13.0' is not exact"),
        ('releases = ["cudart"]', "is not NAME:VERSION"),
        ('releases = ["cudrat:13.0.96"]', "where the releases of cudrat are"),
        ('releases = ["cuda:13.0.96", "cuda:12.9.79"]', "names one library twice"),
        ('releases = ["cuda:13.0.96"]\nname = "a"', "'name' cannot stand beside"),
        ('releases = ["cuda:13.0.96"]\ncudnn = "9.1"', "'cudnn' cannot stand beside"),
        ('release = "nccl:2.28.9"\nagainst = "cudart:13"', "'13' is not exact"),
    ],
)
def test_mistakes(table, message, tmp_path):
    with pytest.raises(InputError, match=re.escape(message)):
        read_config(configured(tmp_path, table))
