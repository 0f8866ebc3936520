import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;

/** The few calls of the CUDA driver that checks and autotuning need. One thread at a time may use an instance. */
final class Driver {
    static final int HOST = -1;

    private static final int INVALID_CONTEXT = 201;
    private static final int MEMORY_TYPE = 2;
    private static final int DEVICE_ORDINAL = 9;
    private static final int DEVICE_MEMORY = 2;

    // Places in the scratch block: two answers, a list of their addresses, and the two questions.
    private static final int FIRST = 0;
    private static final int SECOND = 8;
    private static final int ANSWERS = 16;
    private static final int QUESTIONS = 32;

    private final long library;
    private final long currentDevice;
    private final long pointerAttributes;
    private final ByteBuffer scratch = ByteBuffer.allocateDirect(40).order(ByteOrder.nativeOrder());
    private final long start;
    private long context;

    Driver() {
        Loader.load(Native.class);
        String file = Loader.getPlatform().startsWith("windows") ? "nvcuda.dll" : "libcuda.so.1";
        library = Native.open(file);
        if (library == 0) {
            throw new IllegalStateException("the CUDA driver, " + file + ", cannot be opened");
        }
        currentDevice = function("cuCtxGetDevice");
        pointerAttributes = function("cuPointerGetAttributes");
        start = new Pointer(scratch).address();
        scratch.putLong(ANSWERS, start + FIRST).putLong(ANSWERS + Long.BYTES, start + SECOND);
        scratch.putInt(QUESTIONS, MEMORY_TYPE).putInt(QUESTIONS + Integer.BYTES, DEVICE_ORDINAL);
        call("cuInit", 0, 0, 0);
    }

    /** Notes this thread's context, for threads that have none. Without one, it is that of the first GPU. */
    void adoptContext() {
        call("cuCtxGetCurrent", start + FIRST, 0, 0);
        if (scratch.getLong(FIRST) == 0) {
            call("cuDevicePrimaryCtxRetain", start + FIRST, 0, 0);
        }
        context = scratch.getLong(FIRST);
    }

    /** A thread with no context cannot launch a kernel, so it is given the adopted one, if there is any. */
    int currentDevice() {
        int status = Native.callForStatus(currentDevice, start + FIRST, 0, 0, 0);
        if (status == INVALID_CONTEXT) {
            if (context == 0) {
                return 0;
            }
            call("cuCtxSetCurrent", context, 0, 0);
            status = Native.callForStatus(currentDevice, start + FIRST, 0, 0, 0);
        }
        check(status, "cuCtxGetDevice");
        return scratch.getInt(FIRST);
    }

    /** The number of the GPU that has this address, or HOST. */
    int deviceOf(long address) {
        scratch.putInt(FIRST, 0);
        int status = Native.callForStatus(pointerAttributes, 2, start + QUESTIONS, start + ANSWERS, address);
        check(status, "cuPointerGetAttributes");
        return scratch.getInt(FIRST) == DEVICE_MEMORY ? scratch.getInt(SECOND) : HOST;
    }

    long allocateZeros(long bytes) {
        call("cuMemAlloc_v2", start + FIRST, bytes, 0);
        long address = scratch.getLong(FIRST);
        call("cuMemsetD8_v2", address, 0, bytes);
        synchronize();
        return address;
    }

    void free(long address) {
        call("cuMemFree_v2", address, 0, 0);
    }

    void synchronize() {
        call("cuCtxSynchronize", 0, 0, 0);
    }

    private void call(String name, long first, long second, long third) {
        check(Native.callForStatus(function(name), first, second, third, 0), name);
    }

    private long function(String name) {
        long address = Native.find(library, name);
        if (address == 0) {
            throw new IllegalStateException("the CUDA driver has no function " + name);
        }
        return address;
    }

    private static void check(int status, String function) {
        if (status != 0) {
            throw new IllegalStateException(function + " returned the CUDA driver's error " + status);
        }
    }
}
