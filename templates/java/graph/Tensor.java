import java.util.Arrays;

/** The description of an array that a graph takes or computes. It is immutable, and holds no memory. */
public final class Tensor {
    static final int ALIGNMENT = 16;
    private static final int MAX_RANK = 8;

    final Object owner;
    final long uid; // A view has that of the tensor that it views.
    final DataType dataType;
    final long[] shape;
    final long[] strides;
    final int alignment;
    final boolean isInput;
    final long bytes;

    Tensor(Object owner, long uid, DataType dataType, long[] shape, long[] strides, int alignment, boolean isInput) {
        this.owner = owner;
        this.uid = uid;
        this.dataType = dataType;
        this.shape = shape.clone();
        this.strides = strides.clone();
        this.alignment = alignment;
        this.isInput = isInput;
        checkLayout();
        this.bytes = span();
    }

    /** The strides of an array with no gaps, whose last axis changes fastest. */
    static long[] packed(long[] shape) {
        long[] strides = new long[shape.length];
        long step = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = step;
            step *= shape[axis];
        }
        return strides;
    }

    /** Gives the id by which the library knows it. */
    public long uid() {
        return uid;
    }

    /** Gives the type of its elements. */
    public DataType dataType() {
        return dataType;
    }

    /** Gives the length of each axis. */
    public long[] shape() {
        return shape.clone();
    }

    /** Gives the step along each axis, in elements. */
    public long[] strides() {
        return strides.clone();
    }

    /** Says how much memory an array of this description needs, from its first element to its last. */
    public long bytes() {
        return bytes;
    }

    @Override
    public String toString() {
        return "Tensor(" + dataType + " " + Arrays.toString(shape) + ")";
    }

    private void checkLayout() {
        if (shape.length == 0 || Arrays.stream(shape).anyMatch(length -> length < 1)) {
            throw new IllegalArgumentException("a shape needs axes of positive length, not " + Arrays.toString(shape));
        }
        if (shape.length > MAX_RANK) {
            throw new IllegalArgumentException(
                    "a shape has at most " + MAX_RANK + " axes, unlike " + Arrays.toString(shape));
        }
        if (strides.length != shape.length || Arrays.stream(strides).anyMatch(step -> step < 1)) {
            throw new IllegalArgumentException(
                    "the strides " + Arrays.toString(strides) + " do not fit the shape " + Arrays.toString(shape));
        }
        if (alignment < 1 || Integer.bitCount(alignment) != 1) {
            throw new IllegalArgumentException("an alignment must be a power of two, not " + alignment);
        }
    }

    private long span() {
        try {
            Arrays.stream(shape).reduce(1, Math::multiplyExact); // Recipes count the elements.
            long elements = 1;
            for (int axis = 0; axis < shape.length; axis++) {
                elements = Math.addExact(elements, Math.multiplyExact(shape[axis] - 1, strides[axis]));
            }
            return (Math.multiplyExact(elements, Backend.bits(dataType)) - 1) / Byte.SIZE + 1;
        } catch (ArithmeticException overflow) {
            throw new IllegalArgumentException("a tensor of shape " + Arrays.toString(shape) + " is too large");
        }
    }
}
