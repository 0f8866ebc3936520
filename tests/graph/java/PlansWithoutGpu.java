import static cudnngen.cudnn.checked.DataType.*;

import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.graph.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** All that is decided before a plan needs its GPU. */
public class PlansWithoutGpu {
    static final Graph GRAPH = new Graph();
    static final Tensor A = GRAPH.input(CUDNN_DATA_HALF, 1, 64, 32);
    static final Tensor UNUSED = GRAPH.input(CUDNN_DATA_HALF, 8);
    static final Tensor B = GRAPH.input(CUDNN_DATA_HALF, 1, 32, 128);
    static final Tensor DEAD = GRAPH.add(UNUSED, 7);
    static final Tensor Y = GRAPH.multiply(GRAPH.matmul(A, B), 0.1);
    static final DeviceMemory LARGE = DeviceMemory.of(1 << 20, 1 << 30);
    static String deviceJson;
    static Plan plan;

    public static void main(String[] arguments) throws Exception {
        deviceJson = Files.readString(Path.of(System.getProperty("device")));
        plan = GRAPH.build(described(), Y);
        Check.all(PlansWithoutGpu.class);
    }

    static BuildOptions described() {
        return new BuildOptions().device(Device.fromJson(deviceJson));
    }

    /** The value of the first key, which is ours. */
    static String entriesOf(Plan saved) {
        return saved.toJson().split("\"", 5)[3];
    }

    static void refused(String message, Runnable action) {
        Check.same(message, Check.thrown(IllegalArgumentException.class, action));
    }

    static void refusedOutput(String message, DeviceMemory memory) {
        refused(message, () -> plan.run(Map.of(A, LARGE, B, LARGE, Y, memory), LARGE));
    }

    public static void aPlanHasOnlyWhatItsOutputsNeed() {
        Check.same(List.of(A, B), plan.inputs());
        Check.same(List.of(Y), plan.outputs());
        String entries = "in:1:2:16:1,64,32:2048,32,1;in:3:2:16:1,32,128:4096,128,1;"
                + "out:8:2:16:1,64,128:8192,128,1;value:7:0:16:1,1,1:1,1,1:0.1";
        Check.same("1;" + entries, entriesOf(plan));
    }

    public static void aTensorSpansItsGaps() {
        Check.same(4L * (1 + 2 * 100 + 4 * 2), new Graph().input(CUDNN_DATA_FLOAT, new long[] {3, 5}, new long[] {100, 2}).bytes());
        Check.same(3L, new Graph().input(CUDNN_DATA_INT4, 5).bytes());
    }

    public static void wrongInputsAreRefused() {
        var graph = new Graph();
        refused("a shape needs axes of positive length, not [4, 0]", () -> graph.input(CUDNN_DATA_HALF, 4, 0));
        refused("the strides [1] do not fit the shape [4, 2]", () -> graph.input(CUDNN_DATA_HALF, new long[] {4, 2}, new long[] {1}));
        refused("the strides [0, 1] do not fit the shape [4, 2]", () -> graph.input(CUDNN_DATA_HALF, new long[] {4, 2}, new long[] {0, 1}));
        refused("a shape has at most 8 axes, unlike [1, 1, 1, 1, 1, 1, 1, 1, 1]", () -> graph.input(CUDNN_DATA_HALF, 1, 1, 1, 1, 1, 1, 1, 1, 1));
        refused(
                "a tensor of shape [4294967296, 4294967296] is too large",
                () -> graph.input(CUDNN_DATA_HALF, new long[] {1L << 32, 1L << 32}, new long[] {1, 1}));
        var two = graph.constant(2, 3, CUDNN_DATA_FLOAT);
        refused(two + " is a constant, which has no memory", () -> graph.build(described(), two));
        refused("an alignment must be a power of two, not 12", () -> graph.input(CUDNN_DATA_HALF, new long[] {4}, new long[] {1}, 12));
        refused("the size of DataType(-1) is not known", () -> graph.input(DataType.of(-1), 4));
        refused("a tensor of shape [4294967296, 4294967296] is too large", () -> graph.input(CUDNN_DATA_HALF, 1L << 32, 1L << 32));
        refused("a belongs to another graph", () -> graph.matmul(A, B));
    }

    public static void wrongOutputsAreRefused() {
        refused("a plan needs at least one output", () -> GRAPH.build(described()));
        refused(Y + " is an output twice", () -> GRAPH.build(described(), Y, Y));
        refused(A + " is an input, and cannot be an output", () -> GRAPH.build(described(), A));
        refused("an output belongs to another graph", () -> new Graph().build(described(), Y));
        refused("autotuning needs a GPU, not a described device", () -> GRAPH.build(described().autotune(true), Y));
    }

    public static void wrongMemoryIsRefused() {
        refused("input 1 is missing", () -> plan.run(Map.of(A, LARGE, Y, LARGE), LARGE));
        refused(DEAD + " is not an input or output of this plan", () -> plan.run(Map.of(A, LARGE, B, LARGE, DEAD, LARGE), LARGE));
        refusedOutput("output 0 has 16383 bytes, and the plan needs 16384", DeviceMemory.of(256, 16383));
        refusedOutput("output 0 is at 0x108, which is not a multiple of 16", DeviceMemory.of(264, 16384));
        refusedOutput("output 0 is null", DeviceMemory.of(0, 16384));
        refusedOutput("output 0 has no size; use DeviceMemory.of(address, bytes)", DeviceMemory.of(256));
    }

    public static void theWorkspaceIsLimitedAndChecked() {
        var graph = new Graph();
        Tensor q = graph.input(CUDNN_DATA_HALF, 1, 2, 128, 64), k = graph.input(CUDNN_DATA_HALF, 1, 2, 128, 64);
        Tensor v = graph.input(CUDNN_DATA_HALF, 1, 2, 128, 64), o = graph.input(CUDNN_DATA_HALF, 1, 2, 128, 64);
        Tensor slope = graph.input(CUDNN_DATA_HALF, 1, 2, 128, 64), statistics = graph.input(CUDNN_DATA_FLOAT, 1, 2, 128, 1);
        var gradients = graph.attentionBackward(slope, q, k, v, o, statistics);
        Tensor[] outputs = {gradients.dq(), gradients.dk(), gradients.dv()};
        String reason = Check.thrown(NotSupportedException.class, () -> graph.build(described().maxWorkspace(0), outputs));
        Check.same(true, reason.contains("bytes of workspace, and the limit is 0"));
        try (var backward = graph.build(described(), outputs)) {
            var arrays = new HashMap<Tensor, DeviceMemory>();
            backward.inputs().forEach(each -> arrays.put(each, LARGE));
            backward.outputs().forEach(each -> arrays.put(each, LARGE));
            long needed = backward.workspaceSize();
            refused("the workspace is missing", () -> backward.run(arrays, null));
            refused(
                    "the workspace has " + (needed - 1) + " bytes, and the plan needs " + needed,
                    () -> backward.run(arrays, DeviceMemory.of(256, needed - 1)));
        }
    }

    public static void aLoadedPlanStillChecks() {
        try (var loaded = Plan.fromJson(plan.toJson(), described())) {
            var arrays = Map.of(loaded.inputs().get(0), LARGE, loaded.inputs().get(1), LARGE, loaded.outputs().get(0), DeviceMemory.of(256, 32));
            refused("output 0 has 32 bytes, and the plan needs 16384", () -> loaded.run(arrays, LARGE));
        }
    }

    public static void anEditorMayHaveSavedTheFile() {
        String[] parts = plan.toJson().substring(1).split(",(?=\")", 2);
        String rest = parts[1].substring(0, parts[1].lastIndexOf('}'));
        String saved = "\uFEFF{\r\n  " + rest + ",\r\n  " + parts[0].replace("\":\"", "\" : \"") + "\r\n}\r\n";
        var options = new BuildOptions().device(Device.fromJson("\uFEFF" + deviceJson + "\r\n"));
        Check.same(entriesOf(plan), entriesOf(Plan.fromJson(saved, options)));
    }

    public static void damagedPlansAreRefused() {
        String json = plan.toJson();
        refused("this plan is damaged: it has no outputs", () -> Plan.fromJson(json.replace(";out:", ";in:"), described()));
        refused(
                "this plan's entry 'out:1:2:16:1,64,128:8192,128,1' is damaged",
                () -> Plan.fromJson(json.replace(";out:8:", ";out:1:"), described()));
        refused("this is not the JSON of a plan, or it is cut short", () -> Plan.fromJson(json.substring(0, 40), described()));
        refused("this is not a plan that toJson wrote: it has no \"cudnngen\" key", () -> Plan.fromJson(deviceJson, described()));
        refused("this plan has format 2, and needs newer bindings", () -> Plan.fromJson(json.replace("\"1;in", "\"2;in"), described()));
        refused(
                "this plan's entry 'in:1:2:16:1,64:2048,32,1' is damaged",
                () -> Plan.fromJson(json.replace("1,64,32:", "1,64:"), described()));
        refused(
                "this plan's entry 'value:7:4:16:1,1,1:1,1,1:0.1' is damaged", // An int32 cannot hold it.
                () -> Plan.fromJson(json.replace("value:7:0:", "value:7:4:"), described()));
    }

    public static void aDeviceIsSavedAgain() {
        Check.same(true, Device.fromJson(deviceJson).toJson().contains("NVIDIA H200"));
    }

    public static void aClosedPlanIsRefused() {
        var loaded = Plan.fromJson(plan.toJson(), described());
        loaded.close();
        loaded.close();
        Check.same("this plan is closed", Check.thrown(IllegalStateException.class, () -> loaded.run(Map.of(), null)));
    }
}
