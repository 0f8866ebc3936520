import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/** Host values on their way to C, which would take a wrong one in silence, and on their way back. */
final class Values {
    private Values() {}

    private static final class Address extends Pointer {
        Address(long address) {
            this.address = address;
        }
    }

    static Pointer pointer(long address) {
        return new Address(address);
    }

    static long address(Pointer pointer) {
        return pointer == null ? 0 : pointer.address();
    }

    static <T> T given(T value, String name) {
        if (value == null) {
            throw new NullPointerException(name + " is null");
        }
        return value;
    }

    static <T> T found(T handle) {
        if (handle == null) {
            throw new IllegalStateException("the library found nothing");
        }
        return handle;
    }

    static String string(String value, String name) {
        if (given(value, name).indexOf('\0') >= 0) {
            throw new IllegalArgumentException(name + " holds a NUL character");
        }
        return value;
    }

    /** In another mode, the library would take a host address for a device's, or the reverse. */
    static void mode(Enumerator found, Enumerator needed, String name) {
        if (found.value() != needed.value()) {
            throw new IllegalStateException(name + " is in " + found + ", and this call needs " + needed);
        }
    }

    /** The bytes from the first element of a matrix to the end of its last. */
    static long span(long rows, long columns, long stride, boolean isTransposed, long bits) {
        if (isTransposed) {
            return span(columns, rows, stride, false, bits);
        }
        if (rows <= 0 || columns <= 0) {
            return 0;
        }
        try {
            long gaps = Math.multiplyExact(columns - 1, stride < 0 ? Math.negateExact(stride) : stride);
            return Math.addExact(Math.multiplyExact(Math.addExact(gaps, rows), bits), 7) / 8;
        } catch (ArithmeticException tooMany) {
            return Long.MAX_VALUE;
        }
    }

    static <R extends Pointer> R zeroed(R structs) {
        structs.zero();
        return structs;
    }

    static <T, R extends Pointer> R records(List<T> values, R room, BiConsumer<T, R> write, String name) {
        int index = 0;
        for (T each : values) {
            room.position(index++);
            write.accept(given(each, "an element of " + name), room);
        }
        room.position(0);
        return room;
    }

    static long size(long value, String name) {
        return within(value, 0, Long.MAX_VALUE, name);
    }

    static int count(long value, String name) {
        return count(value, 0, Integer.MAX_VALUE, name);
    }

    static int count(long value, int least, int most, String name) {
        return (int) within(value, least, most, name);
    }

    static long within(long value, long least, long most, String name) {
        if (value < least || value > most) {
            String bound = value < least ? "at least " + least : "at most " + most;
            throw new IllegalArgumentException(name + " is " + value + ", and must be " + bound);
        }
        return value;
    }

    static int length(int found, long expected, String name) {
        if (found != expected) {
            throw new IllegalArgumentException(name + " must have " + expected + " elements, not " + found);
        }
        return found;
    }

    static int total(int count, IntFunction<? extends Number> element, String name) {
        long sum = 0;
        for (int index = 0; index < count; index++) {
            sum += count(element.apply(index).longValue(), "an element of " + name);
        }
        return count(sum, "the sum of " + name);
    }

    /** How many elements hold results. The library may count more than there was room for. */
    static int filled(long returned, int capacity) {
        return (int) Math.max(0, Math.min(returned, capacity));
    }

    static <T> List<T> list(int count, IntFunction<T> element) {
        List<T> elements = new ArrayList<>(count);
        for (int index = 0; index < count; index++) {
            elements.add(element.apply(index));
        }
        return Collections.unmodifiableList(elements);
    }

    static <A> A copied(A array, Consumer<A> fill) {
        fill.accept(array);
        return array;
    }

    static String text(BytePointer string) {
        return address(string) == 0 ? "" : new String(string.getStringBytes(), StandardCharsets.UTF_8);
    }

    /** Text in which each line ends with a NUL, and an empty line ends all. */
    static String lines(BytePointer start) {
        StringJoiner lines = new StringJoiner("\n");
        for (long address = address(start); address != 0; ) {
            byte[] line = new BytePointer(pointer(address)).getStringBytes();
            if (line.length == 0) {
                break;
            }
            lines.add(new String(line, StandardCharsets.UTF_8));
            address += line.length + 1;
        }
        return lines.toString();
    }
}
