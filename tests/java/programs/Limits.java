import static cudnngen.limits.global.limits.*;

import cudnngen.limits.*;

/** The header of test_java_limits.py, built with portable names. */
public class Limits extends Check {
    public static void main(String[] arguments) throws Exception {
        all(Limits.class);
    }

    public static void everyConstantIsInherited() {
        same(new long[] {1L << 40, (1L << 40) + 24999, N0}, new long[] {N0, N24999, FIRST});
        same(new byte[] {-1, '0'}, BYTES0);
        same(new byte[] {-1, '5', '9', '9', '9'}, BYTES5999);
        same(25_000 + 6000 + 4, cudnngen.limits.global.limits.class.getFields().length);
    }

    public static void longStrings() {
        same("aé😀".repeat(10_000), LONG_TEXT);
        same(70_001, LONG_BYTES.length);
        same((byte) -1, LONG_BYTES[70_000]);
    }

    public static void classesAreToldApart() {
        frame__ inner = new FRAME_().inner().real(0.5);
        same(3.5, new Frame().whole(3).whole() + inner.real());
        frame__ constant = NO_FRAME;
        same(8L, constant.address());
    }
}
