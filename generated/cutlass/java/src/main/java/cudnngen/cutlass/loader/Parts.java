// Written by cudnngen. Do not edit.
package cudnngen.cutlass.loader;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The other files of one copy of the library, and the libraries that it needs. The library opens
 * these by bare name, which finds one that is already open.
 */
final class Parts {
    private final Facts facts;
    private final Path main;
    private final List<Path> homes;

    Parts(Facts facts, Path main) {
        this.facts = facts;
        this.main = main;
        // Links come first: an environment made of links has its neighbours there.
        homes = List.of(main.getParent(), FileNames.resolved(main).getParent());
    }

    private Optional<Path> beside(String stem) {
        return homes.stream().map(home -> home.resolve(facts.file(stem))).filter(Files::isRegularFile).findFirst();
    }

    /** All of them or none, since the rest would come from another copy. */
    List<Path> sublibrariesBeside() {
        List<Path> found = new ArrayList<>();
        facts.sublibraries.forEach(stem -> beside(stem).ifPresent(found::add));
        for (String stem : facts.sublibraries) {
            if (!found.isEmpty() && beside(stem).isEmpty()) throw missing(facts.file(stem), "it is not in that folder");
        }
        return found;
    }

    void refuseMix() {
        Stream.concat(facts.sublibraries.stream(), facts.lateParts.stream()).forEach(stem -> {
            Optional<Path> own = beside(stem);
            long handle = own.isEmpty() ? 0 : Native.openIfLoaded(facts.file(stem));
            if (handle == 0) return;
            Path loaded = Path.of(Native.pathOf(handle));
            Native.close(handle);
            if (!FileNames.resolved(loaded).equals(FileNames.resolved(own.get()))) {
                throw new LibraryException(main + " cannot be used, because this process already holds " + loaded
                    + ", from another copy of " + facts.title);
            }
        });
    }

    long open(Path part) {
        long handle = Native.open(part.toString());
        if (handle == 0) throw missing(part.getFileName().toString(), Native.lastError());
        return handle;
    }

    /** Of any version. The library says so itself if it misses one. */
    void openCompanions() {
        for (String stem : facts.companions) {
            homes.stream()
                .flatMap(home -> Places.glob(home, "*" + stem + "*").stream())
                .filter(file -> FileNames.versionIn(stem, file).filter(found -> found.length > 0).isPresent())
                .forEach(file -> Native.open(file.toString()));
        }
    }

    void openLate(long library) {
        refuseMix();
        // Elsewhere the library has a path of its own to these, which are slow to open.
        if (Places.WINDOWS) facts.needs.forEach(stem -> openNeeded(library, stem));
        facts.lateParts.forEach(stem -> beside(stem).ifPresent(this::open));
    }

    /** Gives the error, since only some calls cannot do without it. */
    Optional<LibraryException> openNeeded(long library, String stem) {
        long function = Native.find(library, facts.needsVersionFunction);
        long number = function == 0 ? 0 : Native.callForSize(function);
        long major = number / facts.needsVersionUnit;
        String name = FileNames.of(stem, major);
        if (number == 0 || Native.openIfLoaded(name) != 0) return Optional.empty();

        List<Path> candidates = new ArrayList<>();
        for (Path home : homes) {
            for (String folder : facts.needsFolders) {
                candidates.addAll(filesIn(home.resolve(folder.replace("{major}", "" + major)), stem, major));
            }
        }
        candidates.add(Path.of(name));
        Stream.concat(Places.beforeSystem().stream(), Places.afterSystem(facts.prefix).stream())
            .flatMap(folder -> Places.withInner(folder).stream())
            .forEach(folder -> candidates.addAll(filesIn(folder, stem, major)));
        List<String> reasons = new ArrayList<>();
        for (Path file : candidates) {
            if (Native.open(file.toString()) != 0) return Optional.empty();
            reasons.add(Native.lastError());
        }
        return Optional.of(missing(name, reasons.get(0)));
    }

    /** A DLL's name may run the minor version on, as nvrtc64_130_0.dll does. */
    private static List<Path> filesIn(Path folder, String stem, long major) {
        List<Path> files = new ArrayList<>(Places.glob(folder.toAbsolutePath(), "*" + stem + "*"));
        files.removeIf(file -> FileNames.versionIn(stem, file)
            .filter(found -> found.length > 0 && (found[0] == major || Places.WINDOWS && found[0] / 10 == major))
            .isEmpty());
        return files;
    }

    private LibraryException missing(String file, String reason) {
        return new LibraryException(main + " needs " + file + ", which cannot be loaded: " + reason);
    }
}
