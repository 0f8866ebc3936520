import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;

/**
 * One C object, which is destroyed with its last reference. Each open {@link NativeObject} holds
 * one, and so does a call in progress and each C object that points to this one.
 */
final class Resource {
    // What is kept by C objects whose end we never see.
    private static final List<Object> ABANDONED = Collections.synchronizedList(new ArrayList<>());

    final long address;
    volatile boolean halfSet; // The last call that set all of it has failed.
    volatile Enumerator kind; // Of a descriptor with attributes, where that is known.
    volatile Enumerator required; // An attribute that its kind cannot be finalized without.
    volatile boolean unfinished; // It is known not to be finalized.
    private final AtomicInteger references = new AtomicInteger(1);
    private final Resource source; // What it was read from, if that must outlive it.
    private final Map<Object, Set<Object>> kept = new HashMap<>();
    private volatile LongConsumer destructor; // Null if it is not ours to destroy.

    /** The caller holds the first reference, and one to the source while this runs. */
    Resource(long address, LongConsumer destructor, Resource source) {
        this.address = address;
        this.destructor = destructor;
        this.source = source;
        if (source != null) {
            source.retain();
        }
    }

    /** Takes another reference, unless the last is gone. */
    boolean retain() {
        return references.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
    }

    void release() {
        if (references.decrementAndGet() != 0) {
            return;
        }
        try {
            if (destructor != null) {
                destructor.accept(address);
                kept.values().forEach(Resource::releaseAll);
                kept.clear(); // A closed wrapper may still refer to this.
            } else if (!kept.isEmpty()) {
                ABANDONED.add(kept);
            }
        } finally {
            if (source != null) {
                source.release();
            }
        }
    }

    /** Leaves the C object to someone else, who needs all that it points to. */
    void disown() {
        destructor = null;
        if (source != null) {
            source.retain();
        }
    }

    /** Holds a value under a name, beside those that are held there already. */
    synchronized void keep(Object slot, Object value) {
        Object held = unwrapped(value);
        if (held != null && held != this && heldIn(slot).add(held) && held instanceof Resource) {
            ((Resource) held).retain();
        }
    }

    /** Lets go of all that is held under a name, except this value. */
    void releaseOthers(Object slot, Object value) {
        Set<Object> others;
        synchronized (this) {
            others = kept.remove(slot);
            if (others == null) {
                return;
            }
            if (others.remove(unwrapped(value))) {
                heldIn(slot).add(unwrapped(value));
            }
        }
        releaseAll(others);
    }

    private static Object unwrapped(Object value) {
        return value instanceof NativeObject ? ((NativeObject<?>) value).resource : value;
    }

    synchronized boolean holdsFinished(Object slot) {
        return kept.getOrDefault(slot, Set.of()).stream()
                .anyMatch(each -> each instanceof Resource && !((Resource) each).unfinished);
    }

    /** A new reference to a C object that a getter found in this one. */
    synchronized Resource lend(long found) {
        for (Set<Object> values : kept.values()) {
            for (Object each : values) {
                if (each instanceof Resource && ((Resource) each).address == found) {
                    ((Resource) each).retain();
                    return (Resource) each;
                }
            }
        }
        return new Resource(found, null, this);
    }

    private Set<Object> heldIn(Object slot) {
        return kept.computeIfAbsent(slot, key -> Collections.newSetFromMap(new IdentityHashMap<>(2)));
    }

    private static void releaseAll(Set<Object> values) {
        for (Object each : values) {
            if (each instanceof Resource) {
                ((Resource) each).release();
            }
        }
    }
}
