import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The attributes that a builder has been given. The library needs some to be set before others. */
final class Settings {
    private final BackendDescriptorType kind;
    private final SortedMap<Integer, Consumer<BackendDescriptor>> byPosition = new TreeMap<>();
    private final List<Consumer<BackendDescriptor>> untyped = new ArrayList<>();
    private final Map<String, List<Integer>> requirements = new TreeMap<>();

    Settings(BackendDescriptorType kind) {
        this.kind = kind;
    }

    void put(int position, Consumer<BackendDescriptor> setting) {
        byPosition.put(position, setting);
    }

    void add(Consumer<BackendDescriptor> setting) {
        untyped.add(given(setting, "setting"));
    }

    /** Notes that one of these attributes must be set, or the library would crash. */
    void require(String message, Integer... positions) {
        requirements.put(message, List.of(positions));
    }

    Set<Integer> positions() {
        return Set.copyOf(byPosition.keySet());
    }

    BackendDescriptor build() {
        requirements.forEach((message, positions) -> {
            if (positions.stream().noneMatch(byPosition::containsKey)) {
                throw new IllegalStateException(message);
            }
        });
        BackendDescriptor descriptor = new BackendDescriptor(kind);
        try {
            byPosition.values().forEach(each -> each.accept(descriptor));
            untyped.forEach(each -> each.accept(descriptor));
            return descriptor.backendFinalize();
        } catch (RuntimeException failure) {
            descriptor.close();
            throw failure;
        }
    }

    static <T> T given(T value, String name) {
        return Objects.requireNonNull(value, () -> name + " is null");
    }

    /** The library uses some enums and numbers as indices, unchecked. */
    static <E extends Enumerator> E listed(E value, String name) {
        if (given(value, name).name().isEmpty()) {
            throw new IllegalArgumentException(name + " cannot be " + value);
        }
        return value;
    }

    static <E extends Enumerator> E[] listed(E[] values, String name) {
        E[] copy = given(values, name).clone();
        Arrays.stream(copy).forEach(each -> listed(each, name));
        return copy;
    }

    static long below(long limit, long value, String name) {
        if (value < 0 || value >= limit) {
            throw new IllegalArgumentException(name + " must be from 0 to " + (limit - 1) + ", not " + value);
        }
        return value;
    }
}
