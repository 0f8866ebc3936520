import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.bytedeco.javacpp.Pointer;

/**
 * A handle, which is closed by {@link #close}, or else some time after it becomes unreachable.
 *
 * <p>Closing is safe at any time and from any thread: the C object is destroyed once no call is
 * using it and no other object points to it.
 *
 * @param <R> the handle's class in the raw layer
 */
public abstract class NativeObject<R extends Pointer> implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    final Resource resource;
    private final Cleaner.Cleanable reference;
    private volatile boolean closed;

    /** Takes over one reference to the resource. */
    NativeObject(Resource resource) {
        this.resource = resource;
        this.reference = CLEANER.register(this, resource::release);
    }

    /** A new object each time, since a Pointer can be changed. */
    abstract R pointer();

    /**
     * Lends the handle to the raw layer.
     *
     * @return a handle that is valid while this object is open and reachable
     * @throws IllegalStateException if this object is closed
     */
    public final R raw() {
        if (closed) {
            throw closedError("this");
        }
        // The raw layer may set it unseen.
        resource.halfSet = false;
        resource.unfinished = false;
        return pointer();
    }

    /**
     * Closes this object without destroying the handle. What the handle points to stays alive.
     *
     * @return a handle that the caller must destroy
     * @throws IllegalStateException if this object is closed
     */
    public final R intoRaw() {
        Resource taken = take();
        taken.disown();
        taken.release();
        return pointer();
    }

    /**
     * Says whether this object can no longer be used.
     *
     * @return true after {@link #close} or {@link #intoRaw}
     */
    public final boolean isClosed() {
        return closed;
    }

    /** Destroys the handle once nothing points to it. Closing twice does nothing. */
    @Override
    public final void close() {
        closed = true;
        reference.clean();
    }

    @Override
    public final String toString() {
        String state = closed ? "closed" : "0x" + Long.toHexString(resource.address);
        return getClass().getSimpleName() + "[" + state + "]";
    }

    /** A reference for the caller to release. */
    final Resource retain(String name) {
        try {
            if (closed || !resource.retain()) {
                throw closedError(name);
            }
            return resource;
        } finally {
            Reference.reachabilityFence(this); // Or the cleaner could come first.
        }
    }

    /** Closes this object, and hands its reference to the caller. */
    final synchronized Resource take() {
        Resource taken = retain("this");
        close();
        return taken;
    }

    static Resource wrap(Pointer raw, LongConsumer destructor) {
        if (Objects.requireNonNull(raw, "raw is null").isNull()) {
            throw new IllegalArgumentException("raw is a null handle");
        }
        return new Resource(raw.address(), destructor, null);
    }

    private IllegalStateException closedError(String name) {
        return new IllegalStateException(name + " is a closed " + getClass().getSimpleName());
    }
}
