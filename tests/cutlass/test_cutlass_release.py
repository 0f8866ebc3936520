"""The types of real CUTLASS releases."""

import re
from pathlib import Path

import pytest

from cudnngen import ir
from cudnngen.sources import Source, load
from cudnngen.sources.libraries import Library
from tests.cutlass import oracle
from tests.support import ROOT, cudnngen, python

COMMITTED = ROOT / "generated" / "cutlass"
RELEASE = "4.2.0"


@pytest.fixture(scope="module")
def library_h():
    library = Library.named("cutlass")
    _, root = library.find(RELEASE)
    return root / library.header


@pytest.fixture(scope="module")
def loaded(library_h):
    """As from a checkout, whose folders the wheel's are laid out like."""
    return load(Source(header=library_h, language="c++"))


def test_every_struct_and_enum_of_the_folder_is_there(loaded, library_h):
    assert loaded.api.files == ("types.h", "descriptions.h", "library.h")
    text = "".join(library_h.with_name(each).read_text() for each in loaded.api.files)
    declared = re.findall(r"^(?:struct|class|enum class) (\w+)", text, re.M)
    kinds = {
        name: type(loaded.api.by_name[f"cutlass_library_{name}"]) for name in declared
    }
    opaque = {name for name, kind in kinds.items() if kind is ir.Opaque}
    assert len(kinds) > 60
    assert opaque == {"Operation", "Conv2dConfiguration", "GroupedGemmDescription"}
    assert (loaded.api.name, loaded.api.version) == ("cutlass", (4, 2, 0))


def test_doxygen_text_is_carried_over(loaded):
    record = loaded.api.by_name["cutlass_library_GemmConfiguration"]
    assert all(each.doc for each in (record, *record.fields))
    assert "leading dimension" in record.fields[1].doc.paragraphs[0].text.lower()
    assert all(each.doc for each in loaded.api.by_name["cutlass_gemm_GemmCoord"].fields)


def test_committed_structs_start_out_as_in_cpp(loaded, tmp_path):
    package = python.import_package(COMMITTED / "python", "cutlass_sys")
    twins = {each.name: f"::{each.spelling}" for each in loaded.shim.lowered.twins}
    spellings = {each.name: twins[each.name] for each in loaded.api.records}
    for name, expected in oracle.new_objects(loaded, spellings, tmp_path).items():
        found = bytes(getattr(package, name)())
        oracle.assert_same_defaults(
            loaded.api, loaded.api.by_name[name], expected, found
        )
    description = package.cutlass_library_GemmDescription()
    assert description.name == b"unknown"
    assert description.tile_description.cluster_shape.m == 1


def test_committed_bindings_hold_no_comment_of_cutlass_and_no_local_path(loaded):
    items = [*loaded.api.records, *(f for r in loaded.api.records for f in r.fields)]
    comments = {each.doc.paragraphs[0].text for each in items if each.doc}
    forbidden = [
        *(each for each in comments if len(each) > 25),
        str(ROOT),
        str(Path.home() / ".cache"),
    ]
    assert len(forbidden) > 50
    for manifest in COMMITTED.glob("*/*"):
        if manifest.name not in ("build", "target"):
            for file in filter(lambda f: f.is_file(), [manifest, *manifest.rglob("*")]):
                text = file.read_text(errors="replace") if file.suffix != ".pyc" else ""
                assert [each for each in forbidden if each in text] == [], file


def test_diff_shows_the_drift_of_enum_values():
    report = cudnngen("diff", "cutlass:3.5.1", f"cutlass:{RELEASE}", status=1).stdout
    assert report.startswith("CUTLASS 3.5.1 to CUTLASS 4.2.0")
    assert re.search(r"NumericTypeID_kF32 +the value was 20, is now 28", report)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--cutlass four", "'four' is not a release number"),
        ("--cutlass 2.0.0", "there is no wheel of CUTLASS 2.0.0"),
        ("--cutlass 4.2.0 --cudnn 9", "each name a source"),
        ("--cutlass 4.2.0 --triple x86_64-pc-windows-msvc", "--triple is for C"),
        ("--cutlass 4.2.0 --kernels absent.toml", "absent.toml: No such file"),
        ("--kernels kernels.toml", "--kernels needs CUTLASS"),
        ("--language c++", "none is given"),
        ("--header a.h --language rust", "--language is c or c++"),
    ],
)
def test_bad_usage(arguments, message, tmp_path):
    result = cudnngen("python", *arguments.split(), cwd=tmp_path, status=2)
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []
