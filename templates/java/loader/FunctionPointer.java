import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.annotation.Allocator;

/**
 * What every callback class extends, in place of JavaCPP's class of this name. JavaCPP compiles a
 * fixed number of entry points for each, and would hand C a null pointer once they are all taken.
 */
@Allocator(max = FunctionPointer.MAX_OPEN)
public abstract class FunctionPointer extends org.bytedeco.javacpp.FunctionPointer {
    static final int MAX_OPEN = 64;
    private static final Map<Class<?>, Semaphore> ENTRY_POINTS = new ConcurrentHashMap<>();

    private Semaphore entryPoints; // Null once the deallocator is in charge of releasing it.

    protected FunctionPointer() {
        Class<?> generated = getClass();
        while (generated.getSuperclass() != FunctionPointer.class) generated = generated.getSuperclass();
        entryPoints = ENTRY_POINTS.computeIfAbsent(generated, unseen -> new Semaphore(MAX_OPEN));
        if (!entryPoints.tryAcquire()) {
            throw new IllegalStateException(MAX_OPEN + " callbacks of the class " + generated.getSimpleName()
                + " are open, which is the limit; close() those that C will not call again");
        }
    }

    protected FunctionPointer(Pointer pointer) {
        super(pointer);
    }

    @Override
    protected <P extends Pointer> P deallocator(Deallocator deallocator) {
        Semaphore taken = entryPoints;
        if (taken == null) return super.deallocator(deallocator);
        entryPoints = null;
        return super.deallocator(() -> {
            deallocator.deallocate();
            taken.release();
        });
    }
}
