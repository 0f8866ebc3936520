"""`--cudnn`, against a folder of small wheels that stands for the package index."""

import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import cudnn_header, cudnngen


@pytest.fixture
def env(tmp_path):
    index = tmp_path / "index"
    index.mkdir()
    for version in ("9.3.0.1", "9.3.1.2", "9.30.0.5"):
        name = f"nvidia_cudnn_cu12-{version}"
        with zipfile.ZipFile(index / f"{name}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(
                "nvidia/cudnn/include/cudnn.h", f'#define RELEASE "{version}"'
            )
            wheel.writestr("nvidia/cudnn/lib/libcudnn.so.9", "large")
            metadata = (
                f"Metadata-Version: 2.1\nName: nvidia-cudnn-cu12\nVersion: {version}"
            )
            wheel.writestr(f"{name}.dist-info/METADATA", metadata)
            wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0")
    cache = tmp_path / "cache"
    return {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": index, "CUDNNGEN_CACHE": cache}


def fetch(version, env, status=0):
    return cudnngen("ir", "--cudnn", version, env=env, status=status)


def test_the_installed_wheel_needs_no_download(env):
    assert f"using cuDNN 9.19.0.56: {cudnn_header()}" in fetch("9.19", env).stderr
    assert not env["CUDNNGEN_CACHE"].exists()


def test_download_then_cache_then_damage(env):
    first = fetch("9.3", env)
    assert '"9.3.1.2"' in first.stdout
    assert "downloading nvidia-cudnn-cu12==9.3.1.2" in first.stderr
    assert not list(env["CUDNNGEN_CACHE"].rglob("*.so*"))
    offline = env | {"PIP_FIND_LINKS": None}
    assert (
        fetch("9.3.1.2", offline).stdout == fetch("9.3", offline).stdout == first.stdout
    )
    next(env["CUDNNGEN_CACHE"].rglob("cudnn.h")).write_text("#define RELEASE 0")
    assert "is damaged" in fetch("9.3.1.2", offline, status=2).stderr


def test_two_runs_share_the_cache(env):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(fetch, ["latest"] * 2, [env] * 2))
    assert all('"9.30.0.5"' in each.stdout for each in results)
    assert [each.name for each in env["CUDNNGEN_CACHE"].glob("cudnn/*")] == ["9.30.0.5"]


def test_failures_leave_no_entry(env):
    assert "there are wheels of 9.3, 9.30" in fetch("9.4", env, status=2).stderr
    offline = env | {"PIP_FIND_LINKS": None}
    assert "cannot download cuDNN 9.3" in fetch("9.3", offline, status=2).stderr
    next(env["PIP_FIND_LINKS"].glob("*9.30*")).write_text("cut short")
    assert "pip could not download" in fetch("9.30", env, status=2).stderr
    assert not list(env["CUDNNGEN_CACHE"].glob("cudnn/*"))
