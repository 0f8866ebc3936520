import org.bytedeco.javacpp.Loader;

/** Prints the headers that a preset and those that it inherits have the Parser read. */
public class InheritedHeaders {
    public static void main(String[] preset) throws Exception {
        Class<?> type = Class.forName(preset[0], false, InheritedHeaders.class.getClassLoader());
        Loader.loadProperties(type, Loader.loadProperties(), true).get("platform.include").forEach(System.out::println);
    }
}
