"""The history of cuDNN's releases, against NVIDIA's own notes and our snapshots."""

import re
from dataclasses import replace

import pytest

from cudnngen import ir
from cudnngen.availability import Availability, Gap
from cudnngen.errors import InputError
from cudnngen.generation import Job, plan
from cudnngen.ir import snapshot
from cudnngen.profiles import profile_named
from cudnngen.profiles.history import read_history
from cudnngen.sources import Source, load
from cudnngen.sources.shipped import shipped_snapshot, shipped_versions
from tests.support.graphs import NEWEST

CUDNN = profile_named("cudnn")
HISTORY = read_history(CUDNN.file(CUDNN.history))
# Where a note in 9.29 is wrong: the release whose header first has the name.
MISDATED = {
    "CUDNN_ATTR_ENGINEHEUR_SHARED_MEMORY_LIMIT": (9, 27),
    "CUDNN_ATTR_ENGINE_SHARED_MEMORY_LIMIT": (9, 27),
    "CUDNN_ATTR_OPERATION_ROPE_BWD_DYDESC": (9, 24),
    "CUDNN_ATTR_OPERATION_ROPE_BWD_DXDESC": (9, 24),
    "CUDNN_ATTR_OPERATION_ROPE_BWD_FREQSDESC": (9, 24),
    "CUDNN_ATTR_OPERATION_ROPE_BWD_OUTPUT_SCALE": (9, 24),
    "CUDNN_ATTR_OPERATION_ROPE_BWD_ROPE_DIM": (9, 24),
    "CUDNN_ATTR_OPERATION_SDPA_FWD_UNFUSE_FMA": (9, 21),
    "CUDNN_BACKEND_OPERATION_ROPE_BWD_DESCRIPTOR": (9, 24),
    "CUDNN_KNOB_TYPE_IDX_MODE": (9, 0),
}


def shipped(version):
    return snapshot.load(shipped_snapshot(version))


def test_every_minor_release_is_recorded():
    assert {each.numbers[:2] for each in HISTORY.releases} >= {
        (9, minor) for minor in range(30)
    }


@pytest.mark.parametrize("version", [v for v in shipped_versions() if v[0] == "9"])
def test_the_history_adds_up_to_each_snapshot(version):
    delta = HISTORY.delta_of(shipped(version))
    assert (delta.added, delta.changed, delta.removed) == ({}, {}, ())


def test_arrivals_agree_with_the_since_notes_of_the_header():
    api = load(Source(cudnn=NEWEST)).api
    arrivals, noted = Availability(api, CUDNN).arrivals, {}
    for item in (*api.declarations, *api.enumerators):
        note = re.match(r"cuDNN (\d+)\.(\d+)", (item.doc and item.doc.since) or "")
        if note and item.name in arrivals:
            noted[item.name] = (int(note[1]), int(note[2]))
    assert len(noted) > 1100
    ours = {name: arrivals[name][:2] for name in noted}
    assert {name: ours[name] for name in noted if ours[name] != noted[name]} == MISDATED


def test_an_unseen_release_dates_its_own_new_names():
    api = shipped(NEWEST)
    new = api.by_name["cudnnCreate"].replace(name="cudnnNew")
    changed = api.by_name["cudnnDestroy"].replace(parameters=())
    rest = [
        e for e in api.declarations if e.name not in (changed.name, "cudnnGetStream")
    ]
    api = replace(api, version=(9, 99, 0), declarations=(*rest, new, changed))
    found = Availability(api, CUDNN)
    assert found.gaps_of("cudnnNew") == [Gap("cudnnNew", (9, 0, 0), (9, 99, 0))]
    assert found.gaps_of("cudnnDestroy") == [Gap("cudnnDestroy", (9, 0, 0), (9, 99, 0))]
    assert found.gaps_of("cudnnCreate") == []
    assert found.documented().by_name["cudnnNew"].doc == ir.Doc(since="cuDNN 9.99")
    notes = list(found.notes((9, 29, 0)))
    assert "cudnnGetStream is not bound: cuDNN 9.99 removed it" in notes
    assert "cudnnDestroy differs from 9.0 until 9.99" in notes
    assert "and 9.99 is recorded" in notes[-1]


def test_a_value_that_one_release_got_wrong_leaves_a_second_gap():
    gaps = Availability(shipped(NEWEST), CUDNN).gaps_of(
        "CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR"
    )
    assert [(each.start[:2], each.end[:2]) for each in gaps] == [
        ((9, 0), (9, 8)),
        ((9, 10), (9, 10)),
    ]


def test_a_renamed_value_is_refused_only_until_its_first_name_arrived():
    gaps = Availability(shipped(NEWEST), CUDNN).gaps
    assert {(e.name, e.end, e.enum) for e in gaps if e.value == 1641} == {
        ("CUDNN_ATTR_OPERATION_REDUCTION_IDENTITY_VALUES", (9, 29, 0), ""),
        (
            "CUDNN_ATTR_OPERATION_REDUCTION_INIT_VALUES",
            (9, 27, 0),
            "cudnnBackendAttributeName_t",
        ),
    }


def test_another_major_version_is_not_dated():
    api = shipped("8.9.7.29")
    assert Availability(api, CUDNN).documented() is api


@pytest.mark.parametrize("text", ["", "[]", '{"releases": [{"version": "9.x"}]}'])
def test_a_broken_history_is_named(tmp_path, text):
    (tmp_path / "history.json").write_text(text)
    with pytest.raises(InputError, match="json is not a history of releases"):
        read_history(tmp_path / "history.json")


def test_each_language_says_since_when_without_the_headers_comments(tmp_path):
    source = Source(snapshot=shipped_snapshot(NEWEST))
    results = plan(
        [
            Job(target=each, output=tmp_path / each, source=source, no_docs=True)
            for each in ("rust", "java", "python")
        ]
    )
    for result in results:
        text = "\n".join(result.output.files.values())
        # One function, type and enumerator each, among others.
        assert {"9.0", "9.5", "9.15", "9.29"} <= set(
            re.findall(r"(?:@since|Since:\**) cuDNN (9\.\d+)", text)
        )
        assert result.output.manifest.ir_hash == snapshot.digest(shipped(NEWEST), "doc")
