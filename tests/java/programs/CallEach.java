import cudnngen.cudnn.checked.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import org.bytedeco.javacpp.Pointer;

/** Makes the calls in a file. A line has a function's name, then its arguments as numbers. */
public class CallEach {
    public static void main(String[] arguments) throws Exception {
        Map<String, Method> functions = new HashMap<>();
        for (Method each : Cudnn.class.getMethods()) {
            functions.put(each.getName(), each);
        }
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] words = line.split(" ");
            Method function = Objects.requireNonNull(functions.get(words[0]), line);
            Object[] values = new Object[words.length - 1];
            for (int index = 0; index < values.length; index++) {
                values[index] = parse(function.getGenericParameterTypes()[index], words[index + 1]);
            }
            function.invoke(null, values);
        }
    }

    static Object parse(Type wanted, String word) throws Exception {
        if (wanted instanceof ParameterizedType) {
            List<Object> items = new ArrayList<>();
            for (String each : word.split(",")) {
                items.add(parse(((ParameterizedType) wanted).getActualTypeArguments()[0], each));
            }
            return items;
        }
        Class<?> type = (Class<?>) wanted;
        if (type == Callback.class) return null;
        if (type == int.class) return Integer.valueOf(word);
        if (type == long.class) return Long.valueOf(word);
        if (type == float.class) return Float.valueOf(word);
        if (type == double.class || type == Number.class) return Double.valueOf(word);
        if (type == int[].class) return Arrays.stream(word.split(",")).mapToInt(Integer::parseInt).toArray();
        if (type == DeviceMemory.class) return DeviceMemory.of(Long.parseLong(word));
        if (Pointer.class.isAssignableFrom(type)) {
            Pointer pointer = new Pointer() {{ address = Long.parseLong(word); }};
            return type.getConstructor(Pointer.class).newInstance(pointer);
        }
        for (Method each : type.getMethods()) {
            if (each.getName().equals("of") || each.getName().equals("fromRaw")) {
                Class<?> raw = each.getParameterTypes()[0];
                boolean isStruct = word.equals("None");
                return each.invoke(null, isStruct ? ((Pointer) raw.getConstructor().newInstance()).zero() : parse(raw, word));
            }
        }
        throw new IllegalArgumentException("cannot make a " + type);
    }
}
