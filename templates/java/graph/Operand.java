/** A tensor, or else a number. */
final class Operand {
    final Tensor tensor;
    final double number;

    Operand(Tensor tensor) {
        this.tensor = tensor;
        this.number = 0;
    }

    Operand(double number) {
        this.tensor = null;
        this.number = number;
    }

    boolean isTensor() {
        return tensor != null;
    }
}
