import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.SizeTPointer;

/** The attributes of one kind of descriptor, which C passes as a void *, a tag and a count. */
final class Attributes<R extends Pointer> {
    interface Setter<R> {
        int set(R descriptor, int name, int tag, long count, Pointer values);
    }

    interface Getter<R> {
        int get(R descriptor, int name, int tag, long capacity, LongPointer count, Pointer values);
    }

    private final String setterName;
    private final Setter<R> setter;
    private final String getterName;
    private final Getter<R> getter;
    // Some attributes ignore the tag, so each block has room for values of this many bytes.
    private final int widest;
    private final Map<Enumerator, List<Enumerator>> kindsByName = new HashMap<>();
    private final Map<Enumerator, Enumerator> requiredByKind = new HashMap<>();
    private final Map<Enumerator, Integer> roomByName = new HashMap<>();

    Attributes(String setterName, Setter<R> setter, String getterName, Getter<R> getter, int widest) {
        this.setterName = setterName;
        this.setter = setter;
        this.getterName = getterName;
        this.getter = getter;
        this.widest = widest;
    }

    /** Says that the values of these attributes are descriptors of certain kinds. */
    void holding(List<Enumerator> kinds, List<Enumerator> names) {
        names.forEach(name -> kindsByName.put(name, kinds));
    }

    void requiring(Enumerator kind, Enumerator name) {
        requiredByKind.put(kind, name);
    }

    /** Says that the library counts an attribute as 0, but fills it when it is given room. */
    void uncounted(Enumerator name, int room) {
        roomByName.put(name, room);
    }

    /** A kind without a name is from a newer library, and we know no rules for it. */
    void noteKind(NativeObject<R> descriptor, Enumerator kind) {
        if (kind.name().isPresent()) {
            descriptor.resource.kind = kind;
            descriptor.resource.required = requiredByKind.get(kind);
            descriptor.resource.unfinished = true;
        }
    }

    /** One attribute of one descriptor, as one type. */
    Attribute of(NativeObject<R> descriptor, Enumerator name, int tag) {
        return new Attribute(descriptor, Failures.required(Values.given(name, "name")), tag);
    }

    static void requireOne(int count, Enumerator name) {
        if (count != 1) {
            throw new IllegalArgumentException(name + " has " + count + " values, not one");
        }
    }

    final class Attribute {
        private final NativeObject<R> descriptor;
        private final Enumerator name;
        private final int tag;

        private Attribute(NativeObject<R> descriptor, Enumerator name, int tag) {
            this.descriptor = descriptor;
            this.name = name;
            this.tag = tag;
        }

        void write(int count, ObjIntConsumer<Pointer> put) {
            try (Call call = new Call(setterName)) {
                Pointer block = call.room(count, widest);
                for (int index = 0; index < count; index++) {
                    put.accept(block, index);
                }
                set(call, count, block);
            }
        }

        void writeEnumerators(Enumerator[] values) {
            write(values.length, (block, index) ->
                    new IntPointer(block).put(index, Failures.required(Values.given(values[index], name.toString())).value()));
        }

        void writeText(String value) {
            try (Call call = new Call(setterName)) {
                BytePointer text = call.text(value, name.toString());
                Pointer block = call.room(text.limit(), widest);
                Pointer.memcpy(block, text, text.limit());
                set(call, text.limit(), block);
            }
        }

        void writePointers(DeviceMemory[] values) {
            try (Call call = new Call(setterName)) {
                SizeTPointer addresses = new SizeTPointer(call.room(values.length, widest));
                DeviceMemory[] kept = values.clone();
                boolean isNull = true;
                for (int index = 0; index < kept.length; index++) {
                    addresses.put(index, call.optionalMemory(kept[index], name.toString(), null).address());
                    isNull &= addresses.get(index) == 0;
                }
                call.use(descriptor, "this");
                descriptor.resource.keep(name, kept);
                set(call, kept.length, addresses);
                if (!isNull) { // Null never replaces kept memory.
                    descriptor.resource.releaseOthers(name, kept);
                }
            }
        }

        void writeObjects(NativeObject<?>[] values) {
            try (Call call = new Call(setterName)) {
                Pointer addresses = call.useAll(Arrays.asList(values), values.length, name.toString());
                call.use(descriptor, "this");
                for (NativeObject<?> each : values) {
                    admit(each.resource.kind);
                }
                // Setting an attribute again may add to it, so nothing is let go.
                for (NativeObject<?> each : values) {
                    descriptor.resource.keep(name, each);
                }
                set(call, values.length, addresses);
            }
        }

        <T> T read(BiFunction<Pointer, Integer, T> convert) {
            try (Call call = new Call(getterName)) {
                int capacity = capacity(call);
                Pointer block = call.room(capacity + 1L, widest); // So that text ends in a NUL.
                return convert.apply(block, fill(call, capacity, block));
            }
        }

        <T> List<T> readEnumerators(IntFunction<T> of) {
            return read((block, count) ->
                    Values.list(count, index -> of.apply(new IntPointer(block).get(index))));
        }

        <T> List<T> readObjects(Function<Resource, T> wrap) {
            return read((block, count) ->
                    Values.list(count, index -> Call.borrowed(new SizeTPointer(block).get(index), descriptor, wrap)));
        }

        /** The library fills descriptors that the caller creates, or hands out its own in their place. */
        <T> List<T> readFilled(
                int limit, Supplier<NativeObject<R>> create, LongConsumer destroy, Function<Resource, T> wrap) {
            List<Resource> made = new ArrayList<>();
            try (Call call = new Call(getterName)) {
                int capacity = Math.min(Values.count(limit, "limit"), capacity(call));
                SizeTPointer slots = new SizeTPointer(call.room(capacity, widest));
                for (int index = 0; index < capacity; index++) {
                    NativeObject<R> blank = create.get();
                    Resource each = new Resource(blank.intoRaw().address(), destroy, descriptor.resource);
                    made.add(each);
                    each.kind = blank.resource.kind;
                    admit(each.kind);
                    slots.put(index, each.address);
                }
                List<T> found = new ArrayList<>();
                for (int index = 0, count = fill(call, capacity, slots); index < count; index++) {
                    Resource each = made.get(index);
                    if (slots.get(index) == each.address) {
                        each.retain();
                        found.add(wrap.apply(each));
                    } else if (slots.get(index) != 0) {
                        found.add(Call.borrowed(slots.get(index), descriptor, wrap));
                    }
                }
                return List.copyOf(found);
            } finally {
                made.forEach(Resource::release);
            }
        }

        /** The library takes any descriptor for one of the kind that it expects. */
        private void admit(Enumerator kind) {
            List<Enumerator> kinds = kindsByName.get(name);
            if (kind != null && kinds != null && !kinds.contains(kind)) {
                String expected = kinds.get(0) + (kinds.size() > 1 ? " or the like" : "");
                throw new IllegalArgumentException(name + " holds a " + expected + ", not a " + kind);
            }
        }

        private void set(Call call, long count, Pointer values) {
            call.check(setter.set(call.use(descriptor, "this"), name.value(), tag, count, values), name);
        }

        /** Some attributes that hold one value refuse to be counted. Reading them reports any real fault. */
        private int capacity(Call call) {
            LongPointer count = new LongPointer(call.room(1));
            int status = get(call, 0, count, null);
            if (status != 0) {
                Failures.of(status, getterName, name); // Takes the reason, which a later failure must not inherit.
                return 1;
            }
            return count.get() == 0 ? roomByName.getOrDefault(name, 0) : Values.filled(count.get(), Integer.MAX_VALUE);
        }

        private int fill(Call call, int capacity, Pointer values) {
            LongPointer count = new LongPointer(call.room(1));
            if (capacity > 0) {
                call.check(get(call, capacity, count, values), name);
            }
            return Values.filled(count.get(), capacity);
        }

        private int get(Call call, int capacity, LongPointer count, Pointer values) {
            return getter.get(call.use(descriptor, "this"), name.value(), tag, capacity, count, values);
        }
    }
}
