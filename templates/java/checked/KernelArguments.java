import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;

/** The values that a kernel takes, each as wide as its class in Java. */
final class KernelArguments {
    private KernelArguments() {}

    /** An array with the address of a copy of each. A byte[] stands for a struct. */
    static PointerPointer<Pointer> copy(Call call, List<?> values, String name) {
        Object[] given = Values.given(values, name).toArray();
        SizeTPointer addresses = new SizeTPointer(call.room(given.length));
        for (int index = 0; index < given.length; index++) {
            addresses.put(index, copyOne(call, given[index], "an element of " + name).address());
        }
        return new PointerPointer<>(addresses);
    }

    private static Pointer copyOne(Call call, Object value, String name) {
        if (value instanceof byte[]) return call.bytes((byte[]) value, name);
        BytePointer room = new BytePointer(call.room(1));
        if (value instanceof DeviceMemory) return room.putLong(call.memory((DeviceMemory) value, name, null).address());
        if (value instanceof Boolean) return room.putBool((Boolean) value);
        if (value instanceof Byte) return room.put((Byte) value);
        if (value instanceof Short) return room.putShort((Short) value);
        if (value instanceof Integer) return room.putInt((Integer) value);
        if (value instanceof Long) return room.putLong((Long) value);
        if (value instanceof Float) return room.putFloat((Float) value);
        if (value instanceof Double) return room.putDouble((Double) value);
        String kind = Values.given(value, name).getClass().getSimpleName();
        throw new IllegalArgumentException(name + " must be a number, DeviceMemory or a byte[], not " + kind);
    }
}
