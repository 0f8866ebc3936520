import static cudnngen.cudnn.global.cudnn.*;

import cudnngen.cudnn.checked.BackendDescriptor;
import cudnngen.cudnn.checked.BackendDescriptorType;
import cudnngen.cudnn.checked.DataType;
import cudnngen.cudnn.cudnnBackendDescriptor_t;
import cudnngen.cudnn.cudnnContext;
import cudnngen.cudnn.cudnnTensorStruct;
import cudnngen.cudnn.graph.BuildOptions;
import cudnngen.cudnn.graph.Device;
import cudnngen.cudnn.graph.Graph;
import cudnngen.cudnn.loader.LibraryException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bytedeco.javacpp.SizeTPointer;

/** Takes steps from the command line, and prints a line for each. See ../conftest.py. */
public class Probe {
    public static void main(String[] steps) throws Exception {
        assert CUDNN_STATUS_CATEGORY(CUDNN_STATUS_BAD_PARAM_NULL_POINTER) == 2000 && loadedPath().isEmpty();
        for (String step : steps) {
            Object answer;
            try {
                answer = take(step.split("="));
            } catch (LibraryException error) {
                answer = "refused: " + error.getMessage();
            }
            System.out.println(answer.toString().replace("\n", " | "));
        }
    }

    static Object take(String[] step) throws Exception {
        switch (step[0]) {
            case "load":
                Path file = load();
                assert file.equals(loadedPath().get());
                return file;
            case "version":
                return cudnnGetVersion();
            case "lacking":
                return cudnnGetMaxDeviceVersion();
            case "create":
                return cudnnCreate(new cudnnContext());
            case "descriptors":
                var tensor = new cudnnTensorStruct();
                var size = new SizeTPointer(1);
                cudnnCreateTensorDescriptor(tensor);
                cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5);
                cudnnGetTensorSizeInBytes(tensor, size);
                return size.get();
            case "finalize":
                var made = new cudnnBackendDescriptor_t();
                cudnnBackendCreateDescriptor(CUDNN_BACKEND_POINTWISE_DESCRIPTOR, made);
                return cudnnBackendFinalize(made);
            case "raw-heuristics":
                return cudnnBackendCreateDescriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR, new cudnnBackendDescriptor_t());
            case "pointwise":
                return checkedCreate(BackendDescriptorType.CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
            case "heuristics":
                return checkedCreate(BackendDescriptorType.CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
            case "graph":
                var device = Device.fromJson(Files.readString(Path.of(step[1])));
                var g = new Graph();
                var product = g.matmul(
                    g.input(DataType.CUDNN_DATA_HALF, 1, 64, 64), g.input(DataType.CUDNN_DATA_HALF, 1, 64, 64));
                g.build(new BuildOptions().device(device), product);
                return "made";
            case "available":
                return isAvailable(step[1]);
            case "open":
                System.load(step[1]);
                return "done";
            case "move":
                Files.move(Path.of(step[1]), Path.of(step[2]));
                return "done";
            case "maps":
                return Files.readString(Path.of("/proc/self/maps"));
            default:
                return "failed";
        }
    }

    static String checkedCreate(BackendDescriptorType kind) {
        new BackendDescriptor(kind).close();
        return "made";
    }
}
