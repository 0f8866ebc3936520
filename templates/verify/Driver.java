import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.*;
import org.bytedeco.javacpp.annotation.*;

/** Uses Java bindings as cudnngen.verify.driver_protocol describes. */
public final class Driver {
    static final Map<Class<?>, String> NUMBERS = Map.of(
        void.class, "void", boolean.class, "bool", byte.class, "n8", short.class, "n16",
        int.class, "n32", long.class, "n64", float.class, "f32", double.class, "f64");
    static final Map<Class<?>, String> ELEMENTS = Map.of(
        BoolPointer.class, "bool", BytePointer.class, "n8", ShortPointer.class, "n16",
        IntPointer.class, "n32", LongPointer.class, "n64", FloatPointer.class, "f32",
        DoublePointer.class, "f64", PointerPointer.class, "* ?", Pointer.class, "?");

    static Class<?> global;
    static Object library;
    /** Native memory that must outlive the step. */
    static final List<Pointer> kept = new ArrayList<>();

    public static void main(String[] names) throws Exception {
        global = Class.forName(names[0] + ".global." + names[1]);
        library = Class.forName(names[0] + ".loader.Native").getField("LIBRARY").get(null);
        BufferedReader steps = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = steps.readLine()) != null; kept.clear()) {
            try {
                System.out.println("=\t" + answer(line.split("\t")));
            } catch (Exception | LinkageError thrown) {
                Throwable error = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
                System.out.println("!\t" + error.toString().replace('\n', ' '));
            }
        }
    }

    static String answer(String[] words) throws Exception {
        switch (words[0]) {
            case "load":
                return "?\t" + library.getClass().getMethod("load").invoke(library);
            case "exported":
                Method isAvailable = library.getClass().getMethod("isAvailable", String.class);
                return "?\t" + ((Boolean) isAvailable.invoke(library, words[1]) ? 1 : 0);
            case "type":
                return shape(Class.forName(words[1])) + "\t";
            case "layout":
                return "?\t" + sizeOf(Class.forName(words[1])) + " ?";
            case "field":
                return field(Class.forName(words[1]), words[2]);
            case "value":
                Field constant = global.getField(words[1]);
                return shape(constant.getType()) + "\t" + shown(constant.get(null), words[2], false);
            case "get":
            case "set":
                return access(Class.forName(words[1]), words[2], Arrays.copyOfRange(words, 3, words.length));
            case "initial":
                return initial(global.getMethod(words[1]), Arrays.copyOfRange(words, 2, words.length));
            case "variable":
                Method address = global.getMethod(words[1]);
                byte[] data = new byte[Integer.parseInt(words[2])];
                new BytePointer((Pointer) address.invoke(null)).get(data);
                return shape(address.getReturnType()) + "\t" + hex(data);
            default:
                return call(words[1], words[2], Arrays.copyOfRange(words, 3, words.length));
        }
    }

    static String shape(Class<?> type, Annotation... marks) {
        if (type.isPrimitive()) return NUMBERS.get(type);
        if (has(marks, ByVal.class) || has(marks, ByRef.class)) return "@" + type.getName();
        if (FunctionPointer.class.isAssignableFrom(type)) {
            for (Method each : type.getDeclaredMethods()) {
                if (each.getName().equals("call")) return "* " + signature(each);
            }
        }
        if (!Pointer.class.isAssignableFrom(type)) return "?";
        return (has(marks, ByPtrPtr.class) ? "* [] * [] " : "* [] ") + element(type);
    }

    static String element(Class<?> type) {
        if (type == CLongPointer.class || type == SizeTPointer.class) return "n" + 8 * sizeOf(type);
        return ELEMENTS.getOrDefault(type, "@" + type.getName());
    }

    static String signature(Method method) {
        StringBuilder text = new StringBuilder("fn" + method.getParameterCount());
        text.append(' ').append(shape(method.getReturnType(), method.getAnnotations()));
        for (Parameter each : method.getParameters()) {
            text.append(' ').append(shape(each.getType(), each.getAnnotations()));
        }
        return text.toString();
    }

    static boolean has(Annotation[] marks, Class<?> mark) {
        return Arrays.stream(marks).anyMatch(mark::isInstance);
    }

    static int sizeOf(Class<?> type) {
        Loader.load(type);
        return Loader.sizeof(type.asSubclass(Pointer.class));
    }

    /** Finds the field's offset by watching which bytes its accessors use. */
    static String field(Class<?> type, String name) throws Exception {
        int size = sizeOf(type);
        BytePointer memory = allocated(new byte[size + 1]);
        Pointer record = pointer(type, memory.address());
        Method getter = type.getDeclaredMethod(name);
        Class<?> held = getter.getReturnType();
        boolean isArray = getter.isAnnotationPresent(MemberGetter.class);
        if (isArray || getter.isAnnotationPresent(ByRef.class)) {
            long offset = ((Pointer) getter.invoke(record)).address() - memory.address();
            return "[] " + element(held) + "\t" + offset;
        }
        for (int offset = 0; offset < size; offset++) {
            memory.put(offset, (byte) 1);
            Object value = getter.invoke(record);
            memory.put(offset, (byte) 0);
            if (shown(value, "plain", false).matches("x0*")) continue;
            type.getDeclaredMethod(name, held).invoke(record, value);
            if (memory.get(offset) != 1) throw new IllegalStateException("its setter writes elsewhere");
            return shape(held) + "\t" + offset;
        }
        throw new IllegalStateException("its getter reads no byte of the record");
    }

    /** `words` are the record's bytes and, to write the field, a value. */
    static String access(Class<?> type, String name, String[] words) throws Exception {
        Loader.load(type);
        Object record = argument(words[0], type);
        Method getter = type.getDeclaredMethod(name);
        Class<?> held = getter.getReturnType();
        if (words.length == 1) return shape(held) + "\t" + shown(getter.invoke(record), "plain", false);
        type.getDeclaredMethod(name, held).invoke(record, argument(words[1], held));
        return "?\t" + shown(record, "plain", true);
    }

    static String initial(Method method, String[] offsets) throws Exception {
        Pointer record = (Pointer) method.invoke(null);
        StringBuilder text = new StringBuilder(shown(record, "plain", true));
        for (String offset : offsets) {
            long string = new BytePointer(record).getLong(Long.parseLong(offset));
            text.append(' ').append(shown(pointer(BytePointer.class, string), "text", false));
        }
        return "@" + method.getReturnType().getName() + "\t" + text;
    }

    /** Calls each overload. The one that passes the most addresses unchanged goes last. */
    static String call(String name, String form, String[] words) throws Exception {
        Method[] overloads = Arrays.stream(global.getMethods())
            .filter(each -> each.getName().equals(name) && Modifier.isStatic(each.getModifiers()))
            .filter(each -> each.getParameterCount() == words.length && !readsResult(each))
            .sorted(Comparator.comparingLong(each -> -Arrays.stream(each.getParameters()).filter(Driver::isCopied).count()))
            .toArray(Method[]::new);
        if (overloads.length == 0) throw new NoSuchMethodException(name + " with " + words.length + " parameters");
        String[] types = new String[words.length];
        Arrays.fill(types, "?"); // Unknown until an overload passes it unchanged.
        String result = null;
        String returns = null;
        for (Method method : overloads) {
            Object[] arguments = new Object[words.length];
            for (int i = 0; i < words.length; i++) {
                Parameter parameter = method.getParameters()[i];
                if (isCopied(parameter)) continue;
                arguments[i] = argument(words[i], parameter.getType());
                types[i] = shape(parameter.getType(), parameter.getAnnotations());
            }
            returns = shape(method.getReturnType(), method.getAnnotations());
            result = shown(method.invoke(null, arguments), form, method.isAnnotationPresent(ByVal.class));
        }
        return "fn" + words.length + " " + returns + " " + String.join(" ", types) + "\t" + result;
    }

    /** Such an overload would read memory at the made-up address that C returns. */
    static boolean readsResult(Method method) {
        return method.getReturnType().isArray() || java.nio.Buffer.class.isAssignableFrom(method.getReturnType());
    }

    /** Whether JNI chooses the address, as it does for a string, array, buffer or output. */
    static boolean isCopied(Parameter parameter) {
        Class<?> type = parameter.getType();
        return parameter.isAnnotationPresent(ByPtrPtr.class) || !(type.isPrimitive() || Pointer.class.isAssignableFrom(type));
    }

    static Object argument(String word, Class<?> type) throws Exception {
        String digits = word.substring(1).split("@")[0];
        byte[] data = new byte[Math.max(digits.length() / 2, Long.BYTES)];
        for (int i = 0; i < digits.length() / 2; i++) {
            data[i] = (byte) Integer.parseInt(digits.substring(2 * i, 2 * i + 2), 16);
        }
        ByteBuffer bytes = ByteBuffer.wrap(data).order(ByteOrder.nativeOrder());
        if (type == boolean.class) return bytes.get() != 0;
        if (type == byte.class) return bytes.get();
        if (type == short.class) return bytes.getShort();
        if (type == int.class) return bytes.getInt();
        if (type == long.class) return bytes.getLong();
        if (type == float.class) return bytes.getFloat();
        if (type == double.class) return bytes.getDouble();
        // A callback's object points to the place that holds the function's address.
        boolean isHeld = word.startsWith("r") || FunctionPointer.class.isAssignableFrom(type);
        return pointer(type, isHeld ? allocated(data).address() : bytes.getLong());
    }

    static BytePointer allocated(byte[] data) {
        BytePointer memory = new BytePointer(data);
        kept.add(memory);
        return memory;
    }

    static Pointer pointer(Class<?> type, long at) throws Exception {
        Pointer plain = new Pointer() { { address = at; } };
        return (Pointer) type.getConstructor(Pointer.class).newInstance(plain);
    }

    static String shown(Object value, String form, boolean isRecord) {
        if (value instanceof String) return hex(((String) value).getBytes(StandardCharsets.UTF_8));
        if (value instanceof byte[]) return hex((byte[]) value);
        if (value != null && form.equals("text")) return hex(new BytePointer((Pointer) value).getStringBytes());
        if (isRecord) {
            byte[] data = new byte[sizeOf(value.getClass())];
            new BytePointer((Pointer) value).get(data);
            return hex(data);
        }
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        if (value instanceof Boolean) bytes.put((byte) ((Boolean) value ? 1 : 0));
        else if (value instanceof Byte) bytes.put((Byte) value);
        else if (value instanceof Short) bytes.putShort((Short) value);
        else if (value instanceof Integer) bytes.putInt((Integer) value);
        else if (value instanceof Long) bytes.putLong((Long) value);
        else if (value instanceof Float) bytes.putFloat((Float) value);
        else if (value instanceof Double) bytes.putDouble((Double) value);
        else if (value instanceof FunctionPointer) bytes.putLong(new SizeTPointer((Pointer) value).get());
        else bytes.putLong(value == null ? 0 : ((Pointer) value).address());
        return hex(Arrays.copyOf(bytes.array(), bytes.position()));
    }

    static String hex(byte[] data) {
        StringBuilder text = new StringBuilder("x");
        for (byte each : data) text.append(String.format("%02x", each));
        return text.toString();
    }
}
