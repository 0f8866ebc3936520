import static cudnngen.cudart.checked.StreamCaptureMode.cudaStreamCaptureModeGlobal;
import static cudnngen.cudart.global.cudart.cudaStreamNonBlocking;
import static cudnngen.cudnn.checked.DataType.*;

import cudnngen.cudart.checked.Cudart;
import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudart.checked.DeviceMemory;
import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.graph.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.bytedeco.javacpp.Pointer;

public class GraphsOnDevice {
    static final int M = 64, K = 32, N = 128;
    static Path savedPlan;

    public static void main(String[] arguments) throws Exception {
        savedPlan = Path.of(arguments[0]);
        Check.all(GraphsOnDevice.class);
    }

    /** gelu(a * b / 8 + bias), with its arrays. */
    static final class Dense {
        final Graph graph = new Graph();
        final Tensor a = graph.input(CUDNN_DATA_BFLOAT16, 1, M, K), b = graph.input(CUDNN_DATA_BFLOAT16, 1, K, N);
        final Tensor bias = graph.input(CUDNN_DATA_BFLOAT16, N);
        final Tensor y = graph.gelu(graph.add(graph.multiply(graph.matmul(a, b), 0.125), bias));
        final float[] as = Cpu.random(M * K), bs = Cpu.random(K * N), biases = Cpu.random(N);
        final DeviceBuffer ys = DeviceBuffer.of(new short[M * N]);
        final Map<Tensor, DeviceMemory> arrays = new HashMap<>(Map.of(
                a, upload(as), b, upload(bs), bias, upload(biases), y, ys));

        void runAndCheck(Plan plan) {
            try (var workspace = new DeviceBuffer(plan.workspaceSize())) {
                plan.run(arrays, workspace);
            }
            check();
        }

        float[] output() {
            return Bfloats.widen(ys.download(new short[M * N]));
        }

        void check() {
            float[] expected = new float[M * N];
            for (int index = 0; index < expected.length; index++) {
                double sum = biases[index % N];
                for (int inner = 0; inner < K; inner++) {
                    sum += as[index / N * K + inner] * bs[inner * N + index % N] / 8;
                }
                expected[index] = (float) (sum * normalBelow(sum));
            }
            Cpu.assertClose(expected, output());
        }
    }

    static DeviceBuffer upload(float[] values) {
        return DeviceBuffer.of(Bfloats.narrow(values));
    }

    /** By the midpoint rule, since Java has no erf. */
    static double normalBelow(double x) {
        double area = 0;
        for (int step = 0; step < 100; step++) {
            area += Math.exp(-Math.pow((step + 0.5) * x / 100, 2) / 2) * x / 100;
        }
        return 0.5 + area / Math.sqrt(2 * Math.PI);
    }

    static void checkAttention(Plan plan) {
        int count = SavePlan.HEADS * SavePlan.LENGTH * SavePlan.HEAD_SIZE;
        float[][] given = {Cpu.random(count), Cpu.random(count), Cpu.random(count)};
        var results = DeviceBuffer.of(new short[count]);
        Map<Tensor, DeviceMemory> arrays = new HashMap<>(Map.of(plan.outputs().get(0), results));
        for (int index = 0; index < given.length; index++) {
            arrays.put(plan.inputs().get(index), upload(given[index]));
        }
        plan.run(arrays, new DeviceBuffer(plan.workspaceSize()));
        float[] expected = Cpu.attendCausally(given[0], given[1], given[2], SavePlan.LENGTH, SavePlan.HEAD_SIZE);
        Cpu.assertClose(expected, Bfloats.widen(results.download(new short[count])));
    }

    static void inANewThread(Runnable action) throws Exception {
        var task = new FutureTask<Void>(action, null);
        new Thread(task).start();
        task.get();
    }

    public static void matmulBiasGelu() {
        var layer = new Dense();
        try (var plan = layer.graph.build(layer.y)) {
            layer.runAndCheck(plan);
        }
    }

    public static void aPlanThatWasBuiltWithNoGpu() throws Exception {
        checkAttention(Plan.fromJson(Files.readString(savedPlan)));
    }

    public static void aPlanForThisDeviceAsDescribed() {
        checkAttention(SavePlan.attention(new BuildOptions().device(Device.fromJson(Device.current().toJson()))));
    }

    public static void aSavedPlanKeepsItsNumbers() {
        var layer = new Dense();
        var loaded = Plan.fromJson(layer.graph.build(new BuildOptions().deterministic(true), layer.y).toJson());
        List<Tensor> before = List.of(layer.a, layer.b, layer.bias);
        for (int index = 0; index < before.size(); index++) {
            layer.arrays.put(loaded.inputs().get(index), layer.arrays.remove(before.get(index)));
        }
        layer.arrays.put(loaded.outputs().get(0), layer.arrays.remove(layer.y));
        layer.runAndCheck(loaded);
    }

    public static void autotuning() {
        checkAttention(SavePlan.attention(new BuildOptions().autotune(true)));
    }

    public static void autotuningTakesTheLeastTime() {
        var layer = new Dense();
        List<Plan> timed = new ArrayList<>();
        var options = new BuildOptions().autotune(plan -> timed.add(plan) && timed.size() == 2 ? 1 : 2);
        var best = layer.graph.build(options, layer.y);
        Check.same(timed.get(1), best);
        Check.thrown(IllegalStateException.class, () -> layer.runAndCheck(timed.get(0)));
        layer.runAndCheck(best);
    }

    public static void aRunIsCapturedInItsStream() {
        var layer = new Dense();
        var plan = layer.graph.build(layer.y);
        var workspace = new DeviceBuffer(plan.workspaceSize());
        try (var stream = Cudart.streamCreateWithFlags((int) cudaStreamNonBlocking)) {
            Cudart.streamBeginCapture(stream, cudaStreamCaptureModeGlobal);
            plan.run(layer.arrays, workspace, stream.address());
            var captured = Cudart.streamEndCapture(stream);
            Cudart.deviceSynchronize();
            Check.same(new float[M * N], layer.output());
            Cudart.graphLaunch(Cudart.graphInstantiate(captured, 0), stream);
            Cudart.streamSynchronize(stream);
        }
        layer.check();
    }

    public static void aHandleThatWasGivenStaysOpen() {
        try (var handle = new Handle()) {
            try (var plan = SavePlan.attention(new BuildOptions().handle(handle))) {
                checkAttention(plan);
            }
            Check.same(false, handle.isClosed());
        }
    }

    public static void aThreadWithNoContextCanRunAPlan() throws Exception {
        var layer = new Dense();
        var plan = layer.graph.build(layer.y);
        var workspace = new DeviceBuffer(plan.workspaceSize());
        inANewThread(() -> plan.run(layer.arrays, workspace));
        layer.check();
    }

    public static void aThreadWithNoContextCanBuildAPlan() throws Exception {
        var layer = new Dense();
        inANewThread(() -> layer.runAndCheck(layer.graph.build(new BuildOptions().autotune(true), layer.y)));
    }

    public static void wrongMemoryIsRefusedAndNothingIsWritten() {
        var layer = new Dense();
        var plan = layer.graph.build(layer.y);
        long bytes = layer.y.bytes(), address = layer.ys.address();
        Map<String, DeviceMemory> faults = Map.of(
                "output 0 is not in a GPU's memory", DeviceMemory.of(Pointer.malloc(bytes).address(), bytes),
                "output 0 has 32 bytes, and the plan needs " + bytes, DeviceMemory.of(address, 32),
                "output 0 is at 0x" + Long.toHexString(address + 2) + ", which is not a multiple of 16",
                DeviceMemory.of(address + 2, bytes));
        faults.forEach((message, memory) -> {
            layer.arrays.put(layer.y, memory);
            Check.same(message, Check.thrown(IllegalArgumentException.class, () -> layer.runAndCheck(plan)));
        });
        Check.same(new float[M * N], layer.output());
    }
}
