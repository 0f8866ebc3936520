import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The part of a graph that some outputs need, as descriptors. */
final class Lowering implements AutoCloseable {
    final Signature signature;
    private final Draft draft;
    private final Set<Long> outputs = new HashSet<>();
    private final Set<Long> needed = new HashSet<>();
    private final Deque<Node> operations = new ArrayDeque<>();
    private final Map<String, BackendDescriptor> tensors = new HashMap<>();
    private final List<BackendDescriptor> made = new ArrayList<>();

    Lowering(Draft draft, List<Tensor> wanted) {
        this.draft = draft;
        if (wanted.isEmpty()) {
            throw new IllegalArgumentException("a plan needs at least one output");
        }
        for (Tensor each : wanted) {
            if (each.isInput) {
                throw new IllegalArgumentException(each + " is an input, and cannot be an output");
            }
            if (draft.scalars.stream().anyMatch(scalar -> scalar.tensor.uid == each.uid)) {
                throw new IllegalArgumentException(each + " is a constant, which has no memory");
            }
            if (!outputs.add(each.uid)) {
                throw new IllegalArgumentException(each + " is an output twice");
            }
        }
        prune();
        if (!isConnected()) {
            // The library may crash, or fuse parts whose shapes have nothing in common.
            throw Backend.unsupported("unrelated outputs need a plan each");
        }
        signature = signature(wanted);
    }

    /** The handle is null for a described device. */
    BackendDescriptor operationGraph(Handle handle) {
        Backend.refuseClashes(operations.stream().map(each -> each.kind).collect(Collectors.toSet()));
        BackendDescriptor graph = create(Backend.OPERATION_GRAPH);
        graph.set(
                Backend.OPERATION_GRAPH_OPERATIONS,
                operations.stream().map(this::describe).toArray(BackendDescriptor[]::new));
        if (handle != null) {
            graph.set(Backend.OPERATION_GRAPH_HANDLE, handle);
        }
        return graph.backendFinalize();
    }

    /** A plan keeps what it was made from. */
    @Override
    public void close() {
        made.forEach(BackendDescriptor::close);
    }

    private void prune() {
        outputs.forEach(this::need);
        for (int index = draft.operations.size() - 1; index >= 0; index--) {
            Node operation = draft.operations.get(index);
            if (operation.uids(Setting.Use::isWritten).anyMatch(needed::contains)) {
                operations.addFirst(operation);
                operation.uids(Setting.Use::isRead).forEach(this::need);
            }
        }
    }

    private void need(long uid) {
        if (needed.add(uid)) {
            draft.ties.getOrDefault(uid, List.of()).forEach(this::need);
        }
    }

    /** Whether shared tensors lead from each operation to all the others. */
    private boolean isConnected() {
        List<Set<Long>> parts = new ArrayList<>();
        for (Node operation : operations) {
            Set<Long> own = operation.uids(use -> true).collect(Collectors.toCollection(HashSet::new));
            parts.stream().filter(part -> !Collections.disjoint(part, own)).forEach(own::addAll);
            parts.removeIf(own::containsAll);
            parts.add(own);
        }
        return parts.size() <= 1;
    }

    private Signature signature(List<Tensor> wanted) {
        Set<Long> used = new HashSet<>();
        for (Node each : operations) {
            each.uids(use -> use != Setting.Use.MAY_WRITE).forEach(used::add);
            each.uids(use -> use == Setting.Use.MAY_WRITE).filter(this::isWanted).forEach(used::add);
        }
        List<Tensor> inputs = new ArrayList<>(draft.inputs);
        List<Scalar> scalars = new ArrayList<>(draft.scalars);
        List<Tensor> scratch = new ArrayList<>(draft.scratch);
        inputs.removeIf(each -> !used.contains(each.uid));
        scalars.removeIf(each -> !used.contains(each.tensor.uid));
        scratch.removeIf(each -> !used.contains(each.uid) || outputs.contains(each.uid));
        return new Signature(inputs, wanted, scalars, scratch);
    }

    private BackendDescriptor describe(Node node) {
        BackendDescriptor descriptor = create(node.kind);
        for (Setting each : node.settings) {
            if (each.value != null) {
                each.value.accept(descriptor);
            } else if (!each.nodes.isEmpty()) {
                descriptor.set(each.name, each.nodes.stream().map(this::describe).toArray(BackendDescriptor[]::new));
            } else if (each.use != Setting.Use.MAY_WRITE || each.tensors.stream().anyMatch(it -> isWanted(it.uid))) {
                descriptor.set(each.name, each.tensors.stream().map(this::shared).toArray(BackendDescriptor[]::new));
            }
        }
        return descriptor.backendFinalize();
    }

    private boolean isWanted(long uid) {
        return needed.contains(uid) || draft.narrowed.contains(uid);
    }

    private BackendDescriptor shared(Tensor tensor) {
        String view = tensor.uid + Arrays.toString(tensor.shape) + Arrays.toString(tensor.strides);
        return tensors.computeIfAbsent(view, unseen -> describe(tensor));
    }

    private BackendDescriptor describe(Tensor tensor) {
        boolean isVirtual = draft.virtualTypes.containsKey(tensor.uid) && !outputs.contains(tensor.uid);
        boolean isByValue = signature.scalars.stream().anyMatch(each -> each.tensor.uid == tensor.uid);
        boolean isWide = isVirtual && !draft.narrowed.contains(tensor.uid);
        return create(Backend.TENSOR)
                .setI64(Backend.TENSOR_UNIQUE_ID, tensor.uid)
                .set(Backend.TENSOR_DATA_TYPE, isWide ? draft.virtualTypes.get(tensor.uid) : tensor.dataType)
                .setI64(Backend.TENSOR_DIMENSIONS, tensor.shape)
                .setI64(Backend.TENSOR_STRIDES, tensor.strides)
                .setI64(Backend.TENSOR_BYTE_ALIGNMENT, tensor.alignment)
                .setBool(Backend.TENSOR_IS_VIRTUAL, isVirtual)
                .setBool(Backend.TENSOR_IS_BY_VALUE, isByValue)
                .backendFinalize();
    }

    private BackendDescriptor create(BackendDescriptorType kind) {
        BackendDescriptor descriptor = new BackendDescriptor(kind);
        made.add(descriptor);
        return descriptor;
    }
}
