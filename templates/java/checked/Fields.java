import java.util.Arrays;
import java.util.StringJoiner;

/** An immutable value that is compared and printed by its fields, as a record is. */
public abstract class Fields {
    Fields() {}

    abstract Object[] namesAndValues();

    @Override
    public final boolean equals(Object other) {
        return other != null
                && other.getClass() == getClass()
                && Arrays.deepEquals(namesAndValues(), ((Fields) other).namesAndValues());
    }

    @Override
    public final int hashCode() {
        return Arrays.deepHashCode(namesAndValues());
    }

    @Override
    public final String toString() {
        Object[] fields = namesAndValues();
        StringJoiner text = new StringJoiner(", ", getClass().getSimpleName() + "[", "]");
        for (int index = 0; index < fields.length; index += 2) {
            String bracketed = Arrays.deepToString(new Object[] {fields[index + 1]});
            text.add(fields[index] + "=" + bracketed.substring(1, bracketed.length() - 1));
        }
        return text.toString();
    }
}
