import static cudnngen.cudnn.global.cudnn.*;
import static cudnngen.my_layers.global.my_layers.*;

import cudnngen.cudnn.*;
import cudnngen.my_layers.*;
import org.bytedeco.javacpp.*;

/** Values pass between cuDNN's bindings and those of uses.h. */
public class Uses extends Check {
    public static void main(String[] arguments) throws Exception {
        cudnngen.my_layers.global.my_layers.load(); // Before anything has asked for cuDNN.
        all(Uses.class);
    }

    public static void descriptors() {
        cudnnTensorStruct theirs = new cudnnTensorStruct(), ours = new cudnnTensorStruct();
        same(CUDNN_STATUS_SUCCESS, make_tensor(theirs, CUDNN_DATA_DOUBLE));
        SizeTPointer bytes = new SizeTPointer(1);
        cudnnGetTensorSizeInBytes(theirs, bytes);
        same(960L, bytes.get());
        cudnnCreateTensorDescriptor(ours);
        cudnnSetTensor4dDescriptor(ours, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, 1, 10);
        same(1000L, all_bytes(new PointerPointer<>(theirs, ours), 2));
        same(45L, layer_bytes(new layer_t().tensor(ours).best(new cudnnConvolutionFwdAlgoPerf_t().memory(5))));
    }

    public static void callbacks() {
        StringBuilder seen = new StringBuilder();
        try (cudnnCallback_t callback = new cudnnCallback_t() {
            @Override
            public void call(int severity, Pointer user, cudnnDebug_t debug, BytePointer message) {
                seen.append(severity + " " + debug.pid() + " " + message.getString());
            }
        }) {
            warn(callback);
        }
        same(CUDNN_SEV_WARNING + " 42 careful", seen.toString());
    }
}
