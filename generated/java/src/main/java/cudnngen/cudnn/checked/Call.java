// Written by cudnngen. Do not edit.
package cudnngen.cudnn.checked;

import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;

/** One call into the library: what must stay alive during it, and the host memory that it uses. */
final class Call implements AutoCloseable {
    // The library may use the first few elements of an array of any length.
    static final int ROOM = 8;

    static {
        Loader.load(Pointer.class);
    }

    private final String function;
    private final List<Runnable> afterwards = new ArrayList<>();

    Call(String function) {
        this.function = function;
    }

    void check(int status) {
        check(status, null);
    }

    void check(int status, Enumerator attribute) {
        if (status != 0) {
            throw Failures.of(status, function, attribute);
        }
    }

    /** The function is in its slot until this call ends, unless it is kept. */
    <F> Slot<F>.Registration register(Slot<F> slot, F function, Pointer token, NativeObject<?> owner, String name) {
        Slot<F>.Registration registration = slot.register(function, Values.address(token), owner, name);
        afterwards.add(0, registration::end);
        return registration;
    }

    @Override
    public void close() {
        afterwards.forEach(Runnable::run);
    }

    /** A setter that fails may have stored values that the library later divides by. */
    <R extends Pointer> R use(NativeObject<R> object, String name) {
        R pointer = hold(object, name);
        if (object.resource.halfSet) {
            throw new IllegalStateException("setting " + name + " has failed: set it again first");
        }
        return pointer;
    }

    /** A descriptor that this call finalizes. */
    <R extends Pointer> R useComplete(NativeObject<R> object, String name) {
        R pointer = use(object, name);
        Resource own = object.resource;
        if (own.unfinished && own.required != null && !own.holdsFinished(own.required)) {
            throw new IllegalStateException(name + " needs a finalized descriptor as its " + own.required);
        }
        return pointer;
    }

    /** Keeps it from being destroyed during the call, whatever its state. */
    <R extends Pointer> R hold(NativeObject<R> object, String name) {
        afterwards.add(Values.given(object, name).retain(name)::release);
        return object.pointer();
    }

    <R extends Pointer> R useOptional(NativeObject<R> object, String name) {
        return object == null ? null : use(object, name);
    }

    PointerPointer<Pointer> useAll(List<? extends NativeObject<?>> objects, int count, String name) {
        SizeTPointer addresses = new SizeTPointer(room(count));
        for (int index = 0; index < count; index++) {
            addresses.put(index, use(objects.get(index), "an element of " + name).address());
        }
        return new PointerPointer<>(addresses);
    }

    /** Another reference to a handle that a getter found in its owner, which is in use. */
    static <T> T borrowed(long address, NativeObject<?> owner, Function<Resource, T> wrap) {
        return address == 0 ? null : wrap.apply(owner.resource.lend(address));
    }

    /** Memory that knows its size is held against the size that the call will assume. */
    Pointer memory(DeviceMemory memory, String name, LongSupplier used) {
        long bytes = Values.given(memory, name).bytes();
        if (used != null && bytes != DeviceMemory.UNKNOWN_SIZE) {
            long needed = used.getAsLong();
            if (bytes < needed) {
                throw new IllegalArgumentException(name + " has " + bytes + " bytes, and the call uses " + needed);
            }
        }
        afterwards.add(() -> Reference.reachabilityFence(memory));
        return Values.pointer(memory.address());
    }

    Pointer optionalMemory(DeviceMemory memory, String name, LongSupplier used) {
        return memory == null ? Values.pointer(0) : memory(memory, name, used);
    }

    /** Zeroed host memory for numbers of any width. */
    Pointer room(int count) {
        return room(count, Long.BYTES);
    }

    /** Not from JavaCPP's allocator, which reads the size of the process each time. */
    Pointer room(long count, int bytesEach) {
        Pointer block = Pointer.calloc(Math.max(count, ROOM), bytesEach);
        if (block == null) {
            throw new OutOfMemoryError(function + " needs room for " + count + " elements");
        }
        afterwards.add(() -> Pointer.free(block));
        return block;
    }

    IntPointer enumerators(List<? extends Enumerator> values, int count, String name) {
        IntPointer array = new IntPointer(room(count));
        for (int index = 0; index < count; index++) {
            array.put(index, Values.given(values.get(index), "an element of " + name).value());
        }
        return array;
    }

    BytePointer text(String value, String name) {
        return bytes(Values.string(value, name).getBytes(StandardCharsets.UTF_8), name);
    }

    /** An aligned copy with a NUL after it. */
    BytePointer bytes(byte[] data, String name) {
        long size = Values.given(data, name).length + 1L;
        return new BytePointer(room(size, 1)).put(data).limit(size);
    }

    PointerPointer<Pointer> texts(List<String> values, int count, String name) {
        SizeTPointer addresses = new SizeTPointer(room(count));
        for (int index = 0; index < count; index++) {
            addresses.put(index, text(values.get(index), "an element of " + name).address());
        }
        return new PointerPointer<>(addresses);
    }

    /** One number, at the start of a block with room for any. */
    Pointer element(Number value, Encoding encoding, String name) {
        Pointer block = slot(encoding, name);
        encoding.write(block, Values.given(value, name), name);
        return block;
    }

    Pointer optionalElement(Number value, Encoding encoding, String name) {
        return value == null ? null : element(value, encoding, name);
    }

    /** Where the library can write an element. */
    Pointer slot(Encoding encoding, String name) {
        if (encoding == null) {
            throw new IllegalArgumentException(name + " is of a data type that has no number in Java");
        }
        return room(1);
    }
}
