// Written by cudnngen. Do not edit.
package cudnngen.cudnn.checked;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * A value of a C enum. Unlike a Java enum it is open, since a newer library may return a value that
 * the header does not list. There is one object for each listed value, so {@code ==} works on those.
 */
public abstract class Enumerator {
    private final int value;
    private final String name;

    Enumerator(int value, String name) {
        this.value = value;
        this.name = name;
    }

    /** The name in C of its enum. */
    abstract String enumName();

    /**
     * Gives the number that the raw layer takes.
     *
     * @return its value in C
     */
    public final int value() {
        return value;
    }

    /**
     * Gives its name in C, or the first of them.
     *
     * @return nothing if the header does not list this value
     */
    public final Optional<String> name() {
        return Optional.ofNullable(name);
    }

    @Override
    public final boolean equals(Object other) {
        return other != null && other.getClass() == getClass() && ((Enumerator) other).value == value;
    }

    @Override
    public final int hashCode() {
        return value;
    }

    @Override
    public final String toString() {
        return name != null ? name : getClass().getSimpleName() + "(" + value + ")";
    }

    /** The listed values of one enum, which its class adds as it is initialized. */
    static final class Listed<E> {
        private final BiFunction<Integer, String, E> constructor;
        private final Map<Integer, E> byValue = new LinkedHashMap<>();

        Listed(BiFunction<Integer, String, E> constructor) {
            this.constructor = constructor;
        }

        E add(int value, String name) {
            return byValue.computeIfAbsent(value, key -> constructor.apply(key, name));
        }

        E of(int value) {
            E listed = byValue.get(value);
            return listed != null ? listed : constructor.apply(value, null);
        }

        List<E> all() {
            return List.copyOf(byValue.values());
        }
    }
}
