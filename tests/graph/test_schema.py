"""The graph schema, against each release's names, 9.29's notes and the real library."""

import re
import shutil
import sys
from functools import cache

import pytest

from cudnngen.errors import InputError
from cudnngen.graph.schema import find_schema
from cudnngen.plans import checked_api
from cudnngen.profiles import read_profile
from cudnngen.sources import Source, load
from cudnngen.sources.shipped import shipped_snapshot
from tests.support import PINNED, RELEASES, ROOT, cudnn_header, cudnngen, run
from tests.support.graphs import GRAPH_RELEASES, NEWEST, plan_environment

PROBE = ROOT / "scripts" / "probe_schema.py"
SCHEMA = "cudnn/graph_schema.toml"
# Names that the notes get wrong, or that no enumerator has.
MISSPELLED = {
    "CUDNN_ATTR_CONVOLUTION_MODE": "CUDNN_ATTR_CONVOLUTION_CONV_MODE",
    "CUDNN_ATTR_OPERATION_BN_FINALIZE_EXP_AVERAGE_FACTOR_DESC": (
        "CUDNN_ATTR_OPERATION_BN_FINALIZE_EXP_AVERATE_FACTOR_DESC"
    ),
    "CUDNN_ATTR_OPERATIONGRAPH_ENGINE_SUPPORTED_COUNT": None,
    "CUDNN_TYPE_NAN_PROPAGATION": "CUDNN_TYPE_NAN_PROPOGATION",
}
# Where the notes and the schema differ on what is required, by the reason.
REQUIRED_OTHERWISE = {
    "a described device or JSON can take its place": """
        operation_graph.handle execution_plan.handle execution_plan.engine_config""",
    "some modes do without": """
        operation_norm_forward.scale operation_norm_forward.bias
        operation_norm_forward.epsilon operation_norm_backward.scale
        operation_norm_backward.dscale operation_norm_backward.dbias
        operation_rng.offset operation_diagonal_band_mask.left_bound
        operation_diagonal_band_mask.shift_right_bound""",
    "it is a question to the cache": "kernel_cache.is_cached",
    "the library refuses or crashes without it": """
        operation_diagonal_band_mask.b operation_signal.y""",
}
COUNTED_OTHERWISE = {
    "the library gives several": """
        engine.knobs engine.layouts engine_config.intermediates""",
    "the library refuses a second": "execution_plan.run_only_intermediate_uids",
    "the library takes several": "operation_block_scale_dequantize.block_size",
    "the library takes one": " ".join(
        f"operation_convolution_{direction}.{factor}"
        for direction in ("forward", "backward_data", "backward_filter")
        for factor in ("alpha", "beta")
    ),
    "only a reducing subgraph takes several": """
        operation_reduction.x operation_reduction.y""",
}


def schema_for(release, profile=None):
    loaded = load(Source(snapshot=shipped_snapshot(release), profile=profile))
    return find_schema(checked_api(loaded.api, loaded.profile))


@cache
def attributes_of(release):
    """By their C names, each with a label such as tensor.strides."""
    return {
        each.enumerator.name: (f"{kind.name.snake}.{each.name.snake}", each)
        for kind in schema_for(release).kinds.values()
        for each in kind.attributes
    }


@cache
def notes():
    """The paragraph that 9.29's header has on each attribute, in either style."""
    text = cudnn_header(NEWEST).with_name("cudnn_graph.h").read_text()
    paragraph = r"^ +\* +(?:- )?(CUDNN_ATTR_\w+)( \(.*?|$.*?)(?=^ +\*/?$)"
    found = {}
    for name, body in re.findall(paragraph, text, re.DOTALL | re.MULTILINE):
        if name := MISSPELLED.get(name, name):
            found.setdefault(name, " ".join(body.replace("*", " ").split()))
    return [(*attributes_of(NEWEST)[name], body) for name, body in found.items()]


def listed(exceptions):
    return set(" ".join(exceptions.values()).split())


@pytest.fixture
def edited(tmp_path):
    """Makes a copy of cuDNN's profile, with patterns in its schema replaced."""

    def edit(replacements):
        copy = shutil.copytree(ROOT / "cudnngen" / "profiles", tmp_path / "profiles")
        text = (copy / SCHEMA).read_text()
        for pattern, new in replacements.items():
            text, count = re.subn(pattern, new, text, flags=re.MULTILINE)
            assert count, pattern
        (copy / SCHEMA).write_text(text)
        return copy / "cudnn.toml"

    return edit


@pytest.mark.parametrize("version", [each for each in RELEASES if each[0] != "7"])
def test_every_attribute_of_a_release_is_covered_once(version):
    schema = schema_for(version)
    found = [e.enumerator for kind in schema.kinds.values() for e in kind.attributes]
    snapshot = shipped_snapshot(version).read_text()
    assert schema.uncovered == schema.notes == ()
    assert len({each.value for each in found}) == len(found) > 180
    assert set(schema.kinds) == set(
        re.findall(r"CUDNN_BACKEND_\w+_DESCRIPTOR", snapshot)
    )


def test_a_release_without_backend_descriptors_has_no_schema():
    assert schema_for("7.6.5.32") is None


def test_the_schema_is_reduced_to_what_a_release_has():
    old, new = schema_for("9.0.0.312"), schema_for(NEWEST)
    assert not old.kind("operation_sdpa_forward") and new.kind("operation_sdpa_forward")
    assert not old.kind("engine").attribute("device")
    assert new.kind("engine").attribute("device").holds == (
        "CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR",
    )
    for schema in old, new:
        operations = [key for key, kind in schema.kinds.items() if kind.is_operation]
        assert schema.kind("operation_graph").attributes[0].holds == tuple(operations)


def test_each_tensor_of_an_operation_has_a_flow_and_nothing_else_has():
    for kind in schema_for(NEWEST).kinds.values():
        for each in kind.attributes:
            is_tensor = each.holds == ("CUDNN_BACKEND_TENSOR_DESCRIPTOR",)
            assert bool(each.flow) == (kind.is_operation and is_tensor), each.enumerator


def test_no_pointer_that_the_library_follows_is_settable():
    """Those of a variant pack are followed only when a plan runs, which is unsafe."""
    attributes = attributes_of(NEWEST).values()
    pointers = [key for key, e in attributes if e.tag.kind == "pointer" and e.settable]
    assert pointers == ["variant_pack.data_pointers", "variant_pack.workspace"]


def test_types_and_kinds_agree_with_the_headers_notes():
    typed = held = 0
    for label, attribute, note in notes():
        tags = {e.enumerator.name for e in (attribute.tag, *attribute.other_tags)}
        if said := re.findall(r"CUDNN_TYPE_\w+", note):
            typed += 1
            assert tags == {MISSPELLED.get(each, each) for each in said}, label
        if kind := re.search(r"(?:of|type) (CUDNN_BACKEND_\w+_DESCRIPTOR)", note):
            held += 1
            assert attribute.holds == (kind[1],), label
    assert typed > 250 and held > 120


def test_what_is_required_agrees_with_the_headers_notes():
    says = re.compile(r"(Required|Optional) attribute\.|attribute is (required)\.")
    said = [
        (key, e, says.search(note)) for key, e, note in notes() if says.search(note)
    ]
    differing = {key for key, e, word in said if e.required == (word[1] == "Optional")}
    assert differing == listed(REQUIRED_OTHERWISE)
    assert len(said) > 200


def test_counts_and_outputs_agree_with_the_headers_notes():
    several = re.compile(r"(\d\+|\.\.\w+|at most [\w -]+|to \d|or more) elements")
    differing = set()
    for label, attribute, note in notes():
        if re.search("(Read|Get)-only", note):
            assert not attribute.settable, label
        is_counted = several.search(note) or re.search(r"(1|one) element\b", note)
        if is_counted and attribute.many != bool(several.search(note)):
            differing.add(label)
    assert differing == listed(COUNTED_OTHERWISE)


def probe(action, version, *options, status=0):
    command = (sys.executable, PROBE, action, version, *options)
    result = run(*command, env=plan_environment(version), status=status)
    assert "Traceback" not in result.stderr, result.stderr
    return result.stdout.splitlines()


@pytest.mark.parametrize("version", GRAPH_RELEASES)
def test_the_real_library_agrees_and_survives_what_the_schema_allows(version):
    assert probe("check", version) == []


def test_the_real_library_exposes_a_wrong_schema(edited):
    profile = edited(
        {
            r"(UNIQUE_ID +)INT64( +required)": r"\1INT64[]\2",
            r"(DEVICE_ID +)INT32": r"\1INT64",
            r"(KNOB_VALUE +INT64 +)required": r"\1output",
            "required vital": "",
        }
    )
    assert {
        "tensor.unique_id has another count",
        "device_properties.device_id refuses CUDNN_TYPE_INT64",
        "knob_choice.value is not only an output",
        "engine_config crashes with only what it needs",
    } <= set(probe("check", PINNED, "--profile", profile, status=1))


def test_attributes_that_the_schema_lacks_are_reported_and_drafted(edited):
    rows = r"^(elu_alpha|block_size .*\[\]|m_override|engine_count).*\n"
    profile = edited(
        {rows: "", r"^operation_graph +OPERATION_GRAPH +\w+ +either\n": ""}
    )
    schema = schema_for(PINNED, profile)
    assert len(schema.notes) == len(schema.uncovered) == 5
    assert "lacks CUDNN_ATTR_POINTWISE_ELU_ALPHA" in schema.notes[0]
    drafted = probe("draft", PINNED, "--profile", profile)
    assert [re.sub("CUDNN_(ATTR|BACKEND)_|_DESCRIPTOR", "", e) for e in drafted] == [
        "POINTWISE_ELU_ALPHA  POINTWISE  FLOAT|DOUBLE",
        "OPERATIONGRAPH_ENGINE_GLOBAL_COUNT  is not accepted, so it may be an output",
        "OPERATION_MATMUL_GEMM_M_OVERRIDE_DESC  OPERATION_MATMUL  tensor?",
        "KERNEL_CACHE_OPERATION_GRAPH  KERNEL_CACHE  operation_graph?",
        "OPERATION_BLOCK_SCALE_DEQUANTIZE_BLOCK_SIZE  "
        "OPERATION_BLOCK_SCALE_DEQUANTIZE  INT32[]",
    ]


@pytest.mark.parametrize(
    ("pattern", "new", "message"),
    [
        (
            r"^(unique_id +UNIQUE_ID) .*required",
            r"\1",
            r"\[tensor\]: cannot read the row",
        ),
        ("vital", "vitel", r"\[engine_config\]: engine: unknown remark 'vitel'"),
        ("room=128", "room=0", "unknown remark 'room=0'"),
        (r"knob_info\[\]", "knob[]", r"\[engine\]: there is no kind called 'knob'"),
        ("'operation_convolution_forward'", "'conv'", "there is no kind called 'conv'"),
        ("^is_virtual", "strides", r"\[tensor\]: two attributes have the same name"),
        (r"^\[rng\]", '["r n g"]', "a kind's name must be in lower case"),
        ("^kind = 'RNG'", "kin = 'RNG'", r"\[rng\]: unknown key 'kin'"),
    ],
)
def test_a_mistake_in_a_schema_is_named(edited, pattern, new, message):
    profile = read_profile(edited({pattern: new}))
    with pytest.raises(InputError, match=f"graph_schema.toml: .*{message}"):
        list(profile.graph_schema)


def test_a_schema_saved_on_windows_reads_the_same(edited):
    path = edited({r"\A": "\ufeff", "\n": "\r\n", "  +": "\t"})
    assert schema_for(PINNED, path) == schema_for(PINNED)


def test_only_commands_that_need_the_schema_read_it(edited, tmp_path):
    profile = edited({})
    (profile.parent / SCHEMA).unlink()
    source = ("--snapshot", shipped_snapshot(PINNED), "--profile", profile)
    cudnngen("ir", *source)
    result = cudnngen("python", *source, "--output", tmp_path / "out", status=2)
    assert "graph_schema.toml" in result.stderr


def test_generating_bindings_tells_of_an_attribute_that_is_lacking(edited, tmp_path):
    profile = edited({r"^vector_count .*\n": ""})
    source = ("--snapshot", shipped_snapshot(PINNED), "--profile", profile)
    result = cudnngen("python", *source, "--output", tmp_path / "out")
    assert (
        "note: the graph schema lacks CUDNN_ATTR_TENSOR_VECTOR_COUNT" in result.stderr
    )
