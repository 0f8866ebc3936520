import static cudnngen.cudnn.checked.BackendAttributeName.*;
import static cudnngen.cudnn.checked.BackendDescriptorType.*;
import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_FLOAT;

import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudnn.checked.*;

/** Convolution, bias and ReLU in untyped descriptors. The small descriptors are left to the collector. */
public class UntypedGraph {
    static final int N = 4, C = 32, K = 64, SIZE = 14;
    static final long X = 1, W = 2, BIAS = 3, Y = 4, CONVOLVED = 5, BIASED = 6;

    /** An NHWC tensor. A virtual one passes between operations, and has no memory. */
    static BackendDescriptor tensor(long id, long n, long c, long size, boolean isVirtual) {
        return new BackendDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
                .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_DATA_FLOAT)
                .setI64(CUDNN_ATTR_TENSOR_DIMENSIONS, n, c, size, size)
                .setI64(CUDNN_ATTR_TENSOR_STRIDES, size * size * c, 1, size * c, c)
                .setI64(CUDNN_ATTR_TENSOR_UNIQUE_ID, id)
                .setI64(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, 16)
                .setBool(CUDNN_ATTR_TENSOR_IS_VIRTUAL, isVirtual)
                .backendFinalize();
    }

    static BackendDescriptor convolution(BackendDescriptor x, BackendDescriptor w, BackendDescriptor y) {
        var settings = new BackendDescriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
                .set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_DATA_FLOAT)
                .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, ConvolutionMode.CUDNN_CROSS_CORRELATION)
                .setI64(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 2)
                .setI64(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, 1, 1)
                .setI64(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, 1, 1)
                .setI64(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, 1, 1)
                .setI64(CUDNN_ATTR_CONVOLUTION_DILATIONS, 1, 1)
                .backendFinalize();
        return new BackendDescriptor(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)
                .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, settings)
                .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, x)
                .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, w)
                .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, y)
                .setF32(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, 1)
                .setF32(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, 0);
    }

    static BackendDescriptor pointwise(PointwiseMode mode, BackendDescriptor x, BackendDescriptor y) {
        var settings = new BackendDescriptor(CUDNN_BACKEND_POINTWISE_DESCRIPTOR)
                .set(CUDNN_ATTR_POINTWISE_MODE, mode)
                .set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_DATA_FLOAT)
                .backendFinalize();
        return new BackendDescriptor(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR)
                .set(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, settings)
                .set(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, x)
                .set(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, y);
    }

    static BackendDescriptor[] operations() {
        var convolved = tensor(CONVOLVED, N, K, SIZE, true);
        var biased = tensor(BIASED, N, K, SIZE, true);
        return new BackendDescriptor[] {
            convolution(tensor(X, N, C, SIZE, false), tensor(W, K, C, 3, false), convolved).backendFinalize(),
            pointwise(PointwiseMode.CUDNN_POINTWISE_ADD, convolved, biased)
                    .set(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, tensor(BIAS, 1, K, 1, false))
                    .backendFinalize(),
            pointwise(PointwiseMode.CUDNN_POINTWISE_RELU_FWD, biased, tensor(Y, N, K, SIZE, false)).backendFinalize(),
        };
    }

    /** The first engine that works. The plan keeps alive all that it was made from. */
    @SuppressWarnings("deprecation") // The two HANDLE attributes.
    static BackendDescriptor plan(Handle handle) {
        var graph = new BackendDescriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
                .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, handle)
                .set(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations())
                .backendFinalize();
        var advice = new BackendDescriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)
                .set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
                .set(CUDNN_ATTR_ENGINEHEUR_MODE, BackendHeurMode.CUDNN_HEUR_MODE_A)
                .backendFinalize();
        var unsupported = new IllegalStateException("no engine runs this graph on this GPU");
        for (var config : advice.getDescriptors(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR)) {
            try {
                return new BackendDescriptor(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR)
                        .set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, handle)
                        .set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, config)
                        .backendFinalize();
            } catch (NotSupportedException refusal) {
                unsupported.addSuppressed(refusal);
            }
        }
        throw unsupported;
    }

    static void executeAndCheck(Handle handle, BackendDescriptor plan) {
        float[] images = Cpu.random(N * SIZE * SIZE * C), filters = Cpu.random(K * 3 * 3 * C), biases = Cpu.random(K);
        float[] expected = Cpu.convolve(images, filters, SIZE, C, K);
        for (int index = 0; index < expected.length; index++) {
            expected[index] = Math.max(expected[index] + biases[index % K], 0);
        }
        try (var x = DeviceBuffer.of(images);
                var w = DeviceBuffer.of(filters);
                var bias = DeviceBuffer.of(biases);
                var y = new DeviceBuffer((long) Float.BYTES * expected.length);
                var space = new DeviceBuffer(plan.getI64(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE));
                var pack = new BackendDescriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)) {
            pack.setI64(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, X, W, BIAS, Y)
                    .setPointer(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, x, w, bias, y)
                    .setPointer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, space)
                    .backendFinalize();
            Cudnn.backendExecute(handle, plan, pack);
            Cpu.assertClose(expected, y.download(new float[expected.length]));
        }
    }

    public static void main(String[] arguments) {
        try (var handle = new Handle();
                var plan = plan(handle)) {
            executeAndCheck(handle, plan);
        }
        System.out.println("one fused graph matches the CPU");
    }
}
