import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_BFLOAT16;

import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudnn.graph.*;
import java.util.Map;

/** Causal flash attention in bfloat16. */
public class Attention {
    static final int BATCH = 2, HEADS = 4, LENGTH = 128, HEAD_SIZE = 64;

    static void attend(DeviceBuffer queries, DeviceBuffer keys, DeviceBuffer values, DeviceBuffer results) {
        var graph = new Graph();
        Tensor q = graph.input(CUDNN_DATA_BFLOAT16, BATCH, HEADS, LENGTH, HEAD_SIZE);
        Tensor k = graph.input(CUDNN_DATA_BFLOAT16, BATCH, HEADS, LENGTH, HEAD_SIZE);
        Tensor v = graph.input(CUDNN_DATA_BFLOAT16, BATCH, HEADS, LENGTH, HEAD_SIZE);
        Tensor o = graph.attention(q, k, v, new AttentionOptions().causal(true));
        try (var plan = graph.build(o);
                var workspace = new DeviceBuffer(plan.workspaceSize())) {
            plan.run(Map.of(q, queries, k, keys, v, values, o, results), workspace);
        }
    }

    public static void main(String[] arguments) {
        int count = BATCH * HEADS * LENGTH * HEAD_SIZE;
        float[] q = Cpu.random(count), k = Cpu.random(count), v = Cpu.random(count);
        try (var queries = DeviceBuffer.of(Bfloats.narrow(q));
                var keys = DeviceBuffer.of(Bfloats.narrow(k));
                var values = DeviceBuffer.of(Bfloats.narrow(v));
                var results = new DeviceBuffer(queries.bytes())) {
            attend(queries, keys, values, results);
            Cpu.assertClose(Cpu.attendCausally(q, k, v, LENGTH, HEAD_SIZE), Bfloats.widen(results.download(new short[count])));
        }
        System.out.println("causal attention matches the CPU");
    }
}
