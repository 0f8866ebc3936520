import static cudnngen.cudart.global.cudart.*;
import static cudnngen.cudnn.global.cudnn.*;

import cudnngen.cudnn.*;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ToIntFunction;
import org.bytedeco.javacpp.*;

/** Reads x, w and dy from a folder, and writes there what cuDNN makes of them. */
@SuppressWarnings("deprecation")
public class Operations {
    static final long SPACE = 1 << 24;
    static Path folder;
    static Pointer out;

    static void ok(int status) {
        if (status != 0) throw new AssertionError("a call failed with status " + status);
    }

    static <T> T created(T handle, ToIntFunction<T> create) {
        ok(create.applyAsInt(handle));
        return handle;
    }

    static cudnnTensorStruct tensor(int n, int c, int h, int w) {
        var made = created(new cudnnTensorStruct(), each -> cudnnCreateTensorDescriptor(each));
        ok(cudnnSetTensor4dDescriptor(made, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, n, c, h, w));
        return made;
    }

    static Pointer allocate(long size) {
        return created(new Pointer(), device -> cudaMalloc(device, size));
    }

    static Pointer upload(String name) throws IOException {
        byte[] host = Files.readAllBytes(folder.resolve(name));
        Pointer device = allocate(host.length);
        ok(cudaMemcpy(device, new BytePointer(host), host.length, cudaMemcpyDefault));
        return device;
    }

    static void save(String name, int count, int status) throws IOException {
        ok(status);
        byte[] bytes = new byte[4 * count];
        var host = new BytePointer(bytes);
        ok(cudaMemcpy(host, out, bytes.length, cudaMemcpyDefault));
        host.get(bytes);
        Files.write(folder.resolve(name), bytes);
    }

    public static void main(String[] arguments) throws IOException {
        folder = Path.of(arguments[0]);
        Pointer x = upload("x"), w = upload("w"), dy = upload("dy"), space = allocate(SPACE);
        Pointer one = new FloatPointer(1).put(1f), zero = new FloatPointer(1).put(0f);
        out = allocate(SPACE);

        var handle = created(new cudnnContext(), each -> cudnnCreate(each));
        cudnnTensorStruct xDesc = tensor(2, 3, 9, 11), yDesc = tensor(2, 4, 5, 10);
        var wDesc = created(new cudnnFilterStruct(), each -> cudnnCreateFilterDescriptor(each));
        ok(cudnnSetFilter4dDescriptor(wDesc, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 4, 3, 3, 2));
        var conv = created(new cudnnConvolutionStruct(), c -> cudnnCreateConvolutionDescriptor(c));
        int mode = CUDNN_CROSS_CORRELATION;
        ok(cudnnSetConvolution2dDescriptor(conv, 1, 0, 2, 1, 1, 1, mode, CUDNN_DATA_FLOAT));
        ok(cudnnSetConvolutionMathType(conv, CUDNN_FMA_MATH));

        var found = new cudnnConvolutionFwdAlgoPerf_t(8);
        int[] count = {0};
        ok(cudnnFindConvolutionForwardAlgorithm(handle, xDesc, wDesc, conv, yDesc, 8, count, found));
        for (int index = 0; index < count[0]; index++) {
            var each = found.getPointer(index);
            var needed = new SizeTPointer(1).put(0);
            cudnnGetConvolutionForwardWorkspaceSize(
                    handle, xDesc, wDesc, conv, yDesc, each.algo(), needed);
            System.out.printf("%d %d %s %d %d%n",
                    each.algo(), each.status(), each.time(), each.memory(), needed.get());
        }

        save("forward", 400, cudnnConvolutionForward(
                handle, one, xDesc, x, wDesc, w, conv, found.algo(), space, SPACE, zero, yDesc, out));
        int algorithm = CUDNN_CONVOLUTION_BWD_DATA_ALGO_1;
        save("backward_data", 594, cudnnConvolutionBackwardData(
                handle, one, wDesc, w, yDesc, dy, conv, algorithm, space, SPACE, zero, xDesc, out));
        algorithm = CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1;
        save("backward_filter", 72, cudnnConvolutionBackwardFilter(
                handle, one, xDesc, x, yDesc, dy, conv, algorithm, space, SPACE, zero, wDesc, out));

        var pool = created(new cudnnPoolingStruct(), each -> cudnnCreatePoolingDescriptor(each));
        ok(cudnnSetPooling2dDescriptor(pool, CUDNN_POOLING_MAX, CUDNN_PROPAGATE_NAN, 3, 2, 0, 0, 3, 2));
        save("pooling", 90,
                cudnnPoolingForward(handle, pool, one, xDesc, x, zero, tensor(2, 3, 3, 5), out));
        var tanh = created(new cudnnActivationStruct(), a -> cudnnCreateActivationDescriptor(a));
        ok(cudnnSetActivationDescriptor(tanh, CUDNN_ACTIVATION_TANH, CUDNN_PROPAGATE_NAN, 0));
        save("activation", 594, cudnnActivationForward(handle, tanh, one, xDesc, x, zero, xDesc, out));
        save("softmax", 594, cudnnSoftmaxForward(
                handle, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, one, xDesc, x, zero, xDesc, out));
        ok(cudnnDestroy(handle));
    }
}
