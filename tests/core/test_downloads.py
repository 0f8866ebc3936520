"""`--release`, against a folder of small wheels that stands for the package index."""

import os
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from packaging.tags import platform_tags

from cudnngen.sources.libraries import Library
from tests.support import cudnn_header, cudnngen

YANKED = 'data-yanked="It is broken."'


@pytest.fixture
def env(tmp_path):
    index = tmp_path / "index"
    index.mkdir()
    for version in ("9.3.0.1", "9.3.1.2", "9.30.0.5"):
        files = {
            "nvidia/cudnn/include/cudnn.h": f'#define RELEASE "{version}"',
            "nvidia/cudnn/lib/libcudnn.so.9": "large",
        }
        add_wheel(index, "nvidia_cudnn_cu12", version, files)
    cache = tmp_path / "cache"
    return {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": index, "CUDNNGEN_CACHE": cache}


def add_wheel(index, name, version, files, platform="any"):
    stem = f"{name}-{version}"
    with zipfile.ZipFile(index / f"{stem}-py3-none-{platform}.whl", "w") as wheel:
        for member, text in files.items():
            wheel.writestr(member, text)
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
        wheel.writestr(f"{stem}.dist-info/METADATA", metadata)
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0")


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


def test_a_quiet_pip_and_a_leading_v(env):
    assert '"9.3.1.2"' in fetch("v9.3", env | {"PIP_QUIET": 3}).stdout


@pytest.mark.parametrize(
    ("platforms", "chosen"),
    [
        (["win_arm64"], "win_arm64"),
        (["manylinux_2_49_aarch64"], "manylinux_2_49_aarch64"),
        (["win_arm64", next(platform_tags())], next(platform_tags())),
    ],
)
def test_a_wheel_of_any_platform_will_do(env, platforms, chosen):
    for each in platforms:
        files = {"nvidia/cudnn/include/cudnn.h": f'#define PLATFORM "{each}"'}
        add_wheel(env["PIP_FIND_LINKS"], "nvidia_cudnn_cu13", "9.4.0.1", files, each)
    assert f'"{chosen}"' in fetch("9.4", env).stdout


def test_a_yanked_release_is_the_last_choice(env, tmp_path):
    page = tmp_path / "simple" / "nvidia-cudnn-cu12" / "index.html"
    page.parent.mkdir(parents=True)
    links = [
        f'<a href="{each.as_uri()}" {"" if "9.3.0.1" in each.name else YANKED}>'
        for each in env["PIP_FIND_LINKS"].iterdir()
    ]
    page.write_text("<!DOCTYPE html>" + "</a>".join(links))
    env |= {"PIP_NO_INDEX": 0, "PIP_FIND_LINKS": None, "PIP_EXTRA_INDEX_URL": None}
    env |= {"PIP_INDEX_URL": page.parents[1].as_uri(), "PIP_CONFIG_FILE": os.devnull}

    yanked = fetch("9.30", env)
    assert '"9.30.0.5"' in yanked.stdout
    assert "warning: cuDNN 9.30.0.5 is yanked" in yanked.stderr
    assert '"9.3.0.1"' in fetch("latest", env).stdout


def test_the_latest_wheel_of_cutlass_is_not_its_latest_release(
    env, monkeypatch, capsys
):
    cutlass = Library.named("cutlass")
    files = {f"{cutlass.layout.root}/{cutlass.layout.header}": ""}
    add_wheel(env["PIP_FIND_LINKS"], "nvidia_cutlass", "4.1.0.0", files)
    for name, value in env.items():
        monkeypatch.setenv(name, str(value))
    assert cutlass.find("latest")[0] == "4.1.0.0"
    assert "Newer releases exist only as checkouts" in capsys.readouterr().err
    cutlass.find("4.1.0")
    assert "checkouts" not in capsys.readouterr().err


def test_a_profile_of_ones_own_says_where_its_releases_are(env, tmp_path):
    for version, function in {"1.0.0": "area", "1.1.0": "volume"}.items():
        files = {
            "geo/include/geo.h": '#include "parts/real.h"\n'
            + f"real {function}(void);",
            "geo/include/parts/real.h": "typedef double real;",
            "geo/include/../../../../../escaped.h": "",
        }
        add_wheel(env["PIP_FIND_LINKS"], "acme_geo", version, files)
    (tmp_path / "geo.toml").write_text(
        'format = 2\nname = "geo"\nwheels = ["acme-geo"]\n'
        '[releases]\nroot = "geo/include"\nheader = "geo.h"\nexact_numbers = 3'
    )
    config = tmp_path / "cudnngen.toml"
    before = (
        'format = 1\n[[bindings]]\nrelease = "geo:1.0.0"\nprofile = "geo.toml"\n'
        'targets = ["python"]'
    )
    config.write_text(before)
    options = {"cwd": tmp_path, "env": env}

    upgraded = cudnngen("upgrade", "geo:1.1", **options)
    assert config.read_text() == before.replace("1.0.0", "1.1.0")
    module = (tmp_path / "generated/python/geo_sys/__init__.py").read_text()
    assert "volume" in module and "area" not in module
    sides = ("geo:1.0.0", "geo:1.1.0", "--profile", "geo.toml")
    assert cudnngen("diff", *sides, status=1, **options).stdout == upgraded.stdout
    assert "area" in upgraded.stdout
    escaped = {each.parent.name for each in tmp_path.rglob("escaped.h")}
    assert escaped == {"1.0.0", "1.1.0"}
