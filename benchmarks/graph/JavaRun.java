import static cudnngen.cudnn.checked.DataType.CUDNN_DATA_HALF;

import cudnngen.cudart.checked.Cudart;
import cudnngen.cudart.checked.DeviceBuffer;
import cudnngen.cudnn.checked.Handle;
import cudnngen.cudnn.graph.*;
import cudnngen.cudnn.loader.Native;
import java.util.Arrays;
import java.util.Map;
import org.bytedeco.javacpp.LongPointer;

/** The host time of Plan.run, beside the same calls from C. java_run.py builds this. */
public class JavaRun {
    static final int RUNS = 100; // Too few to fill the driver's queue.
    static final int ROUNDS = 501;
    static final int WARM_UP = 500;
    static final String[] NAMES = {"C, cuDNN's calls", "C, and the driver's", "Java"};

    public static void main(String[] arguments) {
        var graph = new Graph();
        Tensor x = graph.input(CUDNN_DATA_HALF, new long[] {1, 32, 8, 8}, new long[] {2048, 1, 256, 32});
        Tensor w = graph.input(CUDNN_DATA_HALF, new long[] {32, 32, 1, 1}, new long[] {32, 1, 32, 32});
        Tensor b = graph.input(CUDNN_DATA_HALF, new long[] {1, 32, 1, 1}, new long[] {32, 1, 32, 32});
        Tensor y = graph.relu(graph.add(graph.convolution(x, w), b));
        var handle = new Handle();
        var plan = graph.build(new BuildOptions().handle(handle), y);
        var workspace = new DeviceBuffer(plan.workspaceSize());

        // Runs take turns between two sets of memory, so the addresses change each time.
        Tensor[] tensors = {x, w, b, y};
        var sets = new DeviceBuffer[2][tensors.length];
        var round = new LongPointer(15).put(handle.raw().address(), plan.untyped().raw().address(), workspace.address());
        for (int at = 0; at < tensors.length; at++) {
            round.put(3 + at, tensors[at].uid());
            for (int set = 0; set < sets.length; set++) {
                sets[set][at] = new DeviceBuffer(tensors[at].bytes());
                round.put(7 + 4 * set + at, sets[set][at].address());
            }
        }
        long fromC = Native.find(Native.open(arguments[0]), "run_round");
        Runnable[] cases = {
            () -> succeed(Native.callForStatus(fromC, round.address(), RUNS, 0, 0)),
            () -> succeed(Native.callForStatus(fromC, round.address(), RUNS, 1, 0)),
            () -> {
                for (int run = 0; run < RUNS; run++) {
                    var set = sets[run % 2];
                    plan.run(Map.of(x, set[0], w, set[1], b, set[2], y, set[3]), workspace);
                }
            },
        };
        report(time(cases));
        plan.close();
    }

    static long[][] time(Runnable[] cases) {
        long[][] times = new long[cases.length][ROUNDS];
        for (int round = -WARM_UP; round < ROUNDS; round++) {
            for (int index = 0; index < cases.length; index++) {
                Cudart.deviceSynchronize();
                long start = System.nanoTime();
                cases[index].run();
                times[index][Math.max(round, 0)] = System.nanoTime() - start;
            }
        }
        return times;
    }

    static void report(long[][] times) {
        Arrays.stream(times).forEach(Arrays::sort);
        for (int index = 0; index < times.length; index++) {
            double median = times[index][ROUNDS / 2];
            System.out.printf("%-20s %6.2f us  %.3fx%n", NAMES[index], median / RUNS / 1000, median / times[0][ROUNDS / 2]);
        }
    }

    static void succeed(int status) {
        if (status != 0) {
            throw new IllegalStateException("a call failed with status " + status);
        }
    }
}
