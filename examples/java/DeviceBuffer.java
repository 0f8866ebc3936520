import static cudnngen.driver.global.driver.*;

import cudnngen.cudnn.checked.DeviceMemory;
import cudnngen.driver.driver_context;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.ShortPointer;

/** Memory on the first GPU, from the CUDA driver. Any class with an address can be DeviceMemory. */
final class DeviceBuffer implements DeviceMemory, AutoCloseable {
    private final Pointer device = new Pointer();
    private final long bytes;

    /** Makes the first GPU current in this thread. */
    static void useGpu() {
        var context = new driver_context();
        check(cuInit(0));
        check(cuDevicePrimaryCtxRetain(context, 0));
        check(cuCtxSetCurrent(context));
    }

    DeviceBuffer(long bytes) {
        this.bytes = bytes;
        check(cuMemAlloc_v2(device, Math.max(bytes, 1)));
    }

    DeviceBuffer(float[] values) {
        this((long) Float.BYTES * values.length);
        try (var host = new FloatPointer(values)) {
            copyFrom(host);
        }
    }

    /** A bfloat16 is the upper half of a float. */
    static DeviceBuffer ofBfloats(float[] values) {
        var buffer = new DeviceBuffer((long) Short.BYTES * values.length);
        try (var host = new ShortPointer(values.length)) {
            for (int index = 0; index < values.length; index++) {
                host.put(index, (short) (Float.floatToRawIntBits(values[index]) >> 16));
            }
            buffer.copyFrom(host);
        }
        return buffer;
    }

    float[] bfloats() {
        float[] values = new float[Math.toIntExact(bytes / Short.BYTES)];
        try (var host = new ShortPointer(values.length)) {
            copyTo(host);
            for (int index = 0; index < values.length; index++) {
                values[index] = Float.intBitsToFloat(host.get(index) << 16);
            }
        }
        return values;
    }

    float[] floats() {
        float[] values = new float[Math.toIntExact(bytes / Float.BYTES)];
        try (var host = new FloatPointer(values.length)) {
            copyTo(host);
            host.get(values);
        }
        return values;
    }

    void copyFrom(Pointer host) {
        check(cuMemcpyHtoD_v2(device, host, bytes));
    }

    void copyTo(Pointer host) {
        check(cuMemcpyDtoH_v2(host, device, bytes));
    }

    @Override
    public long address() {
        return device.address();
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public void close() {
        check(cuCtxSynchronize());
        check(cuMemFree_v2(device));
        device.setNull();
    }

    private static void check(int status) {
        if (status != 0) {
            throw new IllegalStateException("the CUDA driver returned " + status);
        }
    }
}
