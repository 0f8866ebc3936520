"""The rules on a library that is not cuDNN, and the mistakes a profile can hold."""

import pytest

from cudnngen.errors import InputError
from cudnngen.roles import Name, find_roles
from cudnngen.roles.names import Namer, distinct
from cudnngen.sources import Source, load

HEADER = """
#include <stddef.h>
typedef enum { TOY_STATUS_OK, TOY_STATUS_BAD } toyStatus_t;
typedef struct toyBox *toyBox_t;
typedef struct toyLid *toyLid_t;
toyStatus_t toyCreateBox(toyBox_t *box);
toyStatus_t toyDestroyBox(toyBox_t box);
"""
PROFILE = 'format = 1\nstatus_type = "toyStatus_t"\n[roles]\nprefix = "toy"\n'


@pytest.fixture
def roles_for(tmp_path):
    def find(declarations="", exceptions="", profile=PROFILE):
        (tmp_path / "toy.h").write_text(HEADER + declarations)
        (tmp_path / "toy.toml").write_text(profile + exceptions)
        loaded = load(Source(header=tmp_path / "toy.h", profile=tmp_path / "toy.toml"))
        return find_roles(loaded.api, loaded.profile)

    return find


def test_no_roles_without_a_profile_that_has_them(roles_for):
    assert roles_for(profile="format = 1\n") is None


def test_rules_need_no_exceptions(roles_for):
    roles = roles_for("""
        toyStatus_t toySetBox(toyBox_t box, int nbSides, const int sides[]);
        toyStatus_t toyGetBoxVolume(const toyBox_t box, double *volume);
    """)
    assert roles.handles["toyBox_t"].name.pascal == "Box"
    found = {
        call.name.snake: [type(each.role).__name__ for each in call.arguments]
        for call in roles.calls.values()
    }
    assert found == {
        "create_box": ["Created"],
        "set_box": ["Object", "Count", "InArray"],
        "get_box_volume": ["Object", "Out"],
    }


@pytest.mark.parametrize(
    ("declaration", "reason"),
    [
        ("toyStatus_t toySet(int n, const int a[])", "the length of a is unknown"),
        ("toyStatus_t toySet(const int *a)", "the length of a is unknown"),
        ("toyStatus_t toyGet(int nbItems, int *a)", "nbItems seems to count an array"),
        ("toyStatus_t toySort(int nbItems, int a[])", "a may be read as well as"),
        ("toyStatus_t toyBump(int *a)", "a may be an output or an array"),
        ("toyStatus_t toyRun(void *data, size_t dataSize)", "what data points to"),
        ("toyStatus_t toyRun(const void *alpha)", "the width of alpha is unknown"),
        ("toyStatus_t toyGetName(char *name)", "the length of name is unknown"),
        ("toyStatus_t toyGetName(char **name)", "who owns what name returns"),
        ("toyStatus_t toyOpen(toyLid_t lid)", "creates and destroys one toyLid_t"),
        ("toyStatus_t toyDestroyAll(toyBox_t box)", "it may destroy box"),
        ("toyBox_t toyClone(toyBox_t box)", "who owns its result is unknown"),
        ("int toyGetSide(int *side)", "whether its outputs were written"),
    ],
)
def test_an_unsure_function_is_not_guessed(roles_for, declaration, reason):
    (unsure,) = roles_for(f"{declaration};").raw_only
    assert reason in unsure.reason


def test_an_exception_settles_a_length(roles_for):
    declaration = "toyStatus_t toySet(int n, const int a[]);"
    roles = roles_for(declaration, 'lengths.toySet.a = { counter = "n" }')
    assert [each.name.snake for each in roles.calls["toySet"].inputs] == ["a"]


@pytest.mark.parametrize(
    ("exceptions", "message"),
    [
        ("nulable = {}", "unknown key 'nulable'"),
        ("nullable.toySet = 1", "'toySet' must be a list of strings"),
        ('threads.toyBox_t = "some"', "must be one of shared, exclusive, confined"),
        ("lengths.toySet.a = { size = 1 }", "unknown key 'size'"),
        ("statuses.span = -1", "'span' must be a whole number"),
        ("descriptors.toyBox_t = {}", "'describes' is missing"),
    ],
)
def test_mistakes_in_a_profile_are_named(roles_for, exceptions, message):
    with pytest.raises(InputError, match=message):
        roles_for(exceptions=exceptions)


@pytest.mark.parametrize(
    ("c_name", "snake"),
    [
        ("cudnnSetTensor4dDescriptor", "set_tensor_4d_descriptor"),
        ("cudnnGetRNNDataDescriptor", "get_rnn_data_descriptor"),
        ("cudnnSetCTCLossDescriptor_v9", "set_ctc_loss_descriptor_v9"),
        ("cudnnGnnMhaGatV2Forward", "gnn_mha_gat_v2_forward"),
        ("cudnnIm2Col", "im2col"),
        ("cudnnLRNDescriptor_t", "lrn_descriptor"),
        ("linLayerID", "lin_layer_id"),
        ("alpha1", "alpha1"),
        ("cudnn", "cudnn"),
        ("cudnn2d", "cudnn_2d"),
        ("_", "n"),
    ],
)
def test_words(c_name, snake):
    assert Namer("cudnn", ["Im2Col"]).short(c_name).snake == snake


def test_names_are_distinct_in_every_casing():
    names = distinct(map(Name, [("work", "space"), ("workspace",), ("workspace", "2")]))
    assert [each.camel for each in names] == ["workSpace", "workspace2", "workspace22"]
