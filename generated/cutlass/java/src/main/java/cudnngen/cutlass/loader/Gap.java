// Written by cudnngen. Do not edit.
package cudnngen.cutlass.loader;

import java.util.Arrays;
import java.util.stream.Collectors;

/** The releases, from one until another, that lack a name or define it otherwise. */
final class Gap {
    final String name;
    final String value; // As `key` gives it.
    private final long[] start;
    private final long[] end;

    Gap(String name, String start, String end, String enumName, long value) {
        this.name = name;
        this.value = key(enumName, value);
        this.start = Arrays.stream(start.split("\\.")).mapToLong(Long::parseLong).toArray();
        this.end = Arrays.stream(end.split("\\.")).mapToLong(Long::parseLong).toArray();
    }

    static String key(String enumName, long value) {
        return enumName + " " + value;
    }

    boolean holds(long[] version) {
        return Arrays.compare(start, version) <= 0 && Arrays.compare(version, end) < 0;
    }

    String reason(String title, long[] loaded) {
        return name + " needs " + title + " " + spelled(end) + ", but " + spelled(loaded) + " is loaded";
    }

    static String spelled(long[] version) {
        return Arrays.stream(version).mapToObj(String::valueOf).collect(Collectors.joining("."));
    }
}
