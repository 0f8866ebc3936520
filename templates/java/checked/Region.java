import org.bytedeco.javacpp.Pointer;

/** Device memory that is no more than an address and a size. */
final class Region extends Fields implements DeviceMemory {
    private final long address;
    private final long bytes;
    private final DeviceMemory whole; // Only here to stay reachable.

    Region(long address, long bytes, DeviceMemory whole) {
        this.address = address;
        this.bytes = bytes;
        this.whole = whole;
    }

    /** An address that the library returned, with the memory that it points into, if any. */
    static DeviceMemory returned(Pointer found, DeviceMemory whole) {
        if (found.isNull()) {
            return null;
        }
        boolean isSized = whole != null && whole.bytes() != UNKNOWN_SIZE;
        long rest = isSized ? Math.max(whole.address() + whole.bytes() - found.address(), 0) : UNKNOWN_SIZE;
        return new Region(found.address(), rest, whole);
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    Object[] namesAndValues() {
        return new Object[] {"address", "0x" + Long.toHexString(address), "bytes", bytes};
    }
}
