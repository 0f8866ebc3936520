import java.util.Random;

/** The reference that the examples check themselves against. */
final class Cpu {
    private static final Random RANDOM = new Random();

    private Cpu() {}

    /** Eighths from -1 to 1, which lose nothing where tensor cores round their inputs. */
    static float[] random(int count) {
        float[] values = new float[count];
        for (int index = 0; index < count; index++) {
            values[index] = (RANDOM.nextInt(17) - 8) / 8f;
        }
        return values;
    }

    /** Square NHWC images through k filters of 3 x 3, padded so that they keep their size. */
    static float[] convolve(float[] x, float[] w, int size, int c, int k) {
        float[] y = new float[x.length / c * k];
        for (int index = 0; index < y.length; index++) {
            int pixel = index / k, filter = index % k;
            for (int tap = 0; tap < 9; tap++) {
                int down = tap / 3 - 1, right = tap % 3 - 1;
                int row = pixel / size % size + down, column = pixel % size + right;
                if (row < 0 || row >= size || column < 0 || column >= size) {
                    continue;
                }
                for (int channel = 0; channel < c; channel++) {
                    y[index] += x[(pixel + down * size + right) * c + channel] * w[(filter * 9 + tap) * c + channel];
                }
            }
        }
        return y;
    }

    /** The factor times the product of rows of this size and a square matrix. */
    static float[] multiply(float factor, float[] x, float[] w, int size) {
        float[] y = new float[x.length];
        for (int index = 0; index < y.length; index++) {
            for (int inner = 0; inner < size; inner++) {
                y[index] += factor * x[index - index % size + inner] * w[inner * size + index % size];
            }
        }
        return y;
    }

    /** Heads of length x size, one after another. Each query attends to the keys up to its own position. */
    static float[] attendCausally(float[] q, float[] k, float[] v, int length, int size) {
        float[] o = new float[q.length];
        for (int query = 0; query < q.length / size; query++) {
            double total = 0;
            double[] sums = new double[size];
            for (int key = query / length * length; key <= query; key++) {
                double score = 0;
                for (int index = 0; index < size; index++) {
                    score += q[query * size + index] * k[key * size + index];
                }
                double weight = Math.exp(score / Math.sqrt(size));
                total += weight;
                for (int index = 0; index < size; index++) {
                    sums[index] += weight * v[key * size + index];
                }
            }
            for (int index = 0; index < size; index++) {
                o[query * size + index] = (float) (sums[index] / total);
            }
        }
        return o;
    }

    static void assertClose(float[] expected, float[] found) {
        assertClose(expected, found, 0.01);
    }

    static void assertClose(float[] expected, float[] found, double limit) {
        for (int index = 0; index < expected.length; index++) {
            if (!(Math.abs(expected[index] - found[index]) < limit)) {
                throw new AssertionError("element " + index + " is " + found[index] + ", not " + expected[index]);
            }
        }
    }
}
