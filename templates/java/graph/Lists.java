import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** What recipes do with lists, none of which is ever changed. A negative index counts from the end. */
final class Lists {
    private Lists() {}

    static long[] longs(long... items) {
        return items;
    }

    static double[] doubles(double... items) {
        return items;
    }

    static long at(long[] items, long index) {
        return items[position(index, items.length)];
    }

    static double at(double[] items, long index) {
        return items[position(index, items.length)];
    }

    static <T> T at(List<T> items, long index) {
        return items.get(position(index, items.size()));
    }

    static long[] slice(long[] items, long start, long end) {
        int first = clamped(start, items.length);
        return Arrays.copyOfRange(items, first, Math.max(first, clamped(end, items.length)));
    }

    static long[] join(long[] first, long[] second) {
        return LongStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
    }

    static double[] join(double[] first, double[] second) {
        return DoubleStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
    }

    static <T> List<T> join(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return List.copyOf(both);
    }

    static long[] repeat(long[] items, long count) {
        return LongStream.range(0, count).flatMap(turn -> Arrays.stream(items)).toArray();
    }

    static long[] replace(long[] items, long index, long item) {
        long[] copy = items.clone();
        copy[position(index, items.length)] = item;
        return copy;
    }

    static boolean contains(long[] items, long item) {
        return Arrays.stream(items).anyMatch(each -> each == item);
    }

    private static int position(long index, int length) {
        return Math.toIntExact(index < 0 ? index + length : index);
    }

    private static int clamped(long bound, int length) {
        return (int) Math.max(0, Math.min(bound < 0 ? bound + length : bound, length));
    }
}
