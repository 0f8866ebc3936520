/** A bfloat16 is the upper half of a float. */
final class Bfloats {
    private Bfloats() {}

    static short[] narrow(float[] values) {
        short[] halves = new short[values.length];
        for (int index = 0; index < values.length; index++) {
            halves[index] = (short) (Float.floatToRawIntBits(values[index]) >> 16);
        }
        return halves;
    }

    static float[] widen(short[] halves) {
        float[] values = new float[halves.length];
        for (int index = 0; index < halves.length; index++) {
            values[index] = Float.intBitsToFloat(halves[index] << 16);
        }
        return values;
    }
}
