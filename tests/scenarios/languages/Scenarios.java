import static call.x.checked.Format.*;
import static call.x.checked.Key.*;
import static call.x.checked.Kind.*;
import static call.x.checked.Result.*;
import static call.x.checked.Setting.*;
import static call.x.checked.Turn.*;
import static call.x.checked.Way.*;

import call.x.checked.*;
import call.x.queue_state;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.bytedeco.javacpp.Pointer;

/** The helpers that the scenarios call. The scenarios go in the marked place. */
public class Scenarios {
    static final Map<Class<?>, String> KINDS = Map.of(
            BusyException.class, "busy",
            OtherException.class, "other",
            RuntimeException_.class, "runtime",
            ToyException.class, "failed",
            call.x.loader.LibraryException.class, "unavailable",
            IllegalArgumentException.class, "refused",
            IllegalStateException.class, "refused");
    static final Map<String, WeakReference<Object>> WATCHED = new HashMap<>();
    static final List<Object> PINNED = new ArrayList<>();

    static void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | LinkageError error) {
            System.out.println("! " + KINDS.get(error.getClass()) + ": " + error);
        }
    }

    static void scenario(String title, Runnable steps) {
        System.out.println(title);
        attempt(steps);
        Toy.restart();
        PINNED.clear();
    }

    static <T> T pinned(T value) {
        PINNED.add(value);
        return value;
    }

    static void show(Object value) {
        String bracketed = Arrays.deepToString(new Object[] {value == null ? "None" : value});
        System.out.println(bracketed.substring(1, bracketed.length() - 1));
    }

    static <T> T watch(String name, T value) {
        WATCHED.put(name, new WeakReference<>(value));
        return value;
    }

    static boolean held(String name) {
        System.gc();
        return WATCHED.get(name).get() != null;
    }

    static DeviceMemory memory(String name, long start, long size) {
        return watch(name, DeviceMemory.of(start, size));
    }

    static DeviceMemory address(long start) {
        return DeviceMemory.of(start);
    }

    static DeviceMemory floatsAt(long start) {
        return address(start);
    }

    static DeviceMemory intsAt(long start) {
        return address(start);
    }

    static int[] ints(int... values) {
        return values;
    }

    static int[] contents(DeviceBuffer buffer) {
        return buffer.download(new int[(int) buffer.bytes() / 4]);
    }

    static byte[] data(String text) {
        return text.getBytes();
    }

    static byte[] numbers(byte[] bytes) {
        return bytes;
    }

    static short int16(int value) {
        return (short) value;
    }

    static double float64(double value) {
        return value;
    }

    static queue_state queue(long start) {
        return new queue_state(new Pointer() {{ address = start; }});
    }

    static long addressOf(Pointer pointer) {
        return pointer.address();
    }

    static long addressOf(DeviceMemory memory) {
        return memory.address();
    }

    static Listener listener(String name) {
        return watch(name, event -> System.out.println(name + " heard " + event));
    }

    static Bell bell(String name) {
        return watch(name, event -> System.out.println(name + " heard " + event));
    }

    static Reporter reporter(String name) {
        return watch(name, (span, lines) ->
                System.out.println(name + " heard " + span.high() + " " + lines.replace('\n', '|')));
    }

    static Span span(int low, int high) {
        return new Span(low, high);
    }

    static <T> T some(T value) {
        return Objects.requireNonNull(value);
    }

    static int length(Object values) {
        return values instanceof List ? ((List<?>) values).size() : Array.getLength(values);
    }

    static void close(NativeObject<?> handle) {
        handle.close();
    }

    /** How many setters met another error than the refusal of a closed object. */
    static int closeWhileSetting() {
        Toy.hush(true);
        int surprises = 0;
        for (int round = 0; round < 300; round++) {
            Pool pool = new Pool();
            Grid grid = new Grid();
            CompletableFuture<Void> started = new CompletableFuture<>();
            CompletableFuture<Throwable> ended = CompletableFuture.runAsync(() -> {
                started.complete(null);
                while (true) {
                    Toy.putShape(pool, grid);
                    Toy.putPool(pool, address(1024), 16);
                }
            }).handle((nothing, error) -> error.getCause());
            started.join();
            pool.close();
            Throwable error = ended.join();
            if (!(error instanceof IllegalStateException && error.getMessage().contains("closed"))) {
                error.printStackTrace();
                surprises++;
            }
        }
        return surprises;
    }

    static void roundFloats(String[] values) {
        for (String value : values) {
            for (Format kind : List.of(TOY_HALF, TOY_BRAIN)) {
                Toy.putFill(kind, Double.valueOf(value.replace("inf", "Infinity")));
                System.out.println(Toy.readBits());
            }
        }
    }

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            roundFloats(arguments);
            return;
        }
        // SCENARIOS
    }
}
