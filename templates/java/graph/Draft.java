import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** What a graph holds so far, and the primitives with which recipes add to it. */
final class Draft {
    final List<Tensor> inputs = new ArrayList<>();
    final List<Scalar> scalars = new ArrayList<>();
    final List<Tensor> scratch = new ArrayList<>();
    final List<Node> operations = new ArrayList<>();
    final Map<Long, DataType> virtualTypes = new HashMap<>(); // By the id of each result.
    final Set<Long> narrowed = new HashSet<>();
    final Map<Long, List<Long>> ties = new HashMap<>();
    private long lastUid;

    Tensor input(DataType dataType, long[] shape, long[] strides, int alignment) {
        Tensor tensor = new Tensor(this, ++lastUid, dataType, shape, strides, alignment, true);
        inputs.add(tensor);
        return tensor;
    }

    /** It has its data type if it is an output, and else the virtual type, unless that is null. */
    Tensor result(long[] shape, long[] strides, DataType dataType, DataType virtualType) {
        Tensor tensor = new Tensor(this, ++lastUid, dataType, shape, strides, Tensor.ALIGNMENT, false);
        virtualTypes.put(tensor.uid, virtualType == null ? dataType : virtualType);
        return tensor;
    }

    /** It has memory, which is part of the plan's workspace unless it is an output. */
    Tensor scratch(long[] shape, long[] strides, DataType dataType) {
        Tensor tensor = new Tensor(this, ++lastUid, dataType, shape, strides, Tensor.ALIGNMENT, false);
        scratch.add(tensor);
        return tensor;
    }

    /** Whatever needs the tensor is to need the other too. */
    void tie(Tensor tensor, Tensor other) {
        ties.computeIfAbsent(tensor.uid, uid -> new ArrayList<>()).add(other.uid);
    }

    /** Even while it is virtual, the tensor is to have its own data type. */
    void narrow(Tensor tensor) {
        narrowed.add(tensor.uid);
    }

    Tensor view(Tensor tensor, long[] shape, long[] strides) {
        return new Tensor(this, tensor.uid, tensor.dataType, shape, strides, tensor.alignment, tensor.isInput);
    }

    Tensor scalar(double value, long rank, DataType dataType) {
        long[] ones = Lists.repeat(Lists.longs(1), rank);
        Tensor tensor = new Tensor(this, ++lastUid, dataType, ones, ones, Tensor.ALIGNMENT, false);
        scalars.add(new Scalar(tensor, value));
        return tensor;
    }

    void emit(Node operation) {
        operations.add(operation);
    }

    /** Whether an operation of this kind is among those that compute the tensor. */
    boolean comesFrom(Tensor tensor, BackendDescriptorType kind) {
        Set<Long> needed = new HashSet<>(Set.of(tensor.uid));
        for (int index = operations.size() - 1; index >= 0; index--) {
            Node operation = operations.get(index);
            if (operation.uids(Setting.Use::isWritten).anyMatch(needed::contains)) {
                if (operation.kind.equals(kind)) {
                    return true;
                }
                operation.uids(Setting.Use::isRead).forEach(needed::add);
            }
        }
        return false;
    }

    long loadedVersion() {
        return Backend.version();
    }

    Tensor own(Tensor tensor, String name) {
        if (given(tensor, name).owner != this) {
            throw new IllegalArgumentException(name + " belongs to another graph");
        }
        return tensor;
    }

    List<Tensor> own(List<Tensor> tensors, String name) {
        return given(tensors, name).stream().map(each -> own(each, name)).collect(Collectors.toUnmodifiableList());
    }

    Operand own(Operand operand, String name) {
        return operand.isTensor() ? new Operand(own(operand.tensor, name)) : operand;
    }

    static <T> T given(T value, String name) {
        return Objects.requireNonNull(value, () -> name + " is null");
    }
}
