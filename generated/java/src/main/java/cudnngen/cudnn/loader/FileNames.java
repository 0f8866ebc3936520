// Written by cudnngen. Do not edit.
package cudnngen.cudnn.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** What a shared library's file is called. */
final class FileNames {
    private FileNames() {}

    /** The version may be null. */
    static String of(String stem, Object version) {
        if (version == null) return System.mapLibraryName(stem);
        if (Places.WINDOWS) return stem + "64_" + version.toString().replace('.', '_') + ".dll";
        return Places.MAC ? "lib" + stem + "." + version + ".dylib" : "lib" + stem + ".so." + version;
    }

    /** {9, 1} for libfoo.so.9.1, {} for libfoo.so, and nothing for another library's file. */
    static Optional<int[]> versionIn(String stem, Path file) {
        String name = String.valueOf(file.getFileName());
        if (name.equals(of(stem, null))) return Optional.of(new int[0]);
        String[] around = of(stem, "*").split("\\*", -1);
        int start = around[0].length();
        int end = name.length() - around[1].length();
        if (start > end || !name.startsWith(around[0]) || !name.endsWith(around[1])) return Optional.empty();
        return numbersIn(name.substring(start, end).replace('_', '.'));
    }

    static Optional<int[]> numbersIn(String version) {
        if (!version.matches("\\d{1,9}(\\.\\d{1,9})*")) return Optional.empty();
        return Optional.of(Arrays.stream(version.split("\\.")).mapToInt(Integer::parseInt).toArray());
    }

    /** The file that a path leads to. */
    static Path resolved(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException gone) {
            return file;
        }
    }
}
