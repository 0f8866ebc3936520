import static cudnngen.cudnn.checked.BackendAttributeName.*;
import static cudnngen.cudnn.checked.BackendDescriptorType.*;
import static cudnngen.cudnn.checked.Cudnn.*;
import static cudnngen.cudnn.checked.DataType.*;
import static cudnngen.cudnn.checked.TensorFormat.CUDNN_TENSOR_NCHW;

import cudnngen.cudart.CUstream_st;
import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudart.checked.DeviceMemory;
import cudnngen.cudnn.checked.*;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The checked layer on a GPU, against plain loops on new random data. */
@SuppressWarnings("deprecation")
public class OnDevice {
    static final int N = 2, C = 3, H = 9, W = 11, K = 4, R = 3, S = 2, P = 4, Q = 10;
    static final double ALPHA = 1.7, BETA = -0.3; // Neither survives being read at the wrong width.
    static final Random RANDOM = new Random();
    static Handle handle;

    public static void main(String[] arguments) throws Exception {
        handle = new Handle();
        Check.all(OnDevice.class);
        handle.close();
    }

    /** Random values on the host, and a copy on the device. */
    static final class Data implements DeviceMemory {
        final DataType type;
        final double[] host;
        final DeviceBuffer device;
        final TensorDescriptor desc = new TensorDescriptor();

        Data(DataType type, int n, int c, int h, int w) {
            this.type = type;
            setTensor4dDescriptor(desc, CUDNN_TENSOR_NCHW, type, n, c, h, w);
            float[] floats = new float[n * c * h * w];
            host = new double[floats.length];
            Arrays.setAll(host, index -> floats[index] = 2 * RANDOM.nextFloat() - 1);
            device = type == CUDNN_DATA_FLOAT ? DeviceBuffer.of(floats) : DeviceBuffer.of(host);
        }

        @Override
        public long address() {
            return device.address();
        }

        @Override
        public long bytes() {
            return device.bytes();
        }

        double[] read() {
            double[] found = new double[host.length];
            if (type == CUDNN_DATA_FLOAT) {
                float[] floats = device.download(new float[host.length]);
                Arrays.setAll(found, index -> floats[index]);
            } else {
                device.download(found);
            }
            return found;
        }

        /** It must now hold alpha * result + beta * what it held. */
        void expect(double alpha, double[] result, double beta) {
            double[] found = read();
            for (int index = 0; index < found.length; index++) {
                double expected = alpha * result[index] + beta * host[index];
                if (!(Math.abs(found[index] - expected) < (type == CUDNN_DATA_FLOAT ? 2e-4 : 1e-10))) {
                    throw new AssertionError("element " + index + " is " + found[index] + ", not " + expected);
                }
            }
        }
    }

    public static void convolutionOfFloats() {
        convolution(CUDNN_DATA_FLOAT);
    }

    public static void convolutionOfDoubles() {
        convolution(CUDNN_DATA_DOUBLE);
    }

    static void convolution(DataType type) {
        Data x = new Data(type, N, C, H, W), w = new Data(type, K, C, R, S), dy = new Data(type, N, K, P, Q);
        Data dx = new Data(type, N, C, H, W), dw = new Data(type, K, C, R, S), y = new Data(type, N, K, P, Q);
        double[] forward = new double[y.host.length], data = new double[x.host.length], filter = new double[w.host.length];
        for (int out = 0; out < forward.length; out++) {
            int n = out / (K * P * Q), k = out / (P * Q) % K, p = out / Q % P, q = out % Q;
            for (int tap = 0; tap < C * R * S; tap++) {
                int in = ((n * C + tap / (R * S)) * H + 2 * p + tap / S % R) * W + q + tap % S;
                int weight = k * C * R * S + tap;
                forward[out] += x.host[in] * w.host[weight];
                data[in] += dy.host[out] * w.host[weight];
                filter[weight] += dy.host[out] * x.host[in];
            }
        }
        var wDesc = new FilterDescriptor();
        setFilterNdDescriptor(wDesc, type, CUDNN_TENSOR_NCHW, new int[] {K, C, R, S});
        var conv = new ConvolutionDescriptor();
        var mode = ConvolutionMode.CUDNN_CROSS_CORRELATION;
        setConvolutionNdDescriptor(conv, new int[] {0, 0}, new int[] {2, 1}, new int[] {1, 1}, mode, type);
        setConvolutionMathType(conv, MathType.CUDNN_FMA_MATH);

        var found = findConvolutionForwardAlgorithm(handle, x.desc, wDesc, conv, y.desc, 100);
        Check.same(8L, found.stream().map(each -> each.algo().name().orElseThrow()).distinct().count());
        Check.same(8, found.size());
        var algo = found.get(0).algo();
        Check.same(Status.CUDNN_STATUS_SUCCESS, found.get(0).status());
        var space = new DeviceBuffer(1 << 26);
        convolutionForward(handle, ALPHA, x.desc, x, wDesc, w, conv, algo, space, space.bytes(), BETA, y.desc, y);
        y.expect(ALPHA, forward, BETA);
        convolutionBackwardData(handle, ALPHA, wDesc, w, dy.desc, dy, conv,
                ConvolutionBwdDataAlgo.CUDNN_CONVOLUTION_BWD_DATA_ALGO_1, space, space.bytes(), BETA, dx.desc, dx);
        dx.expect(ALPHA, data, BETA);
        convolutionBackwardFilter(handle, ALPHA, x.desc, x, dy.desc, dy, conv,
                ConvolutionBwdFilterAlgo.CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1, space, space.bytes(), BETA, wDesc, dw);
        dw.expect(ALPHA, filter, BETA);
    }

    public static void batchNormOfFloats() {
        batchNorm(CUDNN_DATA_FLOAT);
    }

    public static void batchNormOfDoubles() {
        batchNorm(CUDNN_DATA_DOUBLE);
    }

    static void batchNorm(DataType type) {
        Data[] big = new Data[5], small = new Data[6];
        Arrays.setAll(big, index -> new Data(type, N, C, H, W));
        Arrays.setAll(small, index -> new Data(type, 1, C, 1, 1));
        Data x = big[0], y = big[1], dy = big[2], dx = big[3], inferred = big[4];
        Data scale = small[0], bias = small[1], runningMean = small[2], runningVariance = small[3];
        Data dScale = small[4], dBias = small[5];
        int size = x.host.length, each = N * H * W;
        double epsilon = 1e-3;
        int[] channel = IntStream.range(0, size).map(index -> index / (H * W) % C).toArray();
        double[] mean = new double[C], variance = new double[C], byScale = new double[C], byBias = new double[C];
        double[] normal = new double[size], forward = new double[size], backward = new double[size];
        for (int i = 0; i < size; i++) mean[channel[i]] += x.host[i] / each;
        for (int i = 0; i < size; i++) variance[channel[i]] += Math.pow(x.host[i] - mean[channel[i]], 2) / each;
        for (int i = 0; i < size; i++) {
            int c = channel[i];
            normal[i] = (x.host[i] - mean[c]) / Math.sqrt(variance[c] + epsilon);
            forward[i] = scale.host[c] * normal[i] + bias.host[c];
            byScale[c] += dy.host[i] * normal[i];
            byBias[c] += dy.host[i];
        }
        for (int i = 0; i < size; i++) {
            int c = channel[i];
            double centred = dy.host[i] - (byBias[c] + normal[i] * byScale[c]) / each;
            backward[i] = scale.host[c] / Math.sqrt(variance[c] + epsilon) * centred;
        }

        var mode = BatchNormMode.CUDNN_BATCHNORM_SPATIAL;
        var derived = new TensorDescriptor();
        deriveBnTensorDescriptor(derived, x.desc, mode);
        batchNormalizationForwardTraining(handle, mode, ALPHA, BETA, x.desc, x, y.desc, y, derived,
                scale, bias, 1, runningMean, runningVariance, epsilon, null, null);
        y.expect(ALPHA, forward, BETA);
        runningMean.expect(1, mean, 0);
        runningVariance.expect(each / (each - 1.0), variance, 0);
        batchNormalizationBackward(handle, mode, ALPHA, BETA, 0.6, 1.1, x.desc, x, dy.desc, dy, dx.desc, dx,
                derived, scale, dScale, dBias, epsilon, null, null);
        dx.expect(ALPHA, backward, BETA);
        dScale.expect(0.6, byScale, 1.1);
        dBias.expect(0.6, byBias, 1.1);

        scaleTensor(handle, derived, runningVariance, (each - 1.0) / each);
        batchNormalizationForwardInference(handle, mode, ALPHA, BETA, x.desc, x, inferred.desc, inferred,
                derived, scale, bias, runningMean, runningVariance, epsilon);
        inferred.expect(ALPHA, forward, BETA);
    }

    public static void aPlanOutlivesAllThatItWasMadeFrom() throws Exception {
        BackendDescriptor plan;
        try (var own = new Handle()) {
            plan = UntypedGraph.plan(own);
        }
        collect();
        UntypedGraph.executeAndCheck(handle, plan);
        Check.same('{', plan.getString(CUDNN_ATTR_EXECUTION_PLAN_JSON_REPRESENTATION).charAt(0));
        plan.close();
    }

    public static void descriptorsThatWereReadOutliveTheirSource() throws Exception {
        List<BackendDescriptor> configs;
        try (var graph = new BackendDescriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
                var advice = new BackendDescriptor(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR)) {
            graph.set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, handle)
                    .set(CUDNN_ATTR_OPERATIONGRAPH_OPS, UntypedGraph.operations())
                    .backendFinalize();
            advice.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
                    .set(CUDNN_ATTR_ENGINEHEUR_MODE, BackendHeurMode.CUDNN_HEUR_MODE_A)
                    .backendFinalize();
            configs = advice.getDescriptors(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, 1);
        }
        Check.same(1, configs.size());
        var knobs = configs.get(0).getDescriptors(CUDNN_ATTR_ENGINECFG_KNOB_CHOICES, CUDNN_BACKEND_KNOB_CHOICE_DESCRIPTOR);
        Check.same(false, knobs.isEmpty());
        for (var knob : knobs) {
            Check.same(true, knob.getBackendKnobType(CUDNN_ATTR_KNOB_CHOICE_KNOB_TYPE).name().isPresent());
            knob.close();
        }
        var engine = configs.get(0).getDescriptors(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR).get(0);
        configs.get(0).close();
        collect();
        Check.same(true, engine.getI64(CUDNN_ATTR_ENGINE_GLOBAL_INDEX) >= 0);
        for (var note : engine.getBackendNumericalNoteList(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE)) {
            Check.same(true, note.name().isPresent());
        }
        engine.close();
    }

    public static void dropoutKeepsItsStates() throws Exception {
        var dropout = new DropoutDescriptor();
        var states = new WeakReference<>(setUp(dropout));
        collect();
        var settings = getDropoutDescriptor(dropout, handle);
        Check.same(List.of(0.25f, -7L), List.of(settings.dropout(), settings.seed()));
        setDropoutDescriptor(dropout, handle, 0.5f, null, 0, 0); // This changes only the ratio.
        collect();
        settings = getDropoutDescriptor(dropout, handle);
        Check.same(states.get().address(), settings.states().address());

        Data x = new Data(CUDNN_DATA_FLOAT, N, C, H, W), y = new Data(CUDNN_DATA_FLOAT, N, C, H, W);
        var reserve = new DeviceBuffer(dropoutGetReserveSpaceSize(x.desc));
        dropoutForward(handle, dropout, x.desc, x, y.desc, y, reserve, reserve.bytes());
        double[] found = y.read();
        long dropped = Arrays.stream(found).filter(value -> value == 0).count();
        Check.same(true, Math.abs(dropped - found.length / 2) < found.length / 5);
        Arrays.setAll(found, index -> found[index] == 0 ? 0 : x.host[index]);
        y.expect(2, found, 0);

        dropout.close();
        collect();
        Check.same(null, states.get());
    }

    static DeviceBuffer setUp(DropoutDescriptor dropout) {
        var states = new DeviceBuffer(dropoutGetStatesSize(handle));
        setDropoutDescriptor(dropout, handle, 0.25f, states, states.bytes(), -7);
        return states;
    }

    public static void streamsAndShortMemory() {
        try (var own = new Handle()) {
            Check.same(null, getStream(own));
            setStream(own, CUstream_st.fromAddress(2)); // cudaStreamPerThread
            Check.same(2L, getStream(own).address());
        }
        Data y = new Data(CUDNN_DATA_DOUBLE, N, C, H, W);
        var half = DeviceMemory.of(y.address(), y.bytes() / 2);
        String refusal = Check.thrown(IllegalArgumentException.class, () -> setTensor(handle, y.desc, half, 1));
        Check.same("y has 2376 bytes, and the call uses 4752", refusal);
        y.expect(0, y.host, 1);
        setTensor(handle, y.desc, DeviceMemory.of(y.address()), ALPHA);
        Check.same(true, Arrays.stream(y.read()).allMatch(value -> value == ALPHA));
    }

    static void collect() throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            System.gc();
            Thread.sleep(50);
        }
    }
}
