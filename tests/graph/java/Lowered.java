package cudnngen.cudnn.graph;

import java.util.List;

/** The first half of a build, in which cuDNN checks every descriptor but compiles nothing. */
public class Lowered {
    public static void check(List<Tensor> outputs) {
        try (var lowering = new Lowering((Draft) outputs.get(0).owner, outputs)) {
            lowering.operationGraph(null);
        }
    }
}
