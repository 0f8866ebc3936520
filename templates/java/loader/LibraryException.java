/** The library cannot be loaded, or lacks the function that was called. */
public final class LibraryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    LibraryException(String message) {
        super(message);
    }
}
