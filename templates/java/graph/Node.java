import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A descriptor that is yet to be made, since only {@code build} knows which tensors are virtual. */
final class Node {
    final BackendDescriptorType kind;
    final List<Setting> settings;

    /** A null setting is an attribute that is left unset. */
    Node(BackendDescriptorType kind, Setting... settings) {
        this.kind = kind;
        this.settings = Arrays.stream(settings).filter(Objects::nonNull).collect(Collectors.toList());
    }

    /** The ids of the tensors whose use passes the test, here and in the nodes that this one holds. */
    Stream<Long> uids(Predicate<Setting.Use> test) {
        return settings.stream().flatMap(each -> Stream.concat(
                each.nodes.stream().flatMap(node -> node.uids(test)),
                each.tensors.stream().filter(tensor -> test.test(each.use)).map(tensor -> tensor.uid)));
    }
}
