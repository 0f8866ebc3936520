import static cudnngen.cudnn.checked.BackendAttributeName.*;
import static cudnngen.cudnn.checked.BackendDescriptorType.*;

import cudnngen.cudnn.checked.BackendDescriptor;
import cudnngen.cudnn.checked.DataType;
import cudnngen.cudnn.global.cudnn;
import cudnngen.cudnn.loader.LibraryException;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Prints which of the given names are available, then what four newer uses give. */
public class Probe {
    static void attempt(Runnable use) {
        try {
            use.run();
            System.out.println("ok");
        } catch (LibraryException error) {
            System.out.println(error.getMessage());
        }
    }

    public static void main(String[] names) {
        var reduction = new BackendDescriptor(CUDNN_BACKEND_REDUCTION_DESCRIPTOR);
        var tensor = new BackendDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
        System.out.println(Arrays.stream(names).filter(cudnn::isAvailable).collect(Collectors.joining(" ")));
        attempt(() -> new BackendDescriptor(CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR));
        attempt(() -> reduction.setBool(CUDNN_ATTR_REDUCTION_IS_DETERMINISTIC, true));
        attempt(() -> tensor.set(CUDNN_ATTR_TENSOR_DATA_TYPE, DataType.CUDNN_DATA_INT4));
        attempt(() -> new BackendDescriptor(CUDNN_BACKEND_OPERATION_ROPE_BWD_DESCRIPTOR));
    }
}
