import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_FLOAT;
import static cudnngen.cudnn.checked.PointwiseMode.CUDNN_POINTWISE_ADD;

import cudnngen.cudnn.graph.Graph;
import cudnngen.cudnn.graph.descriptors.*;
import java.util.List;

/** Each marked line must be a compile error, and no other. */
class Mistakes {
    static void descriptors(Tensor x, Matmul matmul, Pointwise pointwise, OperationMatmul product, Engine engine) {
        OperationMatmul.builder(x, x, x, matmul).mOverride(x).build();
        OperationMatmul.builder(x, x, x, pointwise); // Refused: another kind.
        OperationMatmul.builder(x, x, matmul); // Refused: a required attribute is missing.
        OperationMatmul.builder(x, x, x, matmul).mOverride(4); // Refused: a number for a tensor.
        Pointwise.builder(CUDNN_POINTWISE_ADD, CUDNN_DATA_FLOAT).axis(1);
        Pointwise.builder(CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT); // Refused: another enum.
        Pointwise.builder(CUDNN_POINTWISE_ADD, CUDNN_DATA_FLOAT).axis(1.5); // Refused: not whole.
        OperationGraph.builder(List.of(product));
        OperationGraph.builder(List.of(matmul)); // Refused: no operation.
        EngineConfig.builder(engine).workspaceSize(8); // Refused: an output.
        KnobInfo.builder(); // Refused: only the library makes one.
    }

    static void graphs(Graph graph, cudnngen.cudnn.graph.Tensor x) {
        graph.add(1, x);
        graph.add(1, 2); // Refused: no tensor.
        graph.matmul(x, 2); // Refused: no operand.
    }
}
