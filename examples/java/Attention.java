import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_BFLOAT16;

import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudnn.graph.*;
import java.util.Map;

/** Causal flash attention in bfloat16. */
public class Attention {
    static final int BATCH = 2, HEADS = 4, LENGTH = 128, HEAD_SIZE = 64;
    static final int COUNT = BATCH * HEADS * LENGTH * HEAD_SIZE;

    static float[] attend(DeviceBuffer queries, DeviceBuffer keys, DeviceBuffer values) {
        var graph = new Graph();
        Tensor q = graph.input(CUDNN_DATA_BFLOAT16, BATCH, HEADS, LENGTH, HEAD_SIZE);
        Tensor k = graph.input(CUDNN_DATA_BFLOAT16, BATCH, HEADS, LENGTH, HEAD_SIZE);
        Tensor v = graph.input(CUDNN_DATA_BFLOAT16, BATCH, HEADS, LENGTH, HEAD_SIZE);
        Tensor o = graph.attention(q, k, v, new AttentionOptions().causal(true));
        try (var plan = graph.build(o);
                var results = new DeviceBuffer(o.bytes());
                var workspace = new DeviceBuffer(plan.workspaceSize())) {
            plan.run(Map.of(q, queries, k, keys, v, values, o, results), workspace);
            return Bfloats.widen(results.download(new short[COUNT]));
        }
    }

    public static void main(String[] arguments) {
        float[] q = Cpu.random(COUNT), k = Cpu.random(COUNT), v = Cpu.random(COUNT);
        try (var queries = DeviceBuffer.of(Bfloats.narrow(q));
                var keys = DeviceBuffer.of(Bfloats.narrow(k));
                var values = DeviceBuffer.of(Bfloats.narrow(v))) {
            Cpu.assertClose(Cpu.attendCausally(q, k, v, LENGTH, HEAD_SIZE), attend(queries, keys, values));
        }
        System.out.println("causal attention matches the CPU");
    }
}
