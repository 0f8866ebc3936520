import static cudnngen.cublas.checked.Operation.CUBLAS_OP_N;
import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_BFLOAT16;
import static cudnngen.nccl.checked.DataType.ncclBfloat16;
import static cudnngen.nccl.checked.RedOp.ncclSum;

import cudnngen.cublas.checked.Cublas;
import cudnngen.cublas.checked.Handle;
import cudnngen.cudart.checked.*;
import cudnngen.cudnn.graph.AttentionOptions;
import cudnngen.cudnn.graph.Graph;
import cudnngen.cudnn.graph.Tensor;
import cudnngen.nccl.checked.Comm;
import cudnngen.nccl.checked.Nccl;
import cudnngen.nvrtc.checked.Nvrtc;
import cudnngen.nvrtc.checked.Program;
import java.util.List;
import java.util.Map;

/**
 * An attention layer from five libraries, on one stream.
 *
 * <p>cuBLAS projects the input, a kernel from NVRTC narrows it to bfloat16, cuDNN attends, and NCCL
 * sums over the ranks, of which there is one here.
 */
public class Layer {
    static final int BATCH = 2, HEADS = 4, LENGTH = 128, SIZE = 64;
    static final int ROWS = BATCH * HEADS * LENGTH, COUNT = ROWS * SIZE;
    static final String SOURCE = String.join("\n",
            "extern \"C\" __global__ void narrow(const float *from, unsigned short *to, int count) {",
            "    int at = blockIdx.x * blockDim.x + threadIdx.x;",
            "    if (at < count) to[at] = __float_as_uint(from[at]) >> 16;",
            "}");

    static Kernel compileKernel() {
        var gpu = Cudart.getDeviceProperties(Cudart.getDevice());
        try (var program = new Program(SOURCE, "narrow.cu", List.of(), List.of())) {
            Nvrtc.compileProgram(program, List.of("-arch=sm_" + gpu.major() + gpu.minor()));
            return Cudart.libraryGetKernel(new Library(Nvrtc.getCubin(program)), "narrow");
        }
    }

    static void compare(String what, float[] found, float[] expected, double limit) {
        Cpu.assertClose(expected, found, limit);
        System.out.println(what + ": all " + found.length + " values match the CPU's");
    }

    public static void main(String[] arguments) {
        var graph = new Graph();
        Tensor q = graph.input(CUDNN_DATA_BFLOAT16, BATCH, HEADS, LENGTH, SIZE);
        Tensor k = graph.input(CUDNN_DATA_BFLOAT16, q.shape()), v = graph.input(CUDNN_DATA_BFLOAT16, q.shape());
        Tensor o = graph.attention(q, k, v, new AttentionOptions().causal(true));

        float[] hostX = Cpu.random(COUNT), hostW = Cpu.random(SIZE * SIZE);
        try (var narrow = compileKernel();
                var plan = graph.build(o);
                var x = DeviceBuffer.of(hostX);
                var w = DeviceBuffer.of(hostW);
                var projected = new DeviceBuffer(4 * COUNT);
                var narrowed = new DeviceBuffer(2 * COUNT);
                var attended = new DeviceBuffer(2 * COUNT);
                var summed = new DeviceBuffer(2 * COUNT);
                var workspace = new DeviceBuffer(plan.workspaceSize());
                var stream = new Stream();
                var blas = new Handle();
                var ranks = new Comm(1, Nccl.getUniqueId(), 0)) {
            Cublas.setStream(blas, stream);
            // cuBLAS is column-major, so x w is written as w x.
            Cublas.sgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, SIZE, ROWS, SIZE, 0.125f, w, SIZE, x, SIZE, 0, projected, SIZE);
            Dim3 grid = new Dim3(ROWS, 1, 1), block = new Dim3(SIZE, 1, 1);
            Cudart.launchKernel(narrow, grid, block, List.of(projected, narrowed, COUNT), 0, stream);
            plan.run(Map.of(q, narrowed, k, narrowed, v, narrowed, o, attended), workspace, stream.address());
            Nccl.allReduce(attended, summed, COUNT, ncclBfloat16, ncclSum, ranks, stream);
            Cudart.streamSynchronize(stream);

            float[] product = Cpu.multiply(0.125f, hostX, hostW, SIZE), cut = Bfloats.widen(Bfloats.narrow(product));
            float[] attention = Cpu.attendCausally(cut, cut, cut, LENGTH, SIZE);
            compare("GEMM", projected.download(new float[COUNT]), product, 1e-6);
            compare("kernel", Bfloats.widen(narrowed.download(new short[COUNT])), cut, 1e-6);
            compare("attention", Bfloats.widen(attended.download(new short[COUNT])), attention, 0.01);
            compare("all-reduce", Bfloats.widen(summed.download(new short[COUNT])), attention, 0.01);
        }
    }
}
