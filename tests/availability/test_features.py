"""The Cargo features of one crate of 9.29, made with `--since`."""

import re
import shutil
from pathlib import Path

import pytest

from cudnngen.sources.shipped import shipped_snapshot
from tests.support import PINNED, rust
from tests.support.graphs import NEWEST

PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture(scope="module")
def crate(tmp_path_factory):
    source = ("--snapshot", shipped_snapshot(NEWEST), "--since", "9.0")
    return rust.generate_crate(tmp_path_factory.mktemp("since"), *source)


def operations(crate):
    """Each method of `Graph`, and the minor release of its feature."""
    text = (crate / "checked/src/graph/methods.rs").read_text()
    found = re.findall(r'(?:feature = "v9_(\d+)"\)\]\s+)?pub fn (\w+)', text)
    return {name: int(minor or 0) for minor, name in found if "_with" not in name}


def test_a_newer_name_does_not_compile_under_an_older_feature(crate, tmp_path):
    checked = shutil.copytree(crate, tmp_path / "crate") / "checked"
    manifest = checked / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('["v9_29"]', '["v9_5"]'))
    rust.check_rejected(tmp_path / "use", PROGRAMS / "too_new.rs", checked)
    functions = (crate / "src" / "functions.rs").read_text()
    assert "**Since:** cuDNN 9.5. It needs the feature `v9_5`." in functions


@pytest.mark.parametrize("older", ["9.0.0.312", "9.10.2.21", "9.14.0.64", PINNED])
def test_a_feature_has_the_operations_of_its_releases_own_crate(crate, tmp_path, older):
    own = rust.generate_crate(tmp_path, "--snapshot", shipped_snapshot(older))
    minor = int(older.split(".")[1])
    allowed = {name for name, needed in operations(crate).items() if needed <= minor}
    assert allowed == operations(own).keys()


def test_no_feature_is_needed_for_clean_code(crate):
    rust.lint(crate, "--no-default-features")
    rust.lint(crate / "checked", "--no-default-features")


def test_docs_rs_shows_each_feature_as_a_badge(crate):
    """docs.rs has a nightly compiler, which the variable makes of a stable one."""
    env = {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": "--cfg docsrs -D warnings"}
    packages = ("-p", "cudnn-sys", "-p", "cudnn-checked")
    rust.cargo("doc", "--no-deps", *packages, cwd=crate / "checked", env=env)

    def badges(page):
        text = Path(rust.target_folder().name, "doc", page).read_text("utf-8")
        return re.findall(r"Available on <strong>crate feature <code>(\w+)", text)

    assert badges("cudnn_sys/fn.cudnnCreate.html") == []
    assert badges("cudnn_sys/fn.cudnnBackendPopulateCudaGraph.html") == ["v9_5"]
    assert badges("cudnn_sys/constant.CUDNN_DATA_INT4.html") == ["v9_11"]
    assert badges("cudnn_sys/struct.cudnnMoeGroupedMatmulMode_t.html")[0] == "v9_15"
    assert "v9_11" in badges("cudnn_sys/struct.cudnnDataType_t.html")
    assert "v9_24" in badges("cudnn_checked/graph/struct.Graph.html")
    assert "v9_8" in badges("cudnn_checked/graph/struct.Device.html")
