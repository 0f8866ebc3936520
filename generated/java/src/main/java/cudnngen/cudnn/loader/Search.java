// Written by cudnngen. Do not edit.
package cudnngen.cudnn.loader;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;

/** One search for the library. Each step gives a handle, or 0 to let the search go on. */
final class Search {
    private static final int LAST_GUESS = 99; // The system's loader cannot list its files, so versions are tried.

    private final Facts facts;
    private final String fileName;
    private final String variable;
    private final List<String> names = new ArrayList<>();
    private final Set<String> searched = new LinkedHashSet<>();
    private String refusal; // Why the first file that was found would not do.

    Search(Facts facts) {
        this.facts = facts;
        fileName = facts.file(facts.stem);
        variable = facts.prefix + "_LIBRARY";
        names.add(fileName);
        if (facts.fileVersion() == null) {
            for (int major = LAST_GUESS; major >= 0; major--) names.add(FileNames.of(facts.stem, major));
        }
    }

    static Path pathOf(long handle) {
        return Path.of(Native.pathOf(handle)).toAbsolutePath();
    }

    long run() {
        searched.add("the process");
        long handle = first(names, name -> openedByName(Native.openIfLoaded(name)));
        if (handle != 0) return handle;

        String chosen = System.getenv(variable);
        handle = chosen == null || chosen.isEmpty() ? inUsualPlaces() : inChosenPlace(chosen);
        if (handle != 0) return handle;

        if (refusal != null) throw new LibraryException(refusal);
        throw new LibraryException(facts.title + " (" + fileName + ") was not found. Looked in:\n  "
            + String.join("\n  ", searched) + "\nSet " + variable + " to the file or its folder.");
    }

    private long inChosenPlace(String chosen) {
        searched.add(variable + "=" + chosen);
        Path place = Places.path(chosen).orElse(null);
        if (place == null) return 0;
        if (Files.isRegularFile(place)) return admit(place.toAbsolutePath(), 0);
        long handle = inFolders(List.of(place));
        return handle != 0 ? handle : inFolders(Places.under(place));
    }

    private long inUsualPlaces() {
        long handle = inJar();
        if (handle == 0) handle = inFolders(Places.beforeSystem());
        if (handle == 0) handle = first(names, this::throughSystem);
        if (handle == 0) handle = inFolders(Places.afterSystem(facts.prefix));
        if (handle == 0 && facts.major != null) lookForOtherVersions();
        return handle;
    }

    /** A C++ shim is built with its bindings, and travels in their jar. */
    private long inJar() {
        URL resource = Search.class.getResource(fileName);
        try {
            return resource == null ? 0 : admit(Loader.cacheResource(resource).toPath().toAbsolutePath(), 0);
        } catch (IOException error) {
            searched.add(resource + " cannot be unpacked (" + error + ")");
            return 0;
        }
    }

    private long throughSystem(String name) {
        long handle = Native.open(name);
        if (handle == 0 && name.equals(fileName)) searched.add("the system's loader (" + Native.lastError() + ")");
        return openedByName(handle);
    }

    private long openedByName(long handle) {
        return handle == 0 ? 0 : admit(pathOf(handle), handle);
    }

    /** So that the error can say what is installed instead. */
    private void lookForOtherVersions() {
        for (int major = Math.min(facts.major + 2, LAST_GUESS); major > 0 && refusal == null; major--) {
            long handle = Native.open(FileNames.of(facts.stem, major));
            if (handle != 0) {
                hasOurName(pathOf(handle));
                Native.close(handle);
            }
        }
    }

    private long inFolders(List<Path> folders) {
        return first(folders, folder -> first(Places.withInner(folder), this::inFolder));
    }

    /** The expected name first, then other versions, newest first. */
    private long inFolder(Path folder) {
        if (!searched.add(folder.toString())) return 0;
        List<Path> files = new ArrayList<>(Places.glob(folder.toAbsolutePath(), "*" + facts.stem + "*"));
        files.removeIf(file -> versionIn(file).isEmpty() || !Files.isRegularFile(file));
        files.sort(Comparator.comparing((Path file) -> file.endsWith(fileName))
            .thenComparing(file -> versionIn(file).orElseThrow(), Arrays::compare)
            .reversed());
        return first(files, file -> admit(file, 0));
    }

    /** Checks one copy, which may be open already. If it will not do, none of it stays open. */
    private long admit(Path file, long main) {
        Deque<Long> opened = new ArrayDeque<>(main == 0 ? List.of() : List.of(main));
        try {
            if (!hasOurName(file)) return 0; // Another version has other parts.
            Parts parts = new Parts(facts, file);
            List<Path> beside = parts.sublibrariesBeside();
            parts.refuseMix();
            beside.forEach(part -> opened.push(parts.open(part)));
            if (main == 0) {
                main = open(file);
                if (main == 0) return 0;
                opened.push(main);
            }
            if (beside.isEmpty()) { // Even the version function aborts without them.
                facts.sublibraries.forEach(stem -> opened.push(parts.open(Path.of(facts.file(stem)))));
            }
            if (!reportsOurVersion(file, main)) return 0;
            parts.openCompanions();
            opened.clear();
            return main;
        } finally {
            opened.forEach(Native::close);
        }
    }

    /** What it links to is beside either a link or the file that it leads to. */
    private long open(Path file) {
        long handle = first(List.of(file, FileNames.resolved(file)), each -> Native.open(each.toString()));
        if (handle == 0 && refusal == null) refusal = file + " cannot be loaded: " + Native.lastError();
        return handle;
    }

    private boolean hasOurName(Path file) {
        // A driver's libcuda.so.1 leads to libcuda.so.580.65.06.
        if (facts.fileVersion() == null || facts.servesOlder) return true;
        int ours = FileNames.numbersIn(facts.fileVersion()).orElseThrow()[0];
        int[] found = Stream.of(FileNames.resolved(file), file)
            .flatMap(each -> versionIn(each).stream())
            .filter(version -> version.length > 0)
            .findFirst()
            .orElse(new int[] {ours});
        return found[0] == ours || refuseVersion(file, Arrays.stream(found).boxed());
    }

    private boolean reportsOurVersion(Path file, long handle) {
        long[] found = facts.versionOf(handle);
        if (found.length == 0) return true;
        if (found[0] != facts.major && !facts.servesOlder) return refuseVersion(file, Arrays.stream(found).boxed());
        if (Arrays.compare(found, facts.oldest) >= 0) return true;
        if (refusal == null) {
            refusal = file + " is " + facts.title + " " + Gap.spelled(found) + ", but these bindings need "
                + Gap.spelled(facts.oldest) + " or later. Set " + variable + " to a newer release.";
        }
        return false;
    }

    private boolean refuseVersion(Path file, Stream<? extends Number> found) {
        if (refusal == null) {
            refusal = file + " is " + facts.title + " " + found.map(String::valueOf).collect(Collectors.joining("."))
                + ", but these bindings are for " + facts.title + " "
                + (facts.version.isEmpty() ? facts.fileVersion() : facts.version)
                + ". Set " + variable + " to the same major version, or generate them again.";
        }
        return false;
    }

    private Optional<int[]> versionIn(Path file) {
        return FileNames.versionIn(facts.stem, file);
    }

    private static <T> long first(List<T> candidates, ToLongFunction<T> attempt) {
        for (T candidate : candidates) {
            long handle = attempt.applyAsLong(candidate);
            if (handle != 0) return handle;
        }
        return 0;
    }
}
