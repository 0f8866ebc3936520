import java.math.BigDecimal;
import java.util.StringJoiner;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;

class Program {
    static void check(int status) {
        if (status != 0) throw new IllegalStateException("a call returned " + status);
    }

    /** 1, 2, 3 and so on. */
    static Pointer upload(int count) {
        float[] host = new float[count];
        for (int i = 0; i < count; i++) host[i] = i + 1;
        Pointer memory = new Pointer();
        check(cuMemAlloc_v2(memory, 4 * count));
        check(cuMemcpyHtoD_v2(memory, host, 4 * count));
        return memory;
    }

    static cudnnTensorStruct square(int side) {
        cudnnTensorStruct tensor = new cudnnTensorStruct();
        check(cudnnCreateTensorDescriptor(tensor));
        check(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, side, side));
        return tensor;
    }

    public static void main(String[] arguments) {
        device_context context = new device_context();
        cudnnContext handle = new cudnnContext();
        check(cuInit(0));
        check(cuDevicePrimaryCtxRetain(context, 0));
        check(cuCtxSetCurrent(context));
        check(cudnnCreate(handle));

        cudnnFilterStruct kernel = new cudnnFilterStruct();
        cudnnConvolutionStruct how = new cudnnConvolutionStruct();
        check(cudnnCreateFilterDescriptor(kernel));
        check(cudnnSetFilter4dDescriptor(kernel, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, 2, 2));
        check(cudnnCreateConvolutionDescriptor(how));
        check(cudnnSetConvolution2dDescriptor(how, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));

        Pointer output = upload(9);
        check(cudnnConvolutionForward(
            handle, new FloatPointer(new float[] {1}), square(4), upload(16), kernel, upload(4), how,
            CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, null, 0,
            new FloatPointer(new float[] {0}), square(3), output));
        float[] result = new float[9];
        check(cuMemcpyDtoH_v2(result, output, 4 * 9));
        StringJoiner text = new StringJoiner(" ");
        for (float each : result) text.add(new BigDecimal(each).toPlainString());
        System.out.println(text);
    }
}
