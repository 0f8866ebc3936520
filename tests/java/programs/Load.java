import static cudnngen.cudnn.global.cudnn.*;

import cudnngen.cudnn.loader.LibraryException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Says what the first call finds. Given a link and its target, it makes it and tries again. */
public class Load {
    public static void main(String[] link) throws Exception {
        assert CUDNN_STATUS_CATEGORY(CUDNN_STATUS_BAD_PARAM_NULL_POINTER) == 2000 && loadedPath().isEmpty();
        call();
        if (link.length > 0) {
            Files.createSymbolicLink(Path.of(link[0]), Path.of(link[1]));
            call();
        }
    }

    static void call() {
        try {
            System.out.println(cudnnGetVersion() + " " + loadedPath().get());
            cudnnGetCudartVersion();
        } catch (LibraryException error) {
            System.out.println("refused: " + error.getMessage());
            assert !isAvailable("cudnnGetCudartVersion");
        }
    }
}
