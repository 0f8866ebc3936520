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

    /** The site-packages of each Python that the user is likely to have installed a wheel in. */
    private static Set<Path> sitePackages() {
        List<Path> roots = new ArrayList<>();
        variable("VIRTUAL_ENV").ifPresent(roots::add);
        variable("CONDA_PREFIX").ifPresent(roots::add);
        for (Path bin : pathList("PATH")) {
            if (holdsPython(bin)) {
                roots.add(bin.toAbsolutePath().resolve("..").normalize());
                if (WINDOWS) roots.add(bin);
            }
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

    private static boolean holdsPython(Path folder) {
        return List.of("python3", "python", "python.exe").stream().map(folder::resolve).anyMatch(Files::exists);
    }
}
