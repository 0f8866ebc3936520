import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_FLOAT;

import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudnn.graph.*;
import java.util.Map;

/** Convolution, bias and ReLU as one kernel. */
public class FusedGraph {
    static final int N = 4, C = 32, K = 64, SIZE = 14;

    static Tensor channelsLast(Graph graph, long n, long c, long size) {
        return graph.input(CUDNN_DATA_FLOAT, new long[] {n, c, size, size}, new long[] {size * size * c, 1, size * c, c});
    }

    public static void main(String[] arguments) {
        float[] images = Cpu.random(N * SIZE * SIZE * C), filters = Cpu.random(K * 3 * 3 * C), biases = Cpu.random(K);
        float[] expected = Cpu.convolve(images, filters, SIZE, C, K);
        for (int index = 0; index < expected.length; index++) {
            expected[index] = Math.max(expected[index] + biases[index % K], 0);
        }

        var graph = new Graph();
        Tensor x = channelsLast(graph, N, C, SIZE), w = channelsLast(graph, K, C, 3), b = channelsLast(graph, 1, K, 1);
        Tensor y = graph.relu(graph.add(graph.convolution(x, w, new ConvolutionOptions().padding(1)), b));
        try (var plan = graph.build(y);
                var xs = DeviceBuffer.of(images);
                var ws = DeviceBuffer.of(filters);
                var bs = DeviceBuffer.of(biases);
                var ys = new DeviceBuffer(y.bytes());
                var workspace = new DeviceBuffer(plan.workspaceSize())) {
            plan.run(Map.of(x, xs, w, ws, b, bs, y, ys), workspace);
            Cpu.assertClose(expected, ys.download(new float[expected.length]));
        }
        System.out.println("one fused graph matches the CPU");
    }
}
