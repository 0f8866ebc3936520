import static cudnngen.cudnn.checked.BackendAttributeName.*;
import static cudnngen.cudnn.checked.BackendDescriptorType.*;
import static cudnngen.cudnn.checked.Cudnn.*;
import static cudnngen.cudnn.checked.DataType.*;
import static cudnngen.cudnn.checked.TensorFormat.*;

import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.global.cudnn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerScope;

/** Descriptors, attributes and errors of the checked layer, on the real library. */
@SuppressWarnings({"deprecation", "try"})
public class CheckedValues {
    public static void main(String[] arguments) throws Exception {
        Check.all(CheckedValues.class);
    }

    static void refused(String message, Runnable action) {
        Check.same(message, Check.thrown(IllegalArgumentException.class, action));
    }

    public static void outputsAreReturned() {
        try (var tensor = new TensorDescriptor()) {
            setTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5);
            Check.same(480L, getTensorSizeInBytes(tensor));
            var found = getTensorNdDescriptor(tensor);
            found.dimA()[0] = 9; // A copy.
            String fields = "[dataType=CUDNN_DATA_FLOAT, dimA=[2, 3, 4, 5], strideA=[60, 20, 5, 1]]";
            Check.same("GetTensorNdDescriptorResult" + fields, found.toString());
            Check.same(found, getTensorNdDescriptor(tensor));
            Check.same(found.hashCode(), getTensorNdDescriptor(tensor).hashCode());
        }
        Check.same(91900L, getVersion());
        Check.same(19, getProperty(LibraryPropertyType.MINOR_VERSION));
        Check.same("CUDNN_STATUS_BAD_PARAM", getErrorString(Status.CUDNN_STATUS_BAD_PARAM));
    }

    public static void arraysCarryTheirLengths() {
        var x = new TensorDescriptor();
        var w = new FilterDescriptor();
        var conv = new ConvolutionDescriptor();
        var mode = ConvolutionMode.CUDNN_CONVOLUTION;
        int[] ones = {1, 1, 1};
        setTensorNdDescriptorEx(x, CUDNN_TENSOR_NCHW, CUDNN_DATA_HALF, new int[] {2, 3, 8, 9, 10});
        setFilterNdDescriptor(w, CUDNN_DATA_HALF, CUDNN_TENSOR_NCHW, new int[] {7, 3, 3, 3, 3});
        setConvolutionNdDescriptor(conv, new int[] {0, 1, 2}, ones, ones, mode, CUDNN_DATA_FLOAT);
        Check.same(new int[] {2, 7, 6, 9, 12}, getConvolutionNdForwardOutputDim(conv, x, w));
        refused("dilationA must have 3 elements, not 2",
                () -> setConvolutionNdDescriptor(conv, ones, ones, new int[2], mode, CUDNN_DATA_FLOAT));
        refused("the length of dimA is 0, and must be at least 1",
                () -> setTensorNdDescriptor(x, CUDNN_DATA_FLOAT, new int[0], new int[0]));
        refused("the length of dimA is 9, and must be at most 8", () -> setSpatialTransformerNdDescriptor(
                new SpatialTransformerDescriptor(), SamplerType.CUDNN_SAMPLER_BILINEAR, CUDNN_DATA_FLOAT, new int[9]));
        refused("maxSize is -1, and must be at least 0", () -> getLastErrorString(-1));
    }

    public static void arraysOfEnumsAreLists() {
        var axes = List.of(1, 0, 2, 3).stream().map(SeqDataAxis::of).toArray(SeqDataAxis[]::new);
        var data = new SeqDataDescriptor();
        setSeqDataDescriptor(data, CUDNN_DATA_FLOAT, new int[] {5, 2, 1, 8}, List.of(axes), new int[] {5, 3}, null);
        Check.same(List.of(axes), getSeqDataDescriptor(data).axes());
        Check.same(new int[] {5, 3}, getSeqDataDescriptor(data).seqLengthArray());
    }

    public static void nullIsRefusedByName() {
        Check.same("tensorDesc is null", Check.thrown(NullPointerException.class, () -> getTensorSizeInBytes(null)));
        Check.same("format is null", Check.thrown(NullPointerException.class,
                () -> setTensor4dDescriptor(new TensorDescriptor(), null, CUDNN_DATA_FLOAT, 1, 1, 1, 1)));
    }

    public static void aFailureSaysWhatAndWhy() {
        try {
            setTensor4dDescriptor(new TensorDescriptor(), CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 3, 4, 5);
            throw new AssertionError("nothing was thrown");
        } catch (BadParamException failure) {
            Check.same(Status.CUDNN_STATUS_BAD_PARAM, failure.status());
            Check.same("cudnnSetTensor4dDescriptor", failure.function());
            cudnn.cudnnSetTensor4dDescriptor(new TensorDescriptor().intoRaw(), 0, 0, -1, 3, 4, 5);
            Check.same(false, failure.reason().isEmpty());
            Check.same(getLastErrorString(1000).strip(), failure.reason());
            String start = "cudnnSetTensor4dDescriptor returned CUDNN_STATUS_BAD_PARAM: ";
            Check.same(start + failure.reason(), failure.getMessage());
        }
        Check.thrown(NotInitializedException.class, Handle::new);
    }

    public static void enumsAreOpen() {
        Check.same(true, DataType.of(cudnn.CUDNN_DATA_HALF) == CUDNN_DATA_HALF);
        Check.same(Optional.empty(), DataType.of(777).name());
        Check.same("DataType(777)", DataType.of(777).toString());
        Check.same(DataType.of(777), DataType.of(777));
        Check.same(false, DataType.of(0).equals(TensorFormat.of(0)));
        Check.same(List.of(CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC, CUDNN_TENSOR_NCHW_VECT_C), TensorFormat.values());
        Check.thrown(BadParamException.class,
                () -> setTensor4dDescriptor(new TensorDescriptor(), CUDNN_TENSOR_NCHW, DataType.of(777), 1, 1, 1, 1));
    }

    /** The bytes that cuDNN was given, as the raw layer reads them back, and the number. */
    static void fill(DataType type, Number value, long bits, Number readBack) {
        var data = new RnnDataDescriptor();
        var layout = RnnDataLayout.CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_UNPACKED;
        setRnnDataDescriptor(data, type, layout, 3, 4, new int[] {3, 2}, value);
        var stored = new BytePointer(new byte[8]);
        int[] unused = new int[8];
        cudnn.cudnnGetRNNDataDescriptor(data.raw(), unused, unused, unused, unused, unused, 8, unused, stored);
        Check.same(bits, stored.getLong());
        Check.same(readBack, getRnnDataDescriptor(data).paddingFill());
    }

    public static void anElementTakesTheEncodingOfItsType() {
        fill(CUDNN_DATA_DOUBLE, 0.1, Double.doubleToLongBits(0.1), 0.1);
        fill(CUDNN_DATA_FLOAT, 0.1, Float.floatToIntBits(0.1f), (double) 0.1f);
        fill(CUDNN_DATA_HALF, -2, 0xc000, -2.0);
        fill(CUDNN_DATA_HALF, 65519, 0x7bff, 65504.0);
        fill(CUDNN_DATA_HALF, 2049, 0x6800, 2048.0); // Ties go to even.
        fill(CUDNN_DATA_HALF, 2051, 0x6802, 2052.0);
        fill(CUDNN_DATA_HALF, 0x1p-24, 0x0001, 0x1p-24);
        fill(CUDNN_DATA_HALF, 0x1p-14, 0x0400, 0x1p-14);
        fill(CUDNN_DATA_HALF, Double.NEGATIVE_INFINITY, 0xfc00, Double.NEGATIVE_INFINITY);
        fill(CUDNN_DATA_HALF, Double.NaN, 0x7e00, Double.NaN);
        refused("paddingFill is 65520, which does not fit F16", () -> fill(CUDNN_DATA_HALF, 65520, 0, 0));
        refused("paddingFill is 1.5, which does not fit I8", () -> fill(CUDNN_DATA_INT8, 1.5, 0, 0));
        refused("paddingFill is 128, which does not fit I8", () -> fill(CUDNN_DATA_INT8, 128, 0, 0));
        refused("paddingFill is of a data type that has no number in Java", () -> fill(CUDNN_DATA_INT8x4, 1, 0, 0));
    }

    static BackendDescriptor tensor(long id, long size) {
        return new BackendDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
                .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_DATA_FLOAT)
                .setI64(CUDNN_ATTR_TENSOR_DIMENSIONS, 8, 8, size, size)
                .setI64(CUDNN_ATTR_TENSOR_STRIDES, 8 * size * size, size * size, size, 1)
                .setI64(CUDNN_ATTR_TENSOR_UNIQUE_ID, id)
                .setI64(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, 16)
                .setBool(CUDNN_ATTR_TENSOR_IS_VIRTUAL, true)
                .backendFinalize();
    }

    /** Of 1 x 1, whose operands are closed before it is finalized. */
    static BackendDescriptor convolution() {
        var operation = new BackendDescriptor(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR);
        try (var x = tensor(1, 5); var w = tensor(2, 1); var y = tensor(3, 5);
                var settings = new BackendDescriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)) {
            settings.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_DATA_FLOAT)
                    .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, ConvolutionMode.CUDNN_CONVOLUTION)
                    .setI64(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 2)
                    .setI64(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, 0, 0)
                    .setI64(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, 0, 0)
                    .setI64(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, 1, 1)
                    .setI64(CUDNN_ATTR_CONVOLUTION_DILATIONS, 1, 1)
                    .backendFinalize();
            operation.set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, settings)
                    .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, x)
                    .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, w)
                    .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, y)
                    .setF32(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, 1.7f)
                    .setF64(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, 0.25);
        }
        return operation.backendFinalize();
    }

    public static void attributesRoundTrip() {
        var tensor = tensor(1L << 40, 5);
        Check.same(new long[] {8, 8, 5, 5}, tensor.getI64Array(CUDNN_ATTR_TENSOR_DIMENSIONS));
        Check.same(1L << 40, tensor.getI64(CUDNN_ATTR_TENSOR_UNIQUE_ID));
        Check.same(true, tensor.getBool(CUDNN_ATTR_TENSOR_IS_VIRTUAL));
        Check.same(CUDNN_DATA_FLOAT, tensor.getDataType(CUDNN_ATTR_TENSOR_DATA_TYPE));
        refused("CUDNN_ATTR_TENSOR_STRIDES has 4 values, not one", () -> tensor.getI64(CUDNN_ATTR_TENSOR_STRIDES));

        Check.same(1.7f, convolution().getF32(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA));
        Check.same(0.25, convolution().getF64(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA));

        var pack = new BackendDescriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
                .setI64(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, 1, 2)
                .setPointer(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, DeviceMemory.of(1L << 44), DeviceMemory.of(256))
                .setPointer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, DeviceMemory.of(1L << 45))
                .backendFinalize();
        Check.same(1L << 45, pack.getPointer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE));
        Check.thrown(NotSupportedException.class, () -> pack.getPointerArray(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS));
    }

    public static void structsAreValues() {
        Fraction[] sizes = {new Fraction(3, 1), new Fraction(2, 1)};
        var pooling = new BackendDescriptor(CUDNN_BACKEND_RESAMPLE_DESCRIPTOR)
                .set(CUDNN_ATTR_RESAMPLE_MODE, ResampleMode.CUDNN_RESAMPLE_MAXPOOL)
                .set(CUDNN_ATTR_RESAMPLE_COMP_TYPE, CUDNN_DATA_FLOAT)
                .set(CUDNN_ATTR_RESAMPLE_PADDING_MODE, PaddingMode.CUDNN_NEG_INF_PAD)
                .setI64(CUDNN_ATTR_RESAMPLE_SPATIAL_DIMS, 2)
                .set(CUDNN_ATTR_RESAMPLE_WINDOW_DIMS, sizes)
                .set(CUDNN_ATTR_RESAMPLE_STRIDES, sizes)
                .set(CUDNN_ATTR_RESAMPLE_PRE_PADDINGS, new Fraction(0, 1), new Fraction(0, 1))
                .set(CUDNN_ATTR_RESAMPLE_POST_PADDINGS, new Fraction(0, 1), new Fraction(0, 1))
                .backendFinalize();
        Check.same(List.of(sizes), pooling.getFractionList(CUDNN_ATTR_RESAMPLE_WINDOW_DIMS));
        Check.same(3L, sizes[0].toRaw().numerator());
        Check.same(sizes[1], Fraction.fromRaw(sizes[1].toRaw()));
    }

    public static void theWrongTagIsTheLibrarysToRefuse() {
        var tensor = new BackendDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
        String message = Check.thrown(BadParamException.class, () -> tensor.setI32(CUDNN_ATTR_TENSOR_UNIQUE_ID, 1));
        Check.same(true, message.startsWith("cudnnBackendSetAttribute returned CUDNN_STATUS_BAD_PARAM"));
    }

    public static void aDescriptorOfTheWrongKindIsRefused() {
        var graph = new BackendDescriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
        refused("CUDNN_ATTR_OPERATIONGRAPH_OPS holds a CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR"
                        + " or the like, not a CUDNN_BACKEND_TENSOR_DESCRIPTOR",
                () -> graph.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, convolution(), tensor(4, 1)));
        graph.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, convolution());
        Check.thrown(IllegalArgumentException.class, () -> convolution().getDescriptors(
                CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, CUDNN_BACKEND_POINTWISE_DESCRIPTOR));
    }

    public static void anEngineConfigurationNeedsItsEngine() {
        var config = new BackendDescriptor(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
        Check.same("descriptor needs a finalized descriptor as its CUDNN_ATTR_ENGINECFG_ENGINE",
                Check.thrown(IllegalStateException.class, config::backendFinalize));
        var engine = new BackendDescriptor(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
        Check.thrown(BadParamException.class, engine::backendFinalize);
        config.set(CUDNN_ATTR_ENGINECFG_ENGINE, engine);
        Check.thrown(IllegalStateException.class, config::backendFinalize);
    }

    public static void aDescriptorIsRefusedAfterItsSetterFails() {
        var x = new TensorDescriptor();
        var pool = new PoolingDescriptor();
        var max = PoolingMode.CUDNN_POOLING_MAX;
        var nan = NanPropagation.CUDNN_PROPAGATE_NAN;
        setTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 6);
        Check.thrown(BadParamException.class, () -> setPooling2dDescriptor(pool, max, nan, 2, 2, 0, 0, 0, 0));
        Check.same("setting poolingDesc has failed: set it again first",
                Check.thrown(IllegalStateException.class, () -> getPoolingNdForwardOutputDim(pool, x)));
        setPooling2dDescriptor(pool, max, nan, 2, 2, 0, 0, 2, 2);
        Check.same(new int[] {2, 3, 2, 3}, getPoolingNdForwardOutputDim(pool, x));
    }

    public static void descriptorsAreReadIntoNewOnes() {
        var operation = convolution();
        var name = CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W;
        var found = operation.getDescriptors(name, CUDNN_BACKEND_TENSOR_DESCRIPTOR);
        Check.same(List.of(), operation.getDescriptors(name, CUDNN_BACKEND_TENSOR_DESCRIPTOR, 0));
        operation.close();
        Check.same(1, found.size());
        // The library adds a dimension for groups.
        Check.same(new long[] {1, 8, 8, 1, 1}, found.get(0).getI64Array(CUDNN_ATTR_TENSOR_DIMENSIONS));
        found.get(0).close();
    }

    public static void aCallbackSurvivesScopesAndCollection() {
        var tensor = new TensorDescriptor();
        List<String> heard = new ArrayList<>();
        Thread self = Thread.currentThread();
        try (var scope = new PointerScope()) {
            setCallback(cudnn.CUDNN_SEV_INFO_EN, (severity, debug, message) -> {
                if (Thread.currentThread() == self) heard.add(severity + " " + debug.pid() + " " + message);
            });
        }
        System.gc();
        setTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 4321);
        setCallback(0, null);
        String start = "CUDNN_SEV_INFO " + ProcessHandle.current().pid();
        Check.same(true, heard.stream().anyMatch(each -> each.startsWith(start) && each.contains("4321")));
        heard.clear();
        getTensorSizeInBytes(tensor);
        Check.same(List.of(), heard);
    }
}
