import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.graph.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Builds the graphs that are spelled out in the class Steps, and prints a line of JSON for each. */
public class ListedGraphs {
    static Device device;
    static String step;

    public static void main(String[] arguments) throws Exception {
        device = Device.fromJson(Files.readString(Path.of(arguments[0])));
        Steps.all();
    }

    static void build(String name, boolean compiles, Function<Graph, List<Tensor>> steps) {
        String outcome;
        try {
            outcome = outcome(compiles, steps);
        } catch (IllegalArgumentException refusal) {
            outcome = "\"refused\": " + quoted(refusal.getMessage()) + ", \"step\": " + quoted(step);
        } catch (CudnnException failure) {
            outcome = "\"unsupported\": " + quoted(failure.getMessage());
        }
        System.out.println("{\"name\": " + quoted(name) + ", \"version\": " + Cudnn.getVersion() + ", " + outcome + "}");
    }

    private static String outcome(boolean compiles, Function<Graph, List<Tensor>> steps) {
        var graph = new Graph();
        List<Tensor> outputs = steps.apply(graph);
        step = "build";
        String described = "\"outputs\": " + layouts(outputs);
        if (!compiles) {
            Lowered.check(outputs);
            return described;
        }
        var options = new BuildOptions().device(device);
        try (var built = graph.build(options, outputs.toArray(new Tensor[0]));
                var loaded = Plan.fromJson(built.toJson(), options)) {
            String summaries = ", \"built\": " + summary(built) + ", \"loaded\": " + summary(loaded);
            return described + summaries + ", \"plan\": " + built.toJson();
        }
    }

    private static String summary(Plan plan) {
        return "[" + layouts(plan.inputs()) + ", " + layouts(plan.outputs()) + ", " + plan.workspaceSize() + "]";
    }

    private static String layouts(List<Tensor> tensors) {
        return Arrays.toString(tensors.stream()
                .map(each -> List.of(quoted(each.dataType().toString()), Arrays.toString(each.shape()), Arrays.toString(each.strides())))
                .toArray());
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\p{Cntrl}", " ") + '"';
    }
}
