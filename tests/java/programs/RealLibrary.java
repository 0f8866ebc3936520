import static cudnngen.cudnn.global.cudnn.*;

import cudnngen.cudnn.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.*;

/** What the real cuDNN does without a GPU. */
@SuppressWarnings("deprecation")
public class RealLibrary extends Check {
    public static void main(String[] arguments) throws Exception {
        new IntPointer(1).close(); // Before anything has loaded the bindings.
        all(RealLibrary.class);
    }

    static void succeeds(int status) {
        same(CUDNN_STATUS_SUCCESS, status);
    }

    static cudnnTensorStruct tensor(int n, int c, int h, int w) {
        cudnnTensorStruct tensor = new cudnnTensorStruct();
        succeeds(cudnnCreateTensorDescriptor(tensor));
        succeeds(cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, n, c, h, w));
        return tensor;
    }

    public static void version() {
        same(91900L, cudnnGetVersion());
        int[] minor = {0};
        succeeds(cudnnGetProperty(MINOR_VERSION, minor));
        same(CUDNN_MINOR, minor[0]);
    }

    public static void theWheelIsWhatRuns() throws Exception {
        Path wheel = Path.of(System.getProperty("wheel")).toRealPath();
        boolean isWindows = System.getProperty("os.name").startsWith("Windows");
        same(wheel.resolve(isWindows ? "cudnn64_9.dll" : "libcudnn.so.9"), load().toRealPath());
        same(load(), loadedPath().get());
        if (isWindows) return;
        String maps = Files.readString(Path.of("/proc/self/maps"));
        for (String part : List.of("", "_graph", "_ops", "_cnn", "_adv")) {
            assert maps.contains(wheel.resolve("libcudnn" + part + ".so.9").toString()) : part;
        }
    }

    public static void descriptors() {
        cudnnTensorStruct tensor = tensor(2, 3, 4, 5);
        SizeTPointer bytes = new SizeTPointer(1);
        succeeds(cudnnGetTensorSizeInBytes(tensor, bytes));
        same(480L, bytes.get());
        int[] type = {-1}, rank = {0}, sizes = new int[4], strides = new int[4];
        succeeds(cudnnGetTensorNdDescriptor(tensor, 4, type, rank, sizes, strides));
        same(new int[] {60, 20, 5, 1}, strides);
        succeeds(cudnnDestroyTensorDescriptor(cudnnTensorStruct.fromAddress(tensor.address())));
    }

    public static void outputDimensions() {
        cudnnFilterStruct filter = new cudnnFilterStruct();
        succeeds(cudnnCreateFilterDescriptor(filter));
        succeeds(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 8, 3, 3, 3));
        cudnnConvolutionStruct convolution = new cudnnConvolutionStruct();
        succeeds(cudnnCreateConvolutionDescriptor(convolution));
        succeeds(cudnnSetConvolution2dDescriptor(
            convolution, 1, 0, 2, 1, 1, 1, CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
        int[] sizes = new int[4];
        succeeds(cudnnGetConvolutionNdForwardOutputDim(convolution, tensor(2, 3, 32, 20), filter, 4, sizes));
        same(new int[] {2, 8, 16, 18}, sizes);
    }

    public static void errorString() {
        int status = cudnnSetTensor4dDescriptor(tensor(1, 1, 1, 1), CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 1, 1, 1);
        same(CUDNN_STATUS_BAD_PARAM, CUDNN_STATUS_CATEGORY(status));
        same("CUDNN_STATUS_BAD_PARAM", cudnnGetErrorString(CUDNN_STATUS_BAD_PARAM).getString());
    }

    public static void backendDescriptor() {
        cudnnBackendDescriptor_t tensor = new cudnnBackendDescriptor_t();
        succeeds(cudnnBackendCreateDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR, tensor));
        succeeds(cudnnBackendSetAttribute(tensor, CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, 1,
            new IntPointer(1).put(CUDNN_DATA_FLOAT)));
        succeeds(cudnnBackendSetAttribute(tensor, CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, 4,
            new LongPointer(2, 3, 4, 5)));
        succeeds(cudnnBackendSetAttribute(tensor, CUDNN_ATTR_TENSOR_STRIDES, CUDNN_TYPE_INT64, 4,
            new LongPointer(60, 20, 5, 1)));
        succeeds(cudnnBackendSetAttribute(tensor, CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, 1,
            new LongPointer(1).put(1L << 40)));
        succeeds(cudnnBackendSetAttribute(tensor, CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64, 1,
            new LongPointer(1).put(4)));
        succeeds(cudnnBackendFinalize(tensor));
        long[] count = {0};
        LongPointer id = new LongPointer(1);
        succeeds(cudnnBackendGetAttribute(tensor, CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, 1, count, id));
        same(new long[] {1, 1L << 40}, new long[] {count[0], id.get()});
        succeeds(cudnnBackendDestroyDescriptor(tensor));
    }

    public static void logCallback() {
        List<String> seen = new ArrayList<>();
        cudnnCallback_t logger = new cudnnCallback_t() {
            @Override
            public void call(int severity, Pointer user, cudnnDebug_t debug, BytePointer message) {
                seen.add(severity + " " + debug.cudnn_version() + " " + new IntPointer(user).get()
                    + " " + message.getString());
            }
        };
        IntPointer user = new IntPointer(1).put(77);
        succeeds(cudnnSetCallback(CUDNN_SEV_INFO_EN, user, logger));
        tensor(1, 1, 1, 1);
        succeeds(cudnnSetCallback(0, null, null));
        logger.close();
        user.close();
        String start = CUDNN_SEV_INFO + " 91900 77 ";
        assert seen.stream().anyMatch(each -> each.startsWith(start) && each.contains("cudnnSetTensor4d")) : seen;
    }

    public static void availability() {
        assert isAvailable("cudnnConvolutionForward");
        assert !isAvailable("cudnnRNNForwardInference"); // It went with cuDNN 8.
    }
}
