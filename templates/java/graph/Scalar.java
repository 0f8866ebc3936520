import java.nio.ByteBuffer;

/** A tensor of one number, which a plan stores and passes by value. */
final class Scalar {
    final Tensor tensor;
    final double value;

    Scalar(Tensor tensor, double value) {
        this.tensor = tensor;
        this.value = value;
        write(ByteBuffer.allocate(Long.BYTES), 0); // So that a wrong one is refused where it is given.
    }

    void write(ByteBuffer block, int offset) {
        String encoding = Backend.encoding(tensor.dataType);
        if (encoding.equals("f32")) {
            block.putFloat(offset, (float) value);
        } else if (encoding.equals("f64")) {
            block.putDouble(offset, value);
        } else if (encoding.equals("i32") && (int) value == value) {
            block.putInt(offset, (int) value);
        } else if (encoding.equals("i64") && (long) value == value) {
            block.putLong(offset, (long) value);
        } else {
            throw new IllegalArgumentException("the number " + value + " cannot be passed as " + tensor.dataType);
        }
    }
}
