import java.util.stream.IntStream;
import org.bytedeco.javacpp.IntPointer;

/** The type of the version function. All but the first return 0 for success. */
enum VersionCall {
    RETURNED(1), // size_t f(void)
    PACKED(1), // int f(int *packed)
    NUMBERS(2), // int f(int *major, int *minor)
    PROPERTIES(3); // int f(int which, int *number)

    private final int count;

    VersionCall(int count) {
        this.count = count;
    }

    /** The numbers that the function gives: one if they are packed, or none. */
    long[] ask(long function) {
        if (this == RETURNED) return new long[] {Native.callForSize(function)};
        try (IntPointer numbers = new IntPointer(new int[count])) {
            long first = numbers.address();
            boolean failed = this == PROPERTIES
                ? IntStream.range(0, count).anyMatch(n -> fails(function, n, first + n * Integer.BYTES))
                : fails(function, first, first + Integer.BYTES);
            return failed ? new long[0] : IntStream.range(0, count).mapToLong(numbers::get).toArray();
        }
    }

    private static boolean fails(long function, long first, long second) {
        return Native.callForStatus(function, first, second, 0, 0) != 0;
    }
}
