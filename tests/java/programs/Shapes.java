import static com.example.shapes.global.shapes.*;

import com.example.shapes.*;
import com.example.shapes.Thread;
import com.example.shapes.loader.LibraryException;
import org.bytedeco.javacpp.*;

/** shapes.h, against shapes.c. */
@SuppressWarnings("deprecation")
public class Shapes extends Check {
    public static void main(String[] arguments) throws Exception {
        all(Shapes.class);
    }

    public static void takenNames() {
        same(new int[] {123, -4, 11, 12}, new int[] {stat(1, 2, 3), delete(4), load(), notify_()});
        assert load_().endsWith("libshapes.so");
        same(new int[] {0, 1, 2, 3}, new int[] {Long, Loader_, java_, EOF});
        awkward_t awkward = new awkward_t().errno(1).st_mtime(2).template(3).free_(4).native_(5).get_(6).put_(7);
        int[] stored = new int[8];
        new IntPointer(awkward.fixed(8)).get(stored);
        same(new int[] {1, 2, 3, 4, 5, 6, 7, 8}, stored);
        same(new int[] {3, 6, 7}, new int[] {awkward.template(), awkward.get_(), awkward.put_()});
    }

    public static void deprecationsStayWhereTheyAre() throws Exception {
        for (Class<?> type : new Class<?>[] {antique_t.class, relic.class, retired_fn.class}) {
            assert type.isAnnotationPresent(Deprecated.class) : type;
        }
        assert awkward_t.class.getMethod("rusty").isAnnotationPresent(Deprecated.class);
        assert !awkward_t.class.getMethod("antique").isAnnotationPresent(Deprecated.class);
        assert !com.example.shapes.global.shapes.class.getMethod("modern", antique_t.class, relic.class, retired_fn.class)
            .isAnnotationPresent(Deprecated.class);
        same(1900, modern(antique_of(null, null), null, null).year());
    }

    static step_fn adding(long amount) {
        return new step_fn() {
            @Override public long call(long value) { return value + amount; }
        };
    }

    public static void arraysOfCallbacksThatTakeLong() {
        try (step_fn one = adding(1); step_fn ten = adding(10); step_fn huge = adding(1L << 40)) {
            steps_t steps = new steps_t().zero();
            steps.first(one).slots(2, ten).grid(1, 0, huge);
            same((3L << 40) + 11, run_steps(steps, 2L << 40));
            same(15L, steps.slots(2).call(5));
            assert steps.slots().get(1) == null && steps.slots().get(2) != null;
        }
    }

    public static void classesThatDifferOnlyInCase() {
        same(3.5, add_frames(new Frame().whole(3), new frame().real(0.5)));
    }

    public static void pointersToPointers() {
        Thread thread = new Thread();
        threads_open(thread, new int[] {7}, 1);
        same(7L, thread.address());
        PointerPointer<Thread> threads = new PointerPointer<>(2);
        threads_open(threads, new IntPointer(8, 9), 2);
        same(9L, threads.get(Thread.class, 1).address());
        blob_t blob = new blob_t();
        blob_open(blob);
        same(21L, blob.address());
        Pointer memory = new Pointer();
        FloatPointer numbers = new FloatPointer();
        Pointer_ item = new Pointer_(null);
        BytePointer text = new BytePointer();
        allocate(memory, numbers, item, text);
        same("22 2.0 5 text", memory.address() + " " + numbers.get(1) + " " + item.value() + " " + text.getString());
        same(6, deep(new PointerPointer<>(1).put(0, new PointerPointer<>(1).put(0, new IntPointer(1).put(6)))));
    }

    public static void arraysInRecords() {
        table_t table = new table_t().threads(1, Thread.fromAddress(1)).blob(blob_t.fromAddress(10)).items(1, new Pointer_().value(100))
            .names(new PointerPointer<>("", "ab")).text(7, (byte) 20).words(1, 1000).longs(1, 10000).sizes(1, 100000)
            .flags(1, true).rows(new IntPointer(0, 0, 0, 1000000));
        same(1111134, table_sum(table));
    }

    public static void packedAndAligned() {
        tight_t tight = new tight_t().whole(0x04030201);
        same(new int[] {5, 1, 0x0302}, new int[] {tight.sizeof(), tight.low(), tight.high()});
        same(0L, new page_t().address() % 256);
        same(0L, new page_t(3).getPointer(1).address() % 256);
    }

    public static void elementWidths() {
        CLongPointer wide = new CLongPointer(2);
        SizeTPointer size = new SizeTPointer(2);
        boolean[] flag = new boolean[2];
        short[] narrow = new short[2];
        int[] word = new int[2];
        same(-(1L << 40), widths(wide, size, flag, narrow, word));
        same("-1 1099511627776 true -1 3", wide.get(1) + " " + size.get(1) + " " + flag[1] + " " + narrow[1] + " " + word[1]);
        same(5, utf8_length("café"));
    }

    public static void aCallbackWithRecordsAndHandles() {
        try (visit_fn visitor = new visit_fn() {
            @Override
            public Pointer_ call(Pointer_ item, Thread thread, PointerPointer all, int word, boolean flag) {
                return item.value(item.value() + (int) (thread.address() + all.get(1).address()) + word + (flag ? 1000 : 0));
            }
        }) {
            same(1124, visit(visitor));
        }
    }

    public static void aMissingFunctionLeavesItsArgumentsAlone() {
        Thread thread = Thread.fromAddress(5);
        int[] values = {1};
        assert thrown(LibraryException.class, () -> absent_struct(thread, values)).contains("absent_struct");
        same(5L, thread.address());
    }

    public static void constants() {
        Thread none = NO_THREAD;
        Pointer_ first = FIRST_ITEM;
        same(new long[] {-1, 16, 0}, new long[] {none.address(), first.address(), NO_VISITOR.address()});
        same(new byte[] {'c', 'a', 'f', (byte) 0xe9}, LATIN);
        same("\\" + "u000a\"\n*/", TRICKY);
        same(Float.NaN, NOT_A_NUMBER);
        same(java.lang.Long.MIN_VALUE, SMALLEST);
    }

    public static void macrosAgreeWithTheCompiler() {
        int[] samples = {0, 1, 3, 8, 200, 65536, -1, -7, -200, Integer.MAX_VALUE, Integer.MIN_VALUE + 1};
        for (int a : samples) {
            for (int b : samples) {
                if (b == 0) continue;
                long[] java = {
                    Integer.toUnsignedLong(U_DIVIDE(a, b)), U_REMAINDER(a, b), Integer.toUnsignedLong(U_SHIFT(a, b)),
                    U_LESS(a, b), WIDEN(a, b), NARROW(a, b), EITHER(a, b),
                };
                for (int macro = 0; macro < java.length; macro++) {
                    assert evaluate(macro, a, b) == java[macro] : "macro " + macro + " of " + a + ", " + b;
                }
            }
        }
    }
}
