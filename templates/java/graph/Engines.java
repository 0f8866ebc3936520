import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The search for an engine that can run an operation graph. */
final class Engines {
    private static final int TIMED = 16;

    private final Lowering lowering;
    private final BuildOptions options;
    private final Context context;
    private final Set<String> reasons = new LinkedHashSet<>();

    private Engines(Lowering lowering, BuildOptions options, Context context) {
        this.lowering = lowering;
        this.options = options;
        this.context = context;
    }

    static Plan build(Draft draft, List<Tensor> outputs, BuildOptions options) {
        if (options.autotune && options.device != null) {
            throw new IllegalArgumentException("autotuning needs a GPU, not a described device");
        }
        try (Lowering lowering = new Lowering(draft, outputs)) {
            Context context = new Context(options);
            Engines engines = new Engines(lowering, options, context);
            return context.giveTo(() -> options.autotune ? engines.fastest() : engines.working(1).get(0));
        }
    }

    private Plan fastest() {
        List<Plan> plans = working(TIMED);
        ToDoubleFunction<Plan> timer = options.timer != null ? options.timer : plan -> Timing.seconds(plan, context);
        try {
            int best = 0;
            double least = Double.POSITIVE_INFINITY;
            for (int index = 0; index < plans.size(); index++) {
                double time = timer.applyAsDouble(plans.get(index));
                if (time < least) {
                    best = index;
                    least = time;
                }
            }
            return plans.remove(best);
        } finally {
            plans.forEach(Plan::discard);
        }
    }

    /** At least one plan, with the likeliest to be fast first. */
    private List<Plan> working(int most) {
        BackendDescriptor graph = lowering.operationGraph(context.buildingHandle());
        List<Plan> plans = new ArrayList<>();
        for (int mode = 0; mode < Backend.HEURISTICS.size() && plans.size() < most; mode++) {
            for (BackendDescriptor config : suggested(graph, Backend.HEURISTICS.get(mode))) {
                try (config) {
                    if (plans.size() < most) {
                        addIfFit(config, plans);
                    }
                } catch (RuntimeException failure) {
                    reasons.add(Backend.reasonOrThrow(failure));
                }
            }
        }
        if (plans.isEmpty()) {
            reasons.remove("");
            String why = reasons.isEmpty() ? "no reason is given" : String.join("; ", reasons);
            throw Backend.unsupported("no engine runs this graph: " + why);
        }
        return plans;
    }

    private List<BackendDescriptor> suggested(BackendDescriptor graph, BackendHeurMode mode) {
        Backend.lastError(); // Reading it clears what an earlier call left.
        try (BackendDescriptor advice = new BackendDescriptor(Backend.ENGINE_HEURISTICS)) {
            advice.set(Backend.ENGINE_HEURISTICS_OPERATION_GRAPH, graph).set(Backend.ENGINE_HEURISTICS_MODE, mode);
            context.withDevice(advice, Backend.ENGINE_HEURISTICS_DEVICE).backendFinalize();
            List<BackendDescriptor> configs =
                    advice.getDescriptors(Backend.ENGINE_HEURISTICS_RESULTS, Backend.ENGINE_CONFIG);
            if (configs.isEmpty()) {
                reasons.add(Backend.lastError());
            }
            return configs;
        } catch (RuntimeException failure) {
            reasons.add(Backend.reasonOrThrow(failure));
            return List.of();
        }
    }

    private void addIfFit(BackendDescriptor config, List<Plan> plans) {
        if (options.deterministic && isNondeterministic(config)) {
            reasons.add("an engine is not deterministic");
            return;
        }
        Plan plan = new Plan(
                lowering.signature, context, blank -> blank.set(Backend.EXECUTION_PLAN_ENGINE_CONFIG, config));
        if (plan.workspaceSize() <= options.maxWorkspace) {
            plans.add(plan);
        } else {
            String needs = "an engine needs " + plan.workspaceSize() + " bytes of workspace";
            reasons.add(needs + ", and the limit is " + options.maxWorkspace);
            plan.discard();
        }
    }

    private static boolean isNondeterministic(BackendDescriptor config) {
        try (BackendDescriptor engine = config.getDescriptors(Backend.ENGINE_CONFIG_ENGINE, Backend.ENGINE).get(0)) {
            return engine.getBackendNumericalNoteList(Backend.ENGINE_NUMERICAL_NOTES)
                    .contains(Backend.NONDETERMINISTIC);
        }
    }
}
