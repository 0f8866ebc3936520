// Written by cudnngen. Do not edit.
package cudnngen.cutlass.loader;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The folders that libraries are installed in. */
final class Places {
    static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");
    static final boolean MAC = System.getProperty("os.name").startsWith("Mac");

    private Places() {}

    /** NVIDIA's wheels, then conda. */
    static List<Path> beforeSystem() {
        List<Path> folders = new ArrayList<>();
        for (Path site : sitePackages()) {
            List<Path> wheels = glob(site.resolve("nvidia"), "*", WINDOWS ? "bin" : "lib");
            folders.addAll(wheels.isEmpty() ? List.of(site.resolve("nvidia")) : wheels); // For an error to name.
        }
        variable("CONDA_PREFIX")
            .ifPresent(root -> folders.addAll(List.of(root.resolve("lib"), root.resolve("Library/bin"))));
        return folders;
    }

    /** The system loader's path, for files that it would not try, then toolkits. */
    static List<Path> afterSystem(String prefix) {
        List<Path> folders = pathList(WINDOWS ? "PATH" : "LD_LIBRARY_PATH");
        for (String name : List.of(prefix + "_PATH", "CUDA_PATH", "CUDA_HOME")) {
            variable(name).ifPresent(root -> folders.addAll(under(root)));
        }
        folders.addAll(under(Path.of("/usr/local/cuda")));
        return folders;
    }

    /** On Windows, NVIDIA sorts DLLs further: by CUDA's version, then by processor. */
    static List<Path> withInner(Path folder) {
        if (!WINDOWS) return List.of(folder);
        List<Path> outers = new ArrayList<>(glob(folder, "[0-9]*"));
        outers.removeIf(each -> versionOf(each).isEmpty());
        outers.sort(Comparator.comparing((Path each) -> versionOf(each).orElseThrow(), Arrays::compare).reversed());
        outers.add(0, folder);
        List<Path> folders = new ArrayList<>();
        for (Path outer : outers) {
            folders.add(outer);
            List.of("x64", "x86_64", "arm64").forEach(processor -> folders.add(outer.resolve(processor)));
        }
        folders.removeIf(each -> each != folder && !Files.isDirectory(each));
        return folders;
    }

    private static Optional<int[]> versionOf(Path folder) {
        return FileNames.numbersIn(folder.getFileName().toString());
    }

    private static Set<Path> sitePackages() {
        Set<Path> sites = new LinkedHashSet<>();
        for (Path prefix : pythonPrefixes()) {
            List<Path> parents = new ArrayList<>();
            // On Debian, what pip installs under `local` hides the system's packages.
            for (String lib : List.of("local/lib", "lib", "lib64")) {
                parents.addAll(glob(prefix.resolve(lib), "python*"));
            }
            parents.add(prefix.resolve("Lib"));
            for (Path parent : parents) {
                sites.addAll(List.of(parent.resolve("site-packages"), parent.resolve("dist-packages")));
            }
        }
        sites.removeIf(site -> !Files.isDirectory(site));
        return sites;
    }

    /** Of each Python that the user is likely to have installed a wheel in. */
    private static List<Path> pythonPrefixes() {
        List<Path> prefixes = new ArrayList<>();
        variable("VIRTUAL_ENV").ifPresent(prefixes::add);
        variable("CONDA_PREFIX").ifPresent(prefixes::add);
        for (Path folder : pathList("PATH")) {
            if (glob(folder, "python*").stream().anyMatch(Files::isRegularFile)) {
                Path bin = folder.toAbsolutePath().normalize();
                prefixes.addAll(List.of(bin.resolve("..").normalize(), bin)); // Windows keeps Python in its prefix.
            }
        }
        variable("HOME").or(() -> path(System.getProperty("user.home")))
            .ifPresent(home -> prefixes.add(home.resolve(".local")));
        return prefixes;
    }

    static List<Path> under(Path root) {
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

    private static List<Path> pathList(String name) {
        List<Path> folders = new ArrayList<>();
        for (String entry : Optional.ofNullable(System.getenv(name)).orElse("").split(File.pathSeparator)) {
            path(entry).ifPresent(folders::add);
        }
        return folders;
    }
}
