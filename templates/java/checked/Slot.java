import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.bytedeco.javacpp.Pointer;

/**
 * The functions that are installed through one parameter. C always gets the same entry point, which
 * is never freed, because another thread may be inside it while a function is replaced. The user
 * data holds a token, which tells the entry point which function is meant.
 */
final class Slot<F> {
    private static final AtomicLong TOKENS = new AtomicLong();

    private final boolean perObject;
    private final List<Registration> live = new CopyOnWriteArrayList<>(); // The newest first.
    // Held for a whole call, so that the library sees the calls in the order that we do.
    private final ReentrantLock lock = new ReentrantLock();
    private final Resource library = new Resource(0, null, null); // Keeps what has no owner.

    private Slot(boolean perObject) {
        this.perObject = perObject;
    }

    static <F> Slot<F> perObject() {
        return new Slot<>(true);
    }

    /** The library outlives the JVM, so its callback is cleared at exit where that is possible. */
    static <F> Slot<F> global(Runnable clear) {
        Slot<F> slot = new Slot<>(false);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (clear != null && !slot.live.isEmpty()) {
                clear.run();
            }
        }));
        return slot;
    }

    static Pointer newToken() {
        return Values.pointer(TOKENS.incrementAndGet());
    }

    /** The caller must end the result. */
    Registration register(F function, long token, NativeObject<?> owner, String name) {
        Registration made = new Registration(function, token, owner == null ? null : owner.resource);
        lock.lock();
        if (function != null) {
            if (perObject && token == 0 && live.stream().anyMatch(each -> owner == null || each.owner != made.owner)) {
                lock.unlock();
                throw new IllegalStateException(name + " has no user data, so it serves one object at a time");
            }
            live.add(0, made);
        }
        return made;
    }

    /** Nothing may be thrown through the library's frames. */
    void forward(long token, Consumer<F> call) {
        try {
            live.stream().filter(each -> each.token == token).findFirst().ifPresent(it -> call.accept(it.function));
        } catch (Throwable thrown) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        }
    }

    final class Registration {
        private final F function;
        private final long token;
        private final Resource owner;
        private final Resource life = new Resource(0, unused -> live.remove(this), null);

        private Registration(F function, long token, Resource owner) {
            this.function = function;
            this.token = token;
            this.owner = owner;
        }

        /** Takes the place of the owner's last function. */
        void keep(NativeObject<?> by) {
            Resource keeper = by == null ? library : by.resource;
            keeper.keep(Slot.this, life);
            keeper.releaseOthers(Slot.this, life);
        }

        void end() {
            life.release();
            lock.unlock();
        }
    }
}
