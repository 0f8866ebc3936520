import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The folders that libraries are installed in. */
final class Places {
    static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");
    static final boolean MAC = System.getProperty("os.name").startsWith("Mac");

    private Places() {}

    /** The site-packages of each Python that the user is likely to have installed a wheel in. */
    static Set<Path> sitePackages() {
        List<Path> roots = new ArrayList<>();
        variable("VIRTUAL_ENV").ifPresent(roots::add);
        variable("CONDA_PREFIX").ifPresent(roots::add);
        for (String entry : Optional.ofNullable(System.getenv("PATH")).orElse("").split(File.pathSeparator)) {
            path(entry).filter(Places::holdsPython).ifPresent(bin -> {
                roots.add(bin.toAbsolutePath().resolve("..").normalize());
                if (WINDOWS) roots.add(bin);
            });
        }
        variable("HOME").or(() -> path(System.getProperty("user.home")))
            .ifPresent(home -> roots.add(home.resolve(".local")));

        Set<Path> sites = new LinkedHashSet<>();
        for (Path root : roots) {
            sites.addAll(glob(root, "{lib,lib64}", "python*", "{site,dist}-packages"));
            sites.addAll(glob(root, "local", "lib", "python*", "{site,dist}-packages"));
            sites.addAll(glob(root, "Lib", "site-packages"));
        }
        return sites;
    }

    static List<Path> wheels(Path sitePackages) {
        return glob(sitePackages.resolve("nvidia"), "*", WINDOWS ? "bin" : "lib");
    }

    static List<Path> conda() {
        return variable("CONDA_PREFIX")
            .map(root -> List.of(root.resolve("lib"), root.resolve("Library/bin")))
            .orElse(List.of());
    }

    static Set<Path> toolkits(String prefix) {
        Set<Path> folders = new LinkedHashSet<>();
        for (String name : List.of(prefix + "_PATH", "CUDA_PATH", "CUDA_HOME")) {
            variable(name).ifPresent(root -> folders.addAll(libraryFolders(root)));
        }
        folders.addAll(libraryFolders(Path.of("/usr/local/cuda")));
        return folders;
    }

    static List<Path> libraryFolders(Path root) {
        return List.of(root.resolve("lib"), root.resolve("lib64"), root.resolve("bin"));
    }

    /** What matches one pattern at each level below a folder, in the order of their names. */
    static List<Path> glob(Path root, String... patterns) {
        List<Path> found = List.of(root);
        for (String pattern : patterns) {
            List<Path> children = new ArrayList<>();
            for (Path folder : found) {
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, pattern)) {
                    entries.forEach(children::add);
                } catch (IOException | DirectoryIteratorException unreadable) {
                    // Most of the folders that are tried do not exist.
                }
            }
            Collections.sort(children);
            found = children;
        }
        return found;
    }

    static Optional<Path> path(String text) {
        try {
            return text == null || text.isEmpty() ? Optional.empty() : Optional.of(Path.of(text));
        } catch (InvalidPathException unusable) {
            return Optional.empty();
        }
    }

    private static Optional<Path> variable(String name) {
        return path(System.getenv(name));
    }

    private static boolean holdsPython(Path folder) {
        return List.of("python3", "python", "python.exe").stream().map(folder::resolve).anyMatch(Files::exists);
    }
}
