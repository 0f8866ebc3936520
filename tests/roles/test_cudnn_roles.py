"""The roles of real releases."""

import pytest

from cudnngen.ir import Primitive
from cudnngen.profiles import profile_named
from cudnngen.profiles.mentions import roles_mentions, unmatched
from cudnngen.roles import (
    Asked,
    Borrowed,
    Callback,
    Count,
    Element,
    InArray,
    LengthOf,
    Memory,
    Object,
    Objects,
    OutAddress,
    OutArray,
    Scale,
    SumOf,
    ValueOf,
    find_roles,
)
from tests.support import PINNED
from tests.support.spy import raw_only

OLD, NEW = "8.9.7.29", "9.29.0.40"


@pytest.fixture
def role(roles_of):
    def find(place, kind, release=PINNED):
        function, parameter = f"cudnn{place}".split(".")
        found = roles_of(release)[1].calls[function].argument(parameter).role
        assert type(found) is kind
        return found

    return find


def question(asked):
    assert type(asked) is Asked
    return asked.descriptor, asked.query.output, asked.query.position


def test_each_function_is_accounted_for_once(roles_of, release):
    api, roles = roles_of(release)
    found = [*roles.calls, *(each.function.name for each in roles.raw_only)]
    found += [each.destroy.name for each in roles.handles.values()]
    if roles.attributes:
        found += [roles.attributes.setter.name, roles.attributes.getter.name]
    assert sorted(found) == sorted(each.name for each in api.functions)
    assert sorted(each.function.name for each in roles.raw_only) == raw_only(release)


def test_raw_only_functions_have_reasons(roles_of):
    notes = roles_of()[1].notes
    assert len(notes) == 6
    assert (
        "cudnnSetFusedOpsVariantParamPackAttribute is raw-only: "
        "what ptr points to is unknown"
    ) in notes


def test_roles_refer_only_to_what_the_caller_passes(roles_of, release):
    for call in roles_of(release)[1].calls.values():
        inputs = {each.parameter.name for each in call.inputs}
        for argument in call.arguments:
            for part in vars(argument.role).values():
                match part:
                    case Asked(descriptor=name):
                        is_optional = call.argument(name).role.nullable
                        assert not is_optional or isinstance(argument.role, Memory)
                        assert name in inputs
                    case ValueOf(name) | LengthOf(name) | SumOf(name):
                        assert name in inputs


def test_no_name_needs_a_number_to_be_distinct(roles_of, release):
    for call in roles_of(release)[1].calls.values():
        spelled = call.function.name.replace("_", "").lower()
        assert "cudnn" + "".join(call.name.words) == spelled


def test_each_exception_in_the_profile_applies_to_some_release(roles_of):
    apis = [roles_of(each)[0] for each in (OLD, PINNED, NEW)]
    mentioned = list(roles_mentions(profile_named("cudnn").roles, 2))
    assert len(mentioned) > 250
    assert list(map(str, unmatched(mentioned, apis))) == []


def test_arrays_that_share_a_count(role):
    assert role("SetTensorNdDescriptor.nbDims", Count).value == LengthOf("dimA")
    assert role("SetTensorNdDescriptor.dimA", InArray).length is None
    assert role("SetTensorNdDescriptor.strideA", InArray).length == LengthOf("dimA")
    folds = role("SetTensorTransformDescriptor.foldA", InArray)
    assert folds.length == LengthOf("padBeforeA", less=2)
    assert role("SetRNNDataDescriptor.seqLengthArray", InArray).counter == "batchSize"
    unchecked = role("SetSpatialTransformerNdDescriptor.nbDims", Count)
    assert (unchecked.least, unchecked.most) == (1, 8)


def test_arrays_that_only_a_descriptor_can_measure(role):
    lengths = role("CTCLoss.hostLabelLengths", InArray).length
    assert question(lengths) == ("probsDesc", "dimA", 1)
    assert role("CTCLoss.hostLabels", InArray).length == SumOf("hostLabelLengths")
    window = role("MultiHeadAttnForward.loWinIdx", InArray).length
    assert question(window) == ("attnDesc", "qoMaxSeqLength", 0)


def test_output_arrays(role):
    dims = role("GetTensorNdDescriptor.dimA", OutArray)
    assert (question(dims.capacity), dims.returned) == (
        ("tensorDesc", "nbDims", 0),
        "nbDims",
    )
    results = role("FindConvolutionForwardAlgorithm.perfResults", OutArray)
    assert results.capacity == ValueOf("requestedAlgoCount")
    assert results.returned == "returnedAlgoCount"
    shape = role("GetConvolutionNdForwardOutputDim.tensorOuputDimA", OutArray)
    assert question(shape.capacity) == ("inputTensorDesc", "nbDims", 0)


def test_descriptor_arrays_of_old_rnns(role):
    assert role("RNNForwardTraining.seqLength", Count, OLD).value == LengthOf("xDesc")
    assert role("RNNForwardTraining.yDesc", Objects, OLD).length == LengthOf("xDesc")
    y = role("RNNForwardTraining.y", Memory, OLD)
    assert (y.direction, y.descriptor, y.extent) == ("out", "yDesc", None)


@pytest.mark.parametrize(
    ("place", "direction", "descriptor", "size", "blend"),
    [
        ("ConvolutionForward.w", "in", "wDesc", None, None),
        ("ConvolutionForward.y", "out", "yDesc", None, "beta"),
        ("ConvolutionForward.workSpace", "in,out", None, "workSpaceSizeInBytes", None),
        ("DivisiveNormalizationForward.temp", "out", "xDesc", None, None),
        ("DivisiveNormalizationForward.y", "out", "yDesc", None, "beta"),
        ("BatchNormalizationBackward.dx", "out", "dxDesc", None, "betaDataDiff"),
        ("NormalizationForwardTraining.yData", "out", "yDesc", None, "beta"),
        ("SpatialTfSamplerBackward.dgrid", "out", None, None, "betaDgrid"),
        ("RNNBackwardData_v8.dcx", "out", "cDesc", None, None),
        ("RNNBackwardWeights_v8.dweightSpace", "in,out", None, "weightSpaceSize", None),
        ("CTCLoss_v8.labels", "in", None, None, None),
        ("CTCLoss_v8.costs", "out", None, None, None),
    ],
)
def test_device_memory(role, place, direction, descriptor, size, blend):
    memory = role(place, Memory)
    assert (memory.direction, memory.descriptor) == (direction, descriptor)
    assert (memory.size, memory.blend) == (size, blend)


@pytest.mark.parametrize(
    ("gradient", "direction"),
    [("Node", "in,out"), ("Edge", "in,out"), ("Concat", "out")],
)
def test_gnn_gradients_that_are_added_to(role, gradient, direction):
    place = f"GnnAggSimpleBackward.grad{gradient}Features"
    assert role(place, Memory, NEW).direction == direction


def test_gnn_memory_that_may_be_null(roles_of):
    def nullable(parameter):
        return {
            name.removeprefix("cudnnGnn"): each.role.nullable
            for name, call in roles_of(NEW)[1].calls.items()
            for each in call.arguments
            if name.startswith("cudnnGnn") and each.parameter.name == parameter
        }

    weights = nullable("gradWeights")
    assert weights["MhaGatV2Backward"] and weights["AggHgBasisPostBackward"]
    assert not weights["MhaGatBackward"]
    assert set(nullable("srcFeatures").values()) == {False}


def test_numbers_behind_pointers(role):
    alpha = role("ConvolutionBackwardFilter.alpha", Scale)
    assert question(alpha.data_type) == ("xDesc", "dataType", 0)
    assert question(role("SetTensor.valuePtr", Scale).data_type)[0] == "yDesc"
    fill = role("SetRNNDataDescriptor.paddingFill", Element)
    assert fill == Element(ValueOf("dataType"), nullable=True)


def test_who_keeps_what(role):
    assert role("SetRNNDescriptor_v8.dropoutDesc", Object).kept_by == "rnnDesc"
    assert role("GetRNNDescriptor_v8.dropoutDesc", Borrowed).owner == "rnnDesc"
    assert role("SetDropoutDescriptor.states", Memory).kept_by == "dropoutDesc"
    assert role("SetDropoutDescriptor.handle", Object).kept_by is None
    assert role("GetRNNWeightParams.mAddr", OutAddress).within == "weightSpace"
    arguments = role("SetCallback.fptr", Callback).arguments
    kinds = [type(each.role).__name__ for each in arguments]
    assert kinds == ["Value", "UserData", "InRecord", "InString"]
    assert arguments[-1].role.lines


def test_calls_that_reach_device_memory(roles_of):
    calls = roles_of()[1].calls
    assert calls["cudnnBackendExecute"].uses_device_memory
    assert calls["cudnnSetDropoutDescriptor"].uses_device_memory
    assert not calls["cudnnGetConvolutionForwardWorkspaceSize"].uses_device_memory


@pytest.mark.parametrize(("version", "span"), [(OLD, (3, 3)), (PINNED, (2000, 2999))])
def test_status_categories(roles_of, version, span):
    categories = {
        c.name.pascal: c[1:] for c in roles_of(version)[1].statuses.categories
    }
    names = "BadParam ExecutionFailed Internal NotInitialized NotSupported"
    assert list(categories) == names.split()
    assert categories["BadParam"] == span
    assert len(set(categories["NotInitialized"])) == 1


@pytest.mark.parametrize("version", [OLD, PINNED, NEW])
def test_every_attribute_tag_has_a_type_of_its_own(roles_of, version):
    api, roles = roles_of(version)
    tags = {each.enumerator.name: each.type for each in roles.attributes.tags}
    assert len(set(tags.values())) == len(
        api.by_name[roles.attributes.tag_type].enumerators
    )
    assert tags["CUDNN_TYPE_NORM_MODE"].name == "cudnnBackendNormMode_t"
    assert tags["CUDNN_TYPE_BOOLEAN"] == Primitive("bool")


def test_skipping_a_getter_leaves_those_that_ask_it_raw(roles_of):
    api = roles_of()[0].excluding(["cudnnGetTensorNdDescriptor"])
    roles = find_roles(api, profile_named("cudnn"))
    reasons = {each.function.name: each.reason for each in roles.raw_only}
    assert reasons["cudnnAddTensor"] == (
        "it needs cudnnGetTensorNdDescriptor, which is not bound"
    )
    assert "cudnnSetTensor4dDescriptor" in roles.calls


@pytest.mark.parametrize(
    ("function", "parameter", "rewritten"),
    [
        ("cudnnSetTensor4dDescriptorEx", "tensorDesc", True),
        ("cudnnSetCTCLossDescriptor", "ctcLossDesc", True),
        ("cudnnSetRNNDescriptor_v8", "rnnDesc", True),
        ("cudnnSetRNNDescriptor_v8", "dropoutDesc", False),
        ("cudnnSetActivationDescriptorSwishBeta", "activationDesc", False),
        ("cudnnSetConvolutionGroupCount", "convDesc", False),
    ],
)
def test_only_a_whole_setter_rewrites(roles_of, function, parameter, rewritten):
    _, roles = roles_of()
    assert roles.calls[function].argument(parameter).role.rewritten == rewritten


def test_no_attribute_is_given_two_kinds(roles_of, release):
    api, roles = roles_of(release)
    if api.version < (8,):  # The graph API came with 8.0.
        assert roles.attributes is None
        return
    holdings = roles.attributes.kinds.holdings
    names = [name for each in holdings for name in each.names]
    assert len(set(names)) == len(names) > 80
