/**
 * Memory on the device. Let your own buffer class implement this, or wrap an address with
 * {@link #of}.
 *
 * <p>The object stays reachable during a call, and for as long as a descriptor holds its address.
 * The device may still be using the memory after a call returns: synchronize before freeing it.
 */
public interface DeviceMemory {
    /** The size of memory that is taken on trust. */
    long UNKNOWN_SIZE = -1;

    /**
     * Says where the memory is.
     *
     * @return the device address of its first byte
     */
    long address();

    /**
     * Says how large the memory is. A call that would use more is refused.
     *
     * @return a number of bytes, or {@link #UNKNOWN_SIZE}
     */
    default long bytes() {
        return UNKNOWN_SIZE;
    }

    /**
     * Wraps an address, which is trusted.
     *
     * @param address on the device
     * @return memory of unknown size
     */
    static DeviceMemory of(long address) {
        return new Region(address, UNKNOWN_SIZE, null);
    }

    /**
     * Wraps an address and a size.
     *
     * @param address on the device
     * @param bytes how many follow it
     * @return memory whose size is checked
     */
    static DeviceMemory of(long address, long bytes) {
        return new Region(address, Values.size(bytes, "bytes"), null);
    }
}
