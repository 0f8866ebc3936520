import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.Loader;

/** One search for the library. Each step gives a handle, or 0 to let the search go on. */
final class Search {
    private final Library library;
    private final String fileName;
    private final Pattern anyVersion;
    private final List<String> searched = new ArrayList<>();
    private String otherVersion; // Why the first copy of another major version was refused.

    Search(Library library) {
        this.library = library;
        fileName = fileName(library.stem, library.major);
        String stem = Pattern.quote(library.stem);
        anyVersion = Pattern.compile(
            Places.WINDOWS ? stem + "(?:64_(\\d{1,9}))?\\.dll"
                : Places.MAC ? "lib" + stem + "(?:\\.(\\d{1,9})[.\\d]*)?\\.dylib"
                : "lib" + stem + "\\.so(?:\\.(\\d{1,9})[.\\d]*)?");
    }

    static String fileName(String stem, Integer major) {
        if (major == null) return System.mapLibraryName(stem);
        if (Places.WINDOWS) return stem + "64_" + major + ".dll";
        return Places.MAC ? "lib" + stem + "." + major + ".dylib" : "lib" + stem + ".so." + major;
    }

    long run() {
        searched.add("the process");
        long handle = accept(Native.openIfLoaded(fileName));
        if (handle != 0) return handle;

        String variable = library.prefix + "_LIBRARY";
        String chosen = System.getenv(variable);
        boolean isChosen = chosen != null && !chosen.isEmpty();
        handle = isChosen ? inChosenPlace(variable, chosen) : inUsualPlaces();
        if (handle != 0) return handle;

        String places = "looked in:\n  " + String.join("\n  ", searched);
        if (otherVersion != null) throw new LibraryException(otherVersion + "\n" + places);
        throw new LibraryException(library.title + " (" + fileName + ") was not found; " + places
            + "\nhint: set " + variable + " to the library or its folder");
    }

    private long inChosenPlace(String variable, String chosen) {
        searched.add(variable + "=" + chosen);
        Path place = Places.path(chosen).orElse(null);
        if (place == null) return 0;
        if (!Files.isDirectory(place)) return Files.exists(place) ? openFile(place) : 0;
        long handle = inFolder(place);
        return handle != 0 ? handle : inFolders(Places.libraryFolders(place));
    }

    /** A C++ shim is built with its bindings, and travels in their jar. */
    private long inJar() {
        URL resource = Search.class.getResource(fileName);
        try {
            return resource == null ? 0 : openFile(Loader.cacheResource(resource).toPath());
        } catch (IOException error) {
            searched.add(resource + " cannot be unpacked (" + error + ")");
            return 0;
        }
    }

    private long inUsualPlaces() {
        long built = inJar();
        if (built != 0) return built;
        for (Path site : Places.sitePackages()) {
            List<Path> wheels = Places.wheels(site);
            if (wheels.isEmpty()) searched.add(site.resolve("nvidia").toString());
            long handle = inFolders(wheels);
            if (handle != 0) return handle;
        }
        long handle = inFolders(Places.conda());
        if (handle == 0) handle = throughSystem();
        if (handle == 0) handle = inFolders(Places.toolkits(library.prefix));
        if (handle == 0 && otherVersion == null) noteOtherSystemVersion();
        return handle;
    }

    private long throughSystem() {
        long handle = Native.open(fileName);
        searched.add("the system's loader" + (handle == 0 ? " (" + Native.lastError() + ")" : ""));
        return accept(handle);
    }

    /** The system's loader cannot list its files, so the nearest versions are asked for. */
    private void noteOtherSystemVersion() {
        if (library.major == null) return;
        for (int distance : new int[] {1, -1, 2, -2}) {
            int major = library.major + distance;
            long handle = Native.open(fileName(library.stem, major));
            if (handle != 0) {
                refuse(Native.pathOf(handle), String.valueOf(major));
                Native.close(handle);
                return;
            }
        }
    }

    private long inFolders(Collection<Path> folders) {
        for (Path folder : folders) {
            long handle = inFolder(folder);
            if (handle != 0) return handle;
        }
        return 0;
    }

    private long inFolder(Path folder) {
        searched.add(folder.toString());
        List<Path> files = new ArrayList<>(Places.glob(folder, "*" + library.stem + "*"));
        files.removeIf(file -> !anyVersion.matcher(file.getFileName().toString()).matches() || !Files.exists(file));
        // The exact name first, then the newest.
        files.sort((a, b) -> Integer.compare(rank(b), rank(a)));
        for (Path file : files) {
            long handle = openFile(file);
            if (handle != 0) return handle;
        }
        return 0;
    }

    private int rank(Path file) {
        if (file.endsWith(fileName)) return Integer.MAX_VALUE;
        Integer major = majorInName(file);
        return major == null ? 0 : major;
    }

    private long openFile(Path file) {
        if (isNamedForOtherVersion(file)) return 0;
        long handle = Native.open(file.toAbsolutePath().toString());
        if (handle == 0) searched.add(file + " cannot be opened (" + Native.lastError() + ")");
        return accept(handle);
    }

    /** Asking for the version aborts without the sub-libraries, so the order matters. */
    private long accept(long handle) {
        if (handle == 0) return 0;
        boolean accepted = false;
        try {
            Path file = Path.of(Native.pathOf(handle)).toAbsolutePath();
            if (!isNamedForOtherVersion(file)) {
                library.sublibraries.forEach(stem -> openSublibrary(file, stem));
                accepted = reportsOurVersion(handle, file);
            }
        } finally {
            if (!accepted) Native.close(handle);
        }
        return accepted ? handle : 0;
    }

    private void openSublibrary(Path main, String stem) {
        String name = fileName(stem, library.major);
        Path beside = main.resolveSibling(name);
        if (!Files.exists(beside)) beside = realPath(main).resolveSibling(name);
        if (Native.open(Files.exists(beside) ? beside.toString() : name) == 0) {
            throw new LibraryException(main + " needs " + name + ", which cannot be loaded: " + Native.lastError());
        }
    }

    private boolean isNamedForOtherVersion(Path file) {
        Integer major = majorInName(realPath(file));
        if (major == null) major = majorInName(file);
        if (library.major == null || major == null || major.equals(library.major)) return false;
        refuse(file.toString(), major.toString());
        return true;
    }

    private boolean reportsOurVersion(long handle, Path file) {
        if (library.versionFunction == null) return true;
        long function = Native.find(handle, library.versionFunction);
        if (function == 0) {
            searched.add(file + " is not " + library.title + ": it has no " + library.versionFunction);
            return false;
        }
        // The major version counts in thousands up to 8, and in ten thousands from 9.
        long version = Native.callForSize(function);
        long unit = version < 90000 ? 1000 : 10000;
        long major = version / unit;
        if (major != library.major) refuse(file.toString(), major + "." + version % unit / 100 + "." + version % 100);
        return major == library.major;
    }

    private void refuse(String file, String version) {
        if (otherVersion == null) {
            otherVersion = file + " is " + library.title + " " + version + ", but these bindings are for "
                + library.title + " " + library.version;
        }
    }

    private Integer majorInName(Path file) {
        Matcher name = anyVersion.matcher(file.getFileName().toString());
        return name.matches() && name.group(1) != null ? Integer.valueOf(name.group(1)) : null;
    }

    private static Path realPath(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException gone) {
            return file;
        }
    }
}
