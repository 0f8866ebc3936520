import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_BFLOAT16;

import cudnngen.cudnn.graph.*;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compiles causal attention for a described device, on the machine that builds the suite. */
public class SavePlan {
    static final int HEADS = 4, LENGTH = 128, HEAD_SIZE = 64;

    static Plan attention(BuildOptions options) {
        var graph = new Graph();
        Tensor q = graph.input(CUDNN_DATA_BFLOAT16, 1, HEADS, LENGTH, HEAD_SIZE);
        Tensor k = graph.input(CUDNN_DATA_BFLOAT16, q.shape()), v = graph.input(CUDNN_DATA_BFLOAT16, q.shape());
        return graph.build(options, graph.attention(q, k, v, new AttentionOptions().causal(true)));
    }

    public static void main(String[] arguments) throws Exception {
        var device = Device.fromJson(Files.readString(Path.of(arguments[0])));
        Files.writeString(Path.of(arguments[1]), attention(new BuildOptions().device(device)).toJson());
    }
}
