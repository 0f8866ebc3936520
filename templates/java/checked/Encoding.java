import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/** How one element of a data type is stored. */
enum Encoding {
    F16, BF16, F32, F64, I8, U8, I32, U32, I64;

    void write(Pointer block, Number value, String name) {
        try {
            write(view(block), value);
        } catch (ArithmeticException | NumberFormatException unfit) {
            throw new IllegalArgumentException(name + " is " + value + ", which does not fit " + this);
        }
    }

    /** A Double for a floating-point type, and a Long for the others. */
    Number read(Pointer block) {
        ByteBuffer bytes = view(block);
        switch (this) {
            case F16: return widened(bytes.getShort(), 10);
            case BF16: return widened(bytes.getShort(), 7);
            case F32: return (double) bytes.getFloat();
            case F64: return bytes.getDouble();
            case I8: return (long) bytes.get();
            case U8: return Byte.toUnsignedLong(bytes.get());
            case I32: return (long) bytes.getInt();
            case U32: return Integer.toUnsignedLong(bytes.getInt());
            default: return bytes.getLong();
        }
    }

    private ByteBuffer write(ByteBuffer bytes, Number value) {
        double real = value.doubleValue();
        switch (this) {
            case F16: return bytes.putShort(narrowed(real, 10));
            case BF16: return bytes.putShort(narrowed(real, 7));
            case F32:
                require(Float.isInfinite((float) real) == Double.isInfinite(real));
                return bytes.putFloat((float) real);
            case F64: return bytes.putDouble(real);
            case I8: return bytes.put((byte) whole(value, Byte.MIN_VALUE, Byte.MAX_VALUE));
            case U8: return bytes.put((byte) whole(value, 0, 0xff));
            case I32: return bytes.putInt((int) whole(value, Integer.MIN_VALUE, Integer.MAX_VALUE));
            case U32: return bytes.putInt((int) whole(value, 0, 0xffffffffL));
            default: return bytes.putLong(whole(value, Long.MIN_VALUE, Long.MAX_VALUE));
        }
    }

    private static ByteBuffer view(Pointer block) {
        return new BytePointer(block).capacity(Long.BYTES).asByteBuffer();
    }

    private static long whole(Number value, long least, long most) {
        boolean isReal = value instanceof Double || value instanceof Float;
        BigDecimal exact = isReal ? new BigDecimal(value.doubleValue()) : new BigDecimal(value.toString());
        long whole = exact.longValueExact();
        require(least <= whole && whole <= most);
        return whole;
    }

    /** A 16-bit float with this many bits of fraction, rounded to nearest with ties to even. */
    private static short narrowed(double value, int fraction) {
        int infinity = 0x7fff >> fraction << fraction;
        int sign = Double.doubleToRawLongBits(value) < 0 ? 0x8000 : 0;
        if (!Double.isFinite(value)) {
            return (short) (sign | infinity | (Double.isNaN(value) ? 1 << (fraction - 1) : 0));
        }
        int exponent = Math.max(Math.getExponent(value), leastExponent(fraction));
        int significand = (int) Math.rint(Math.scalb(Math.abs(value), fraction - exponent));
        // A normal number's leading bit carries into the exponent.
        int magnitude = ((exponent - leastExponent(fraction)) << fraction) + significand;
        require(magnitude < infinity);
        return (short) (sign | magnitude);
    }

    private static double widened(short bits, int fraction) {
        int infinity = 0x7fff >> fraction << fraction;
        int magnitude = bits & 0x7fff;
        if (magnitude >= infinity) {
            return magnitude > infinity ? Double.NaN : Math.copySign(Double.POSITIVE_INFINITY, bits);
        }
        int steps = Math.max((magnitude >> fraction) - 1, 0);
        double significand = magnitude - (steps << fraction);
        return Math.copySign(Math.scalb(significand, leastExponent(fraction) + steps - fraction), bits);
    }

    private static int leastExponent(int fraction) {
        return 2 - (1 << (14 - fraction));
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new ArithmeticException();
        }
    }
}
