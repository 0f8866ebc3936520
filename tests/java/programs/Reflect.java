import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Prints the static members of a global class, then each of the other classes named. */
public class Reflect {
    public static void main(String[] names) throws Exception {
        ClassLoader loader = Reflect.class.getClassLoader();
        Class<?> global = Class.forName(names[0], false, loader);
        for (Field field : global.getFields()) {
            print("constant", field.getName(), field, field.getType().getSimpleName() + "\t"
                + String.valueOf(field.get(null)).replace('\n', ' '));
        }
        for (Method method : global.getMethods()) {
            if (Modifier.isStatic(method.getModifiers())) {
                StringBuilder types = new StringBuilder(method.getReturnType().getSimpleName());
                for (Class<?> type : method.getParameterTypes()) types.append("\t" + type.getSimpleName());
                print("method", method.getName(), method, types.toString());
            }
        }
        for (int index = 1; index < names.length; index++) {
            Class<?> type = Class.forName(names[index], false, loader);
            print("class", type.getSimpleName(), type, type.getSuperclass().getSimpleName());
        }
    }

    static void print(String kind, String name, AnnotatedElement element, String details) {
        System.out.println(kind + "\t" + name + "\t" + details);
        if (element.isAnnotationPresent(Deprecated.class)) System.out.println("deprecated\t" + name);
    }
}
