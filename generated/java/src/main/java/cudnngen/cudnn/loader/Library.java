// Written by cudnngen. Do not edit.
package cudnngen.cudnn.loader;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.javacpp.Loader;

/** The shared library behind the bindings, which is opened when it is first needed. */
public final class Library {
    private final Facts facts;
    private final List<Runnable> uses; // Each loads a library whose types these bindings use.
    private final Map<String, String> symbols; // Where a symbol differs from its function's name.

    private long handle;
    // Why the loaded release cannot take a name, or a value. Setting the path publishes it.
    private final Map<String, String> lacking = new HashMap<>();
    private volatile Path path;
    private volatile boolean hasLateParts;
    private final Set<String> required = ConcurrentHashMap.newKeySet();

    Library(Facts facts, List<Runnable> uses, Map<String, String> symbols) {
        this.facts = facts;
        this.uses = uses;
        this.symbols = symbols;
    }

    /**
     * Opens the library unless it is open. A failed search is made again at the next call.
     *
     * @return its file
     */
    public Path load() {
        if (path == null) {
            Loader.load(Native.class); // It initializes classes, so it stays outside the lock.
            loadUsedLibraries();
            synchronized (this) {
                if (path == null) {
                    handle = new Search(facts).run();
                    noteWhatItLacks();
                    path = Search.pathOf(handle);
                }
            }
        }
        return path;
    }

    private void noteWhatItLacks() {
        long[] version = facts.versionOf(handle);
        for (Gap gap : facts.gaps) {
            if (gap.holds(version)) {
                lacking.put(gap.name, gap.reason(facts.title, version));
                lacking.put(gap.value, gap.reason(facts.title, version));
            }
        }
    }

    /** Loads these first, since this library may link to one that is inside a wheel. */
    private void loadUsedLibraries() {
        for (Runnable load : uses) {
            try {
                load.run();
            } catch (RuntimeException unusable) {
                // This library may not need it. If it does, opening it says what is missing.
            }
        }
    }

    /**
     * Says which file is in use.
     *
     * @return the library's file, once it is open
     */
    public Optional<Path> loadedPath() {
        return Optional.ofNullable(path);
    }

    /**
     * Says whether the library has a function, or an enumerator of the bindings.
     *
     * @param name its name in C
     * @return false if the library lacks it, or cannot be loaded
     */
    public boolean isAvailable(String name) {
        try {
            load();
        } catch (LibraryException unusable) {
            return false;
        }
        if (lacking.containsKey(name)) return false;
        return Native.find(handle, symbols.getOrDefault(name, name)) != 0 || Facts.holds(facts.enumerators, name);
    }

    /**
     * For the checked layer: refuses a value that the loaded release lacks.
     *
     * @param enumName the name in C of its enum
     * @param value its number
     */
    public void requireValue(String enumName, long value) {
        load();
        String reason = lacking.isEmpty() ? null : lacking.get(Gap.key(enumName, value));
        if (reason != null) throw new LibraryException(reason);
    }

    /**
     * For the checked layer: opens a library that this one would abort the process without.
     *
     * @param stem its name, as the profile has it
     */
    public void require(String stem) {
        if (required.contains(stem)) return;
        Optional<LibraryException> error = new Parts(facts, load()).openNeeded(handle, stem);
        if (error.isPresent()) throw error.get();
        required.add(stem);
    }

    long address(String symbol) {
        load();
        if (lacking.containsKey(symbol)) {
            throw new LibraryException(path + " has no function " + symbol + ": " + lacking.get(symbol));
        }
        long address = Native.find(handle, symbol);
        if (address == 0) {
            String origin = facts.version.isEmpty() ? "" : "; these bindings are for " + facts.title + " " + facts.version;
            throw new LibraryException(path + " has no function " + symbol + origin);
        }
        if (!hasLateParts && !facts.earlySymbols.contains(symbol)) {
            new Parts(facts, path).openLate(handle);
            hasLateParts = true;
        }
        // LD_PRELOAD does not affect a lookup by handle, so a tracer is asked by name.
        long tracer = Native.openIfLoaded(FileNames.of(facts.stem + "_trace", null));
        long traced = tracer == 0 ? 0 : Native.find(tracer, symbol);
        return traced == 0 ? address : traced;
    }
}
