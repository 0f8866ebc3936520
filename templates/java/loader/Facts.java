import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** What the loader knows of the library. A subclass sets what applies; the rest is null or empty. */
abstract class Facts {
    String title;
    String stem;
    String prefix;
    String version;
    Integer major;
    String dllVersion;
    String soVersion;
    List<String> sublibraries = List.of();
    List<String> companions = List.of(); // Opened from its folder, if they are there.
    String versionFunction;
    VersionCall versionCall;
    List<Packing> packings = List.of();

    long[] oldest = {}; // An older release is refused.
    boolean servesOlder; // Any newer release is accepted, whatever its file is called.
    List<Gap> gaps = List.of();
    // Names with spaces between them. A string for each would outgrow a class file.
    List<String> enumerators = List.of();

    // The parts are opened before the first call to any symbol but these.
    List<String> lateParts = List.of();
    Set<String> earlySymbols = Set.of();

    // Other products' libraries, which this one opens while it runs.
    List<String> needs = List.of();
    String needsVersionFunction;
    long needsVersionUnit;
    List<String> needsFolders = List.of();

    /** What a major and a minor version count for in the version function's number. */
    static final class Packing {
        private final long major;
        private final long minor;

        Packing(long major, long minor) {
            this.major = major;
            this.minor = minor;
        }

        List<Long> unpack(long number) {
            return List.of(number / major, number % major / minor, number % major % minor);
        }
    }

    static boolean holds(List<String> names, String name) {
        return names.stream().anyMatch(some -> List.of(some.strip().split(" ")).contains(name));
    }

    /** Of several packings, the one that comes nearest to our major version. */
    List<Long> unpack(long number) {
        return packings.stream()
            .map(packing -> packing.unpack(number))
            .min(Comparator.comparing(reading -> Math.abs(reading.get(0) - major)))
            .orElseThrow();
    }

    /** The release that an open library reports. It has no numbers if that is unknown. */
    long[] versionOf(long handle) {
        long function = versionFunction == null ? 0 : Native.find(handle, versionFunction);
        long[] numbers = function == 0 ? new long[0] : versionCall.ask(function);
        if (numbers.length == 1) return unpack(numbers[0]).stream().mapToLong(Long::longValue).toArray();
        return numbers.length == 0 ? numbers : Arrays.copyOf(numbers, 3);
    }

    /** The version in the names of the library's files, or null. */
    String fileVersion() {
        return Places.WINDOWS ? dllVersion : soVersion;
    }

    /** The name of the library's file, or of one of its parts. */
    String file(String part) {
        return FileNames.of(part, fileVersion());
    }
}
