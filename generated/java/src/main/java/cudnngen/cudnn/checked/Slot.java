// Written by cudnngen. Do not edit.
package cudnngen.cudnn.checked;

import java.util.function.Consumer;

/**
 * The function that one setter installs. C always gets the same entry point, which is never freed:
 * another thread may be inside it while the function is replaced.
 */
final class Slot<F> {
    private volatile F function;

    /** The library outlives the JVM, and must not call into its remains. */
    Slot(Runnable uninstall) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (function != null) {
                uninstall.run();
            }
        }));
    }

    synchronized void install(F replacement, Runnable setter) {
        F previous = function;
        function = replacement;
        try {
            setter.run();
        } catch (RuntimeException | Error failure) {
            function = previous;
            throw failure;
        }
    }

    /** Nothing may be thrown through the library's frames. */
    void forward(Consumer<F> call) {
        F current = function;
        try {
            if (current != null) {
                call.accept(current);
            }
        } catch (Throwable thrown) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        }
    }
}
