import cudnngen.cublas.global.cublas;
import cudnngen.cuda.global.cuda;
import cudnngen.cudart.CUstream_st;
import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudart.global.cudart;
import cudnngen.cudnn.global.cudnn;
import cudnngen.nccl.global.nccl;
import cudnngen.nvrtc._nvrtcProgram;
import cudnngen.nvrtc.global.nvrtc;
import org.bytedeco.javacpp.BytePointer;

public class Probe {
    static String load(String name) throws ReflectiveOperationException {
        try {
            Class.forName("cudnngen." + name + ".global." + name).getMethod("load").invoke(null);
        } catch (java.lang.reflect.InvocationTargetException error) {
            return "refused: " + error.getCause().getMessage();
        }
        return "loaded";
    }

    static int compile() {
        _nvrtcProgram program = new _nvrtcProgram();
        BytePointer source = new BytePointer("__global__ void empty() {}"), none = null;
        nvrtc.nvrtcCreateProgram(program, source, none, 0, none, none);
        return nvrtc.nvrtcCompileProgram(program, 0, none);
    }

    /** That this compiles is the test. Running it would need a GPU. */
    static void streams() {
        CUstream_st stream = new CUstream_st();
        cuda.cuStreamCreate(stream, 0);
        cudart.cudaStreamCreate(stream);
        cublas.cublasSetStream(null, stream);
        cudnn.cudnnGetStream(null, stream);
        nccl.ncclAllReduce(null, null, 0, nccl.ncclFloat32, nccl.ncclSum, null, stream);
    }

    /** Likewise, one buffer goes into each checked layer. */
    static void buffers(DeviceBuffer buffer) {
        cudnngen.cuda.checked.Cuda.memsetD32(buffer, 0, 1);
        cudnngen.cublas.checked.Cublas.setWorkspace(null, buffer, 4);
        cudnngen.nccl.checked.Nccl.commRegister(null, buffer, 4);
    }

    public static void main(String[] words) throws ReflectiveOperationException {
        if (words[0].equals("load")) System.out.println(load(words[1]));
        else if (words[0].equals("compile")) System.out.println(compile());
        else System.out.println("one type");
    }
}
