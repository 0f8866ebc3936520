import static cudnngen.cases.global.cases.*;

import cudnngen.cases.*;
import cudnngen.cases.loader.LibraryException;
import org.bytedeco.javacpp.*;

/** The results that the comments of tests/cases give. */
@SuppressWarnings("deprecation")
public class Cases extends Check {
    public static void main(String[] arguments) throws Exception {
        all(Cases.class);
    }

    public static void enums() throws Exception {
        same(2000, STATUS_OLD);
        same(2147483648L, Integer.toUnsignedLong(FLAG_TOP));
        same(new int[] {-1, 0, 7, 1}, new int[] {SIGN_LOW, ONLY_ONE, NO_TYPE, native_ - 1});
        same(3015, run(FLAG_TOP, SIGN_LOW));
        same(STATUS_BAD, run_old());
        same((byte) 200, tiny_echo(TINY_TOP));
        same(1L << 32, huge_echo(HUGE_TOP));
        Class<?> global = cudnngen.cases.global.cases.class;
        assert global.getField("AGE_OLD").isAnnotationPresent(Deprecated.class);
        assert !global.getField("AGE_NEW").isAnnotationPresent(Deprecated.class);
        assert global.getMethod("run_old").isAnnotationPresent(Deprecated.class);
    }

    public static void constants() {
        same(2, ERROR_ON);
        same((short) 65535, SHORT_MAX);
        same(4294967295L, Integer.toUnsignedLong(ALL_BITS));
        same((byte) 44, WRAPPED);
        same(new int[] {8, 7, 3, -3, 2000, 12}, new int[] {OCTAL, OLD_PATCH, HALF, NEGATIVE_HALF, BAD_CATEGORY, LIMIT});
        same(0L, LONG_ZERO);
        same("9223372036854775808", Long.toUnsignedString(TOP_BIT));
        same(1e-5f, EPSILON);
        same(Double.POSITIVE_INFINITY, ENDLESS);
        same("a\"b\\c", GREETING);
        same("café\n", CAFE);
        same(TINY_TOP, (byte) FAVOURITE);
        queue queue = DEFAULT_QUEUE;
        same(1L, queue.address());
        same(-1L, context_echo(ALL_ONES).address());
    }

    public static void macros() {
        same(3000L, (long) CATEGORY(3007));
        same(-3000L, (long) CATEGORY(-3007));
        same(new int[] {1, -1, -1}, new int[] {IS_BIG(102), IS_BIG(103), IS_BIG(4)});
        same(5L, HIGH_WORD(5L << 32));
        same(0x80000000, BIT(31));
        same((byte) 0xfe, LOW_BYTE(1));
        same(1, bump()); // So BUMP() did not run when the class was loaded.
    }

    public static void functions() {
        same((1L << 40) + 1, workspace(1L << 40));
        describe(new int[] {0, 0, 0, 1}, new int[] {0, 2}, desc.fromAddress(3),
            new PointerPointer<>(desc.fromAddress(9), desc.fromAddress(4)));
        same(1234, describe_v2(null));
        same(1239, describe_any(desc.fromAddress(5)));
        same(123456, keywords(1, 2, 3, 4, 5, 6));
        same(26, unnamed(1, 2.5));
        byte[] buffer = new byte[6];
        same(5L, name_of(buffer));
        same("cases\0", new String(buffer));
        float[] values = {1, 2};
        scale(values, 2);
        same(new float[] {2, 4}, values);
        same(7L, session_open(7).address());
        same(6L, grid_corner(new long[] {1, 2, 3, 4, 5, 6}));
        assert is_odd((byte) 255) && !is_odd((byte) 2);
        same(2, count_names(new PointerPointer<>("a", "b", null)));
        same(1, is_null_file(null));
        same(2, renamed());
        same(4, cudnngen.cases.global.cases.yield(3));
    }

    public static void aMissingFunctionIsAnErrorAtItsCall() {
        assert thrown(LibraryException.class, () -> absent()).contains("libcases.so has no function absent");
        assert !isAvailable("absent");
        assert isAvailable("renamed") && isAvailable("describe_any");
        same(2, renamed());
    }

    public static void layouts() {
        Pointer[] records = {new tagged_t(), new perf_t(), new node_t(), new packed_t(), new bits_t(), new list_t()};
        same(new int[] {24, 32, 56, 5, 4, 4}, java.util.Arrays.stream(records).mapToInt(Pointer::sizeof).toArray());
        tagged_t tagged = new tagged_t().real(1.5);
        tagged.named().first(9);
        same(1.5, new DoublePointer(tagged).get(1));
        same(9, new IntPointer(tagged).get(4));
        same(8, tagged.offsetof("whole"));
        same(0x04030201, new BytePointer(new packed_t().value(0x04030201)).getInt(1));
        same(77L, new LongPointer(new node_t().grid(1, 2, 77)).get(6));
        same(0L, new vector_t().address() % 16);
        words_t words = new words_t().type(1).class_(2).self(3).address_(4).position_(5);
        int[] stored = new int[5];
        new IntPointer(words).get(stored);
        same(new int[] {1, 2, 3, 4, 5}, stored);
        same(3, new list_t(4).items(1, 3).getPointer(2).count());
    }

    public static void recordsInCalls() {
        point_t point = point_scale(new point_t().x(1).y(2), 3);
        same(new float[] {3, 6}, new float[] {point.x(), point.y()});
        same(13.0, frame_sum(new frame_t().values(0, 1).values(1, 2).values(2, 4).origin(point)));
        same(0x3f800000, number_whole(new number_t().real(1)));
        same(5f, vector_sum(new vector_t().lanes(0, 1).lanes(3, 4)));
        BytePointer label = new BytePointer("label");
        same("label", label_of(new mixed_t().wide(-1).flag(true).label(label)).getString());
        same(null, label_of(new mixed_t().label(label)));
    }

    public static void callbacks() {
        StringBuilder seen = new StringBuilder();
        try (log_fn logger = new log_fn() {
            @Override
            public void call(int severity, Pointer user, perf_t perf, BytePointer message) {
                seen.append(severity + " " + user.address() + " " + perf.time() + " " + perf.memory()
                    + " " + perf.reserved(2) + " " + message.getString());
            }
        }) {
            same(1, set_logger(logger, desc.fromAddress(5)));
        }
        same("2 5 1.5 1099511627776 9 hello", seen.toString());
        same(0, set_logger(null, null));
        same(5, adder().call(2, 3));
        same(5, operations_run(new operations_t().combine(adder()), 2, 3));
    }

    public static void oneCallbackTooManyIsAnError() {
        java.util.List<apply_operation> open = new java.util.ArrayList<>();
        String refusal = "";
        try {
            while (open.size() < 100) open.add(returning(open.size()));
        } catch (IllegalStateException error) {
            refusal = error.getMessage();
        }
        same(true, refusal.startsWith("64 callbacks of the class apply_operation are open"));
        same(64, open.size());
        open.get(7).close();
        open.set(7, returning(7));
        for (int i = 0; i < 64; i++) same(i, apply(open.get(i), 0, 0));
        open.forEach(apply_operation::close);
    }

    private static apply_operation returning(int value) {
        return new apply_operation() {
            @Override
            public int call(int left, int right) {
                return value;
            }
        };
    }

    public static void anExceptionInACallbackReachesTheCaller() {
        try (apply_operation failing = new apply_operation() {
            @Override
            public int call(int left, int right) {
                return left / right;
            }
        }) {
            same(3, apply(failing, 6, 2));
            thrown(ArithmeticException.class, () -> apply(failing, 6, 0));
        }
    }
}
