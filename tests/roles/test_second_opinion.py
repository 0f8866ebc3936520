"""The rules, which never see a comment, against the `@param` tags of cuDNN 9.29."""

from cudnngen.roles import Memory, Object, Output, ReturnedCount
from cudnngen.sources import Source, load

TAGGED = "9.29.0.40"

# Where the rules stand against a tag: (rules, tag), then function.parameter.
# docs/roles.md gives the reason for each group.
SETTLED = {
    "workspace": (
        {("in,out", "in"), ("in,out", "out")},
        """ReduceTensor.workspace CTCLoss.workspace ConvolutionForward.workSpace
        ConvolutionBiasActivationForward.workSpace ConvolutionBackwardData.workSpace
        ConvolutionBackwardFilter.workSpace FindConvolutionForwardAlgorithmEx.workSpace
        FindConvolutionBackwardDataAlgorithmEx.workSpace
        FindConvolutionBackwardFilterAlgorithmEx.workSpace
        LongFFTCausalConv1dForward.workspace LongFFTCausalConv1dBackward.workspace""",
    ),
    "blended": (
        {("in,out", "out")},
        """BatchNormalizationForwardTraining.y BatchNormalizationForwardTrainingEx.yData
        NormalizationForwardTraining.yData BatchNormalizationBackward.dBnScaleResult
        BatchNormalizationBackward.dBnBiasResult
        BatchNormalizationBackwardEx.dBnScaleData
        BatchNormalizationBackwardEx.dBnBiasData NormalizationBackward.dNormScaleData
        NormalizationBackward.dNormBiasData""",
    ),
    "only written": (
        {("out", "in,out")},
        """SetDropoutDescriptor.states BatchNormalizationForwardTrainingEx.reserveSpace
        NormalizationForwardTraining.reserveSpace RNNForward.reserveSpace
        ConvolutionBiasActivationForward.y""",
    ),
    "filled": (
        {("in,out", "out")},
        """GetRNNWeightParams.mDesc GetRNNWeightParams.bDesc
        GetFoldedConvBackwardDataDescriptors.foldedFilterDesc
        GetFoldedConvBackwardDataDescriptors.paddedDiffDesc
        GetFoldedConvBackwardDataDescriptors.foldedConvDesc
        GetFoldedConvBackwardDataDescriptors.foldedGradDesc
        GetFoldedConvBackwardDataDescriptors.filterFoldTransDesc
        GetFoldedConvBackwardDataDescriptors.diffPadTransDesc
        GetFoldedConvBackwardDataDescriptors.gradFoldTransDesc
        GetFoldedConvBackwardDataDescriptors.gradUnfoldTransDesc""",
    ),
    "changed": (
        {("in,out", "in")},
        "SetStream.handle BackendFinalize.descriptor BuildRNNDynamic.rnnDesc",
    ),
    "foreign": (
        {("in", "in,out")},
        "BackendPopulateCudaGraph.graph BackendUpdateCudaGraph.graph",
    ),
    "copied": ({("in", "in,out")}, "SetRNNDataDescriptor.paddingFill"),
    "unused": ({("in", "out")}, "QueryRuntimeError.tag"),
}


def direction(role):
    match role:
        case Memory():
            return "in,out" if role.blend else role.direction
        case Object():
            return "in,out" if role.mutated else "in"
    return "out" if isinstance(role, Output | ReturnedCount) else "in"


def test_every_disagreement_with_the_tags_is_settled(roles_of):
    _, roles = roles_of(TAGGED)
    documented = load(Source(cudnn=TAGGED)).api
    opinions = {}
    for name, call in roles.calls.items():
        doc = documented.by_name[name].doc
        for tag in doc.parameters if doc else ():
            if tag.direction:
                ours = direction(call.argument(tag.name).role)
                place = f"{name.removeprefix('cudnn')}.{tag.name}"
                opinions[place] = (ours, tag.direction)
    disagreements = {
        place: pair for place, pair in opinions.items() if len({*pair}) > 1
    }
    settled = {
        place: pairs for pairs, places in SETTLED.values() for place in places.split()
    }
    assert len(opinions) == 1230
    assert disagreements.keys() == settled.keys()
    for place, pair in disagreements.items():
        assert pair in settled[place], place
