import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** A finalized descriptor of a known kind. It keeps alive those that it was made from, even once they are closed. */
public abstract class Descriptor implements AutoCloseable {
    final BackendDescriptor untyped;
    final Set<Integer> positions; // Of the attributes that its builder set.

    Descriptor(BackendDescriptor untyped, Set<Integer> positions) {
        this.untyped = untyped;
        this.positions = positions;
    }

    /** Gives the same descriptor, for the functions of the checked layer. Closing either closes both. */
    public final BackendDescriptor untyped() {
        return untyped;
    }

    /** Destroys the descriptor once nothing points to it. Closing twice does nothing. */
    @Override
    public final void close() {
        untyped.close();
    }

    static BackendDescriptor[] untyped(List<? extends Descriptor> descriptors) {
        return descriptors.stream().map(each -> each.untyped).toArray(BackendDescriptor[]::new);
    }

    static <T> List<T> typed(List<BackendDescriptor> found, BiFunction<BackendDescriptor, Set<Integer>, T> wrap) {
        return found.stream().map(each -> wrap.apply(each, Set.of())).collect(Collectors.toUnmodifiableList());
    }

    static <T> T first(List<T> found) {
        return found.isEmpty() ? null : found.get(0);
    }
}
