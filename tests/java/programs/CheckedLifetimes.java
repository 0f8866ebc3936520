import static cudnngen.cudnn.checked.BackendAttributeName.*;
import static cudnngen.cudnn.checked.BackendDescriptorType.*;
import static cudnngen.cudnn.checked.Cudnn.*;
import static cudnngen.cudnn.checked.DataType.*;
import static cudnngen.cudnn.checked.TensorFormat.CUDNN_TENSOR_NCHW;

import cudnngen.cudnn.CUstream_st;
import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.cudnnContext;
import cudnngen.cudnn.global.cudnn;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** What the checked layer destroys and when, and what it passes to calls that need a GPU. See checked_spy.c. */
@SuppressWarnings({"deprecation", "try"})
public class CheckedLifetimes {
    static final Handle HANDLE = Handle.fromRaw(cudnnContext.fromAddress(1));

    public static void main(String[] arguments) throws Exception {
        System.load(System.getProperty("spy"));
        Check.all(CheckedLifetimes.class);
        setCallback(cudnn.CUDNN_SEV_INFO_EN, (severity, debug, message) -> {}); // The JVM must still exit cleanly.
    }

    static String notes() {
        return getErrorString(Status.of(-1)).strip();
    }

    static void collectUntil(BooleanSupplier condition) throws InterruptedException {
        for (int round = 0; !condition.getAsBoolean(); round++) {
            if (round == 1000) throw new AssertionError("collection did not bring it about");
            System.gc();
            Thread.sleep(10);
        }
    }

    static void setRnn(RnnDescriptor rnn, DropoutDescriptor dropout, int layers) {
        setRnnDescriptorV8(rnn, RnnAlgo.CUDNN_RNN_ALGO_STANDARD, RnnMode.CUDNN_LSTM, RnnBiasMode.CUDNN_RNN_DOUBLE_BIAS,
                DirectionMode.CUDNN_UNIDIRECTIONAL, RnnInputMode.CUDNN_LINEAR_INPUT, CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT,
                MathType.CUDNN_DEFAULT_MATH, 8, 8, 8, layers, dropout, 0);
    }

    public static void closedOnceAndUnusableAfter() {
        var rnn = new RnnDescriptor();
        rnn.close();
        rnn.close();
        Check.same("~rnn", notes());
        Check.same("RnnDescriptor[closed]", rnn.toString());
        Check.same("rnnDesc is a closed RnnDescriptor", Check.thrown(IllegalStateException.class, () -> setRnn(rnn, null, 1)));
        Check.thrown(IllegalStateException.class, rnn::raw);
        Check.thrown(IllegalStateException.class, rnn::intoRaw);
    }

    public static void theCleanerIsTheBackstop() throws Exception {
        setRnn(new RnnDescriptor(), new DropoutDescriptor(), 1);
        var all = new StringBuilder();
        collectUntil(() -> all.append(notes()).indexOf("~dropout") >= 0);
        Check.same("~rnn~dropout", all.toString().replace(" ", ""));
    }

    public static void anOwnerKeepsWhatItPointsTo() {
        try (var rnn = new RnnDescriptor()) {
            long address;
            try (var dropout = new DropoutDescriptor()) {
                setRnn(rnn, dropout, 1);
                address = dropout.raw().address();
            }
            Check.same("", notes());
            try (var borrowed = getRnnDescriptorV8(rnn).dropoutDesc()) {
                Check.same(address, borrowed.raw().address());
                setRnn(rnn, null, 1);
                Check.same("", notes());
            }
            Check.same("~dropout", notes());
            Check.same(null, getRnnDescriptorV8(rnn).dropoutDesc());
        }
        Check.same("~rnn", notes());
    }

    public static void afterAFailureBothAreKept() {
        try (var rnn = new RnnDescriptor(); var first = new DropoutDescriptor(); var second = new DropoutDescriptor()) {
            setRnn(rnn, first, 1);
            Check.thrown(BadParamException.class, () -> setRnn(rnn, second, -1));
        }
        Check.same("~rnn ~dropout ~dropout", notes());
    }

    public static void aDescriptorKeepsItsHandle() {
        try (var graph = new BackendDescriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)) {
            // Zeros stand in for the handle, in case the library looks at it.
            try (var handle = Handle.fromOwnedRaw(new cudnnContext(cudnnContext.calloc(1, 1 << 16)))) {
                graph.set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, handle);
            }
            Check.same("", notes());
        }
        Check.same("~handle", notes());
    }

    public static void aDescriptorKeepsItsMemory() throws Exception {
        WeakReference<DeviceMemory> states;
        try (var dropout = new DropoutDescriptor()) {
            states = new WeakReference<>(withStates(dropout));
            System.gc();
            Check.same(false, states.get() == null);
            Check.same("0x100 64 18446744073709551615", notes());
        }
        collectUntil(() -> states.get() == null);
        Check.same("~dropout", notes());
    }

    static DeviceMemory withStates(DropoutDescriptor dropout) {
        var states = DeviceMemory.of(256, 64);
        Check.same("states has 64 bytes, and the call uses 65",
                Check.thrown(IllegalArgumentException.class, () -> setDropoutDescriptor(dropout, HANDLE, 0, states, 65, 0)));
        Check.same("stateSizeInBytes is -1, and must be at least 0",
                Check.thrown(IllegalArgumentException.class, () -> setDropoutDescriptor(dropout, HANDLE, 0, states, -1, 0)));
        setDropoutDescriptor(dropout, HANDLE, 0, states, 64, -1);
        return states;
    }

    public static void rawHandlesGoBothWays() {
        var rnn = new RnnDescriptor();
        var raw = rnn.intoRaw();
        try (var view = RnnDescriptor.fromRaw(raw); var dropout = new DropoutDescriptor()) {
            setRnn(view, dropout, 3);
            view.raw().setNull(); // A copy.
            Check.same(3, getRnnDescriptorV8(view).numLayers());
        }
        Check.same(true, rnn.isClosed());
        Check.same("", notes()); // The raw handle still points to the dropout descriptor.
        RnnDescriptor.fromOwnedRaw(raw).close();
        Check.same("~rnn", notes());
        Check.thrown(IllegalArgumentException.class, () -> Handle.fromRaw(new cudnnContext()));
    }

    public static void closingWaitsForACallAndACallbackCannotThrowThroughIt() {
        var handle = Handle.fromOwnedRaw(cudnnContext.fromAddress(1));
        List<String> uncaught = new ArrayList<>();
        Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> uncaught.add(thrown.getMessage()));
        setCallback(0, (severity, debug, message) -> {
            handle.close();
            throw new IllegalStateException(debug + " " + message);
        });
        Check.same(null, getStream(handle));
        setCallback(0, null);
        Thread.currentThread().setUncaughtExceptionHandler(null);
        Check.same("returned ~handle", notes());
        Check.same(List.of("null one\ntwo"), uncaught);
    }

    public static void aFactorHasTheWidthOfItsTensor() {
        var tensor = new TensorDescriptor();
        for (var type : List.of(CUDNN_DATA_DOUBLE, CUDNN_DATA_FLOAT, CUDNN_DATA_HALF)) {
            setTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, type, 2, 3, 4, 5);
            scaleTensor(HANDLE, tensor, DeviceMemory.of(1L << 40), 0.1);
        }
        Check.same("0x10000000000 0.100000000 0x10000000000 0.100000001 0x10000000000 0.100000001", notes());
        Check.same("alpha is 1.0E39, which does not fit F32",
                Check.thrown(IllegalArgumentException.class, () -> scaleTensor(HANDLE, tensor, DeviceMemory.of(8), 1e39)));
        Check.same("y has 239 bytes, and the call uses 240",
                Check.thrown(IllegalArgumentException.class, () -> scaleTensor(HANDLE, tensor, DeviceMemory.of(8, 239), 1)));
        Check.same("y is null", Check.thrown(NullPointerException.class, () -> scaleTensor(HANDLE, tensor, null, 1)));
        Check.same("", notes());
    }

    public static void eachStatusHasItsCategory() {
        Check.thrown(NotInitializedException.class, () -> setStream(HANDLE, CUstream_st.fromAddress(1001)));
        Check.thrown(CudnnException.class, () -> setStream(HANDLE, CUstream_st.fromAddress(1002)));
        Check.thrown(BadParamException.class, () -> setStream(HANDLE, CUstream_st.fromAddress(2999)));
        Check.thrown(NotSupportedException.class, () -> setStream(HANDLE, CUstream_st.fromAddress(3000)));
        Check.thrown(InternalException.class, () -> setStream(HANDLE, CUstream_st.fromAddress(4003)));
        Check.thrown(ExecutionFailedException.class, () -> setStream(HANDLE, CUstream_st.fromAddress(5001)));
        String unlisted = Check.thrown(CudnnException.class, () -> setStream(HANDLE, CUstream_st.fromAddress(9876)));
        Check.same("cudnnSetStream returned Status(9876)", unlisted);
    }

    public static void resultsStayWithinTheirRoom() {
        var tensor = new TensorDescriptor();
        var found = findConvolutionForwardAlgorithm(HANDLE, tensor, new FilterDescriptor(), new ConvolutionDescriptor(), tensor, 9);
        var last = found.get(found.size() - 1);
        Check.same(List.of(ConvolutionFwdAlgo.of(78), 0.5f, 5L << 32), List.of(last.algo(), last.time(), last.memory()));
        Check.same(last, ConvolutionFwdAlgoPerf.fromRaw(last.toRaw()));
    }

    public static void aHundredThousandCyclesDoNotGrowMemory() throws Exception {
        cycles(10_000, NativeObject::close); // The JIT compiler also uses malloc.
        long before = getCudartVersion();
        cycles(100_000, NativeObject::close);
        cycles(100_000, dropped -> {});
        collectUntil(() -> getCudartVersion() - before < 1 << 20);
        cycles(10_000, NativeObject::intoRaw); // A leak of a tenth of that must show.
        Check.same(true, getCudartVersion() - before > 2 << 20);
    }

    static void cycles(int count, Consumer<NativeObject<?>> end) {
        for (int cycle = 0; cycle < count; cycle++) {
            var tensor = new TensorDescriptor();
            setTensorNdDescriptor(tensor, CUDNN_DATA_FLOAT, new int[] {2, 3, 4}, new int[] {12, 4, 1});
            end.accept(tensor);
            end.accept(new BackendDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR));
        }
    }
}
