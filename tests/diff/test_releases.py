"""The real releases: their snapshots, their diffs and the table of replacements."""

import fnmatch
import json
import re
import sys

import pytest

from cudnngen.diff import load_side
from cudnngen.ir import PRIMITIVE_NAMES
from cudnngen.profiles import profile_named
from cudnngen.sources.shipped import shipped_snapshot, shipped_versions
from cudnngen.targets import LANGUAGES
from scripts.make_snapshots import snapshot_text
from tests.diff.support import cli, names, report
from tests.support import (
    PINNED,
    RELEASES,
    ROOT,
    cudnn_header,
    cudnn_library_folder,
    run,
)


@pytest.fixture(scope="module")
def to_nine():
    return report("8.9.7", "9.0.0", status=1)["changes"]


def test_the_eight_releases_ship():
    assert shipped_versions() == list(RELEASES)


def test_a_shipped_snapshot_is_its_header(release):
    assert shipped_snapshot(release).read_text("utf-8") == snapshot_text(release)


@pytest.mark.parametrize("version", RELEASES)
def test_a_shipped_snapshot_has_gccs_counts_and_no_prose(version):
    api = load_side(version).loaded.api
    enums = [each for each in api.enums if not each.foreign]
    members = sum(len(each.enumerators) for each in enums)
    assert (len(api.functions), len(enums), members) == RELEASES[version][:3]
    text = shipped_snapshot(version).read_text("utf-8")
    assert '"doc"' not in text
    phrases = {each for each in text.split('"')[1::2] if " " in each}
    tag = re.compile(r"(struct|union|enum) \w+")
    assert {each for each in phrases if not tag.fullmatch(each)} <= PRIMITIVE_NAMES


def test_eight_to_nine(to_nine):
    removed = names(to_nine, entity="function", kind="removed", severity="breaking")
    assert len(removed) == 55
    assert len(names(to_nine, entity="function", kind="added")) == 9
    old = load_side("8.9.7").loaded.api.by_name
    assert sum(old[name].deprecated is None for name in removed) == 6
    assert names(to_nine, entity="function", kind="changed") == set()
    assert names(to_nine, entity="library", severity="breaking") == {"cudnn"}


def test_fourteen_statuses_are_renumbered(to_nine):
    renumbered = {
        each["name"]: (each["details"][0]["old"], each["details"][0]["new"])
        for each in to_nine
        if (each["parent"], each["severity"]) == ("cudnnStatus_t", "breaking")
    }
    assert len(renumbered) == 14
    assert renumbered["CUDNN_STATUS_BAD_PARAM"] == (3, 2000)


def test_nineteen_to_twenty_nine():
    changes = report("9.19", "9.29", status=0)["changes"]
    assert len(names(changes, entity="function", kind="added")) == 23
    assert len(names(changes, entity="enumerator", kind="added")) == 146
    assert names(changes, entity="enumerator", kind="changed", severity="warning") == {
        "CUDNN_NUMERICAL_NOTE_TYPE_COUNT",
        "CUDNN_KNOB_TYPE_COUNTS",
    }
    cli("diff", "9.19", "9.29", "--fail-on", "warning", status=1)


def test_swapping_releases_swaps_additions_and_removals(to_nine):
    back = report("9.0.0", "8.9.7")["changes"]
    assert names(back, kind="added") == names(to_nine, kind="removed")
    assert names(back, kind="removed") == names(to_nine, kind="added")


def test_headers_give_the_diff_of_the_shipped_snapshots():
    old, new = cudnn_header("8.9.7.29"), cudnn_header("9.29.0.40")
    assert report(old, new.parent) == report("8.9.7", "9.29")


def test_the_table_covers_the_removals_with_names_that_exist(to_nine):
    entries = profile_named("cudnn").diff.replacements
    table = {name: entry for entry in entries for name in entry.names}
    old, new = (load_side(each).loaded.api for each in ("8.9.7", "9.0.0"))
    assert (
        names(to_nine, entity="function", kind="removed") <= table.keys() <= old.names
    )
    for advice in table.values():
        assert advice.use or advice.note.startswith("no replacement")
        named = re.findall(r"cudnn\w+|CUDNN_\w+", f"{advice.use} {advice.note}")
        assert set(named) <= new.names
        if parameter := re.search(r"its (\w+)", advice.note or ""):
            parameters = new.by_name[advice.use].parameters
            assert parameter[1] in [each.name for each in parameters]


def test_a_replacement_is_one_to_use_in_the_new_release(to_nine):
    def advice(changes):
        return {each["name"]: each["replacement"] for each in changes}

    assert advice(to_nine)["cudnnRNNForwardInference"] == "cudnnRNNForward"
    assert advice(to_nine)["cudnnRNNSetClip"] == "cudnnRNNSetClip_v9"
    to_eight = advice(report("7.6.5", "8.5")["changes"])
    assert to_eight["cudnnRNNSetClip"] == "cudnnRNNSetClip_v8"


def test_the_headers_that_go_are_those_that_the_packages_lose():
    old, new = (
        {each.name for each in cudnn_header(version).parent.glob("*.h")}
        for version in ("8.9.7.29", "9.29.0.40")
    )
    files = report("8.9.7", "9.29")["files"]
    assert names(files, entity="header", kind="removed") == old - new
    added = {name for name in new - old if "_v9" not in name}
    assert names(files, entity="header", kind="added") == added
    successors = {each["name"]: each["replacement"] for each in files}
    assert {successors[name] for name in old - new} <= new
    assert successors["cudnn_cnn_train.h"] == "cudnn_cnn.h"
    assert successors["cudnn_ops_infer"] == "cudnn_ops"


def test_the_libraries_that_come_are_those_of_the_wheel():
    files = report("8.9.7", PINNED)["files"]
    shipped = cudnn_library_folder().glob("libcudnn_*.so.9")
    stems = {each.name.removeprefix("lib").removesuffix(".so.9") for each in shipped}
    assert names(files, entity="library", kind="added") == stems
    assert len(names(files, entity="library", kind="removed", severity="breaking")) == 6


def test_every_deprecated_function_has_a_replacement():
    changes = report("8.9.7", "9.29")["changes"]
    deprecated = names(changes, entity="function", kind="deprecated")
    assert len(deprecated) > 100
    assert not deprecated & names(changes, kind="deprecated", replacement=None)
    notes = {each["name"]: each["note"] for each in changes}
    for name, operation in {
        "cudnnConvolutionForward": "convolution",
        "cudnnFindConvolutionBackwardFilterAlgorithmEx": "convolution_backward_filter",
        "cudnnSetFilter4dDescriptor": "input",
        "cudnnBatchNormalizationForwardTrainingEx": "batch_norm_training",
        "cudnnMultiHeadAttnForward": "attention",
    }.items():
        assert notes[name] == f"in the graph layer, Graph.{operation}"


def test_the_families_name_what_exists():
    api = load_side("9.29").loaded.api
    package = (ROOT / "generated/python").rglob("graph/**/*.py")
    code = "".join(each.read_text("utf-8") for each in package)
    for family in profile_named("cudnn").diff.families:
        assert family.use in api.names
        assert all(fnmatch.filter(api.names, each) for each in family.names)
        assert all(f"    def {each}(" in code for each in family.graph)


def test_the_replacements_are_those_of_the_newest_headers_notes():
    folder = cudnn_header("9.29.0.40").parent
    text = "".join(each.read_text("utf-8") for each in folder.glob("*_v9.h"))
    note = r"@deprecated[^@/]*?Use (cudnn\w+) instead.*?\*/.*?(cudnn\w+)\("
    given = {name: use for use, name in re.findall(note, text, re.DOTALL)}
    given |= re.findall(
        r"(CUDNN_STATUS_\w+) +CUDNN_DEP[^@]*@deprecated Use (\w+)", text
    )
    changes = report("8.9.7", "9.29")["changes"]
    ours = {e["name"]: e["replacement"] for e in changes if e["kind"] == "deprecated"}
    assert len(given) >= 16
    assert {name: ours[name] for name in given} == given


def test_a_shipped_diff_needs_no_download_parser_or_scanner(tmp_path):
    program = """
import json, sys
from cudnngen.cli import main
main(["diff", "8.9.7", "9.19", "--fail-on", "never"], standalone_mode=False)
print(json.dumps(list(sys.modules)))
"""
    env = {"CUDNNGEN_CACHE": tmp_path / "cache"}
    lines = run(sys.executable, "-c", program, env=env).stdout.splitlines()
    assert lines[0].startswith("cuDNN 8.9.7 to cuDNN 9.19.0: ")
    heavy = {
        "clang",
        "jinja2",
        "cudnngen.diff.scan",
        "tomlkit",
        "cudnngen.sources.download",
    }
    assert heavy.isdisjoint(json.loads(lines[-1]))


@pytest.mark.parametrize("target", LANGUAGES)
def test_a_snapshot_generates_what_its_header_does(target, tmp_path):
    cli(target, "--snapshot", shipped_snapshot(PINNED), "-o", tmp_path)
    cli(target, "--cudnn", PINNED, "--no-docs", "-o", tmp_path, "--check")
