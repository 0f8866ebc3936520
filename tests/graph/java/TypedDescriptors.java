import static cudnngen.cudnn.checked.BackendAttributeName.*;
import static cudnngen.cudnn.checked.BackendHeurMode.CUDNN_HEUR_MODE_A;
import static cudnngen.cudnn.checked.DataType.*;

import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.graph.descriptors.*;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public class TypedDescriptors {
    public static void main(String[] arguments) throws Exception {
        Check.all(TypedDescriptors.class);
    }

    static Tensor.Builder matrix(long uid) {
        return Tensor.builder(uid, CUDNN_DATA_HALF, new long[] {1, 64, 64}, new long[] {4096, 64, 1}, 16);
    }

    /** Its parts are closed, so it must keep them itself. */
    static OperationGraph product() {
        try (var a = matrix(1).build();
                var b = matrix(2).build();
                var c = matrix(3).isVirtual(true).build();
                var y = matrix(4).build();
                var matmul = Matmul.builder(CUDNN_DATA_FLOAT).build();
                var relu = Pointwise.builder(PointwiseMode.CUDNN_POINTWISE_RELU_FWD, CUDNN_DATA_FLOAT).build();
                var first = OperationMatmul.builder(a, b, c, matmul).build();
                var second = OperationPointwise.builder(relu, c).y(y).build()) {
            return OperationGraph.builder(List.of(first, second)).build();
        }
    }

    public static void valuesComeBack() {
        try (var tensor = matrix(1L << 40).isVirtual(true).build()) {
            Check.same(1L << 40, tensor.uniqueId());
            Check.same(CUDNN_DATA_HALF, tensor.dataType());
            Check.same(new long[] {4096, 64, 1}, tensor.strides());
            Check.same(true, tensor.isVirtual());
            Check.same(new long[] {1, 64, 64}, tensor.untyped().getI64Array(CUDNN_ATTR_TENSOR_DIMENSIONS));
        }
    }

    public static void aBuilderCopiesItsArguments() {
        long[] shape = {2, 3};
        var builder = Tensor.builder(1, CUDNN_DATA_FLOAT, shape, new long[] {3, 1}, 4);
        shape[0] = 9;
        Check.same(new long[] {2, 3}, builder.build().dimensions());
    }

    public static void anyAttributeCanBeReached() {
        Check.same(true, matrix(1).untyped(each -> each.setBool(CUDNN_ATTR_TENSOR_IS_VIRTUAL, true)).build().isVirtual());
    }

    public static void aPlanIsBuiltAndLoaded() throws IOException {
        var device = DeviceProperties.builder().json(Files.readString(Path.of(System.getProperty("device")))).build();
        var config = EngineHeuristics.builder(product(), CUDNN_HEUR_MODE_A).device(device).build().results().get(0);
        Check.same(false, config.knobChoices().isEmpty());
        Check.same(true, config.engine().numericalNotes().contains(BackendNumericalNote.CUDNN_NUMERICAL_NOTE_TENSOR_CORE));
        var plan = ExecutionPlan.builder().engineConfig(config).device(device).build();
        // The library needs the device first, in whatever order it is given.
        var loaded = ExecutionPlan.builder().json(plan.json()).device(device).build();
        Check.same(plan.workspaceSize(), loaded.workspaceSize());
    }

    public static void whatWouldCrashIsRefused() {
        Check.same(
                "ExecutionPlan needs engineConfig or json",
                Check.thrown(IllegalStateException.class, () -> ExecutionPlan.builder().build()));
        Check.same(
                "EngineHeuristics needs device, since its operationGraph has no handle",
                Check.thrown(IllegalStateException.class, () -> EngineHeuristics.builder(product(), CUDNN_HEUR_MODE_A).build()));
        Check.same(
                "computeType cannot be DataType(9999)",
                Check.thrown(IllegalArgumentException.class, () -> Matmul.builder(DataType.of(9999))));
        var x = matrix(1).build();
        String axis = Check.thrown(IllegalArgumentException.class, () -> OperationConcat.builder(List.of(x), x, -1));
        Check.same(true, axis.startsWith("axis must be from 0 to "));
    }

    public static void aMatmulBesideAConvolutionIsRefused() {
        var x = matrix(1).build();
        var w = Tensor.builder(2, CUDNN_DATA_HALF, new long[] {64, 64, 1}, new long[] {64, 1, 1}, 16).build();
        var matmul = OperationMatmul.builder(x, x, matrix(3).build(), Matmul.builder(CUDNN_DATA_FLOAT).build()).build();
        long[] one = {1}, none = {0};
        var settings = Convolution.builder(CUDNN_DATA_FLOAT, ConvolutionMode.CUDNN_CROSS_CORRELATION, 1, one, one, none, none).build();
        var convolution = OperationConvolutionForward.builder(x, w, matrix(4).build(), settings, 1f, 0f).build();
        String refusal = Check.thrown(NotSupportedException.class, () -> OperationGraph.builder(List.of(convolution, matmul)));
        Check.same(true, refusal.contains("both OperationMatmul and OperationConvolutionForward"));
    }

    public static void errorsSayWhy() {
        Check.same("computeType is null", Check.thrown(NullPointerException.class, () -> Matmul.builder(null)));
        var narrow = Tensor.builder(1, CUDNN_DATA_HALF, new long[] {1, 64, 8}, new long[] {512, 8, 1}, 16).build();
        var unfit = OperationMatmul.builder(narrow, matrix(2).build(), matrix(3).build(), Matmul.builder(CUDNN_DATA_FLOAT).build());
        String refusal = Check.thrown(BadParamException.class, unfit::build);
        Check.same(true, refusal.matches("cudnnBackend\\w+ returned CUDNN_STATUS_BAD_PARAM\\w*: (?s).+"));
    }

    public static void aClosedDescriptorIsRefused() {
        var tensor = matrix(1).build();
        tensor.close();
        Check.thrown(IllegalStateException.class, tensor::uniqueId);
    }
}
