import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A descriptor that an operation graph can hold. */
public abstract class Operation extends Descriptor {
    Operation(BackendDescriptor untyped, Set<Integer> positions) {
        super(untyped, positions);
    }

    abstract BackendDescriptorType kind();

    static List<? extends Operation> compatible(List<? extends Operation> operations) {
        Clashes.refuse(operations.stream().map(Operation::kind).collect(Collectors.toSet()));
        return operations;
    }
}
