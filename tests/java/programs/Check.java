import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;

/** Runs each public static method of a class as a check, and prints how it went. */
class Check {
    static void all(Class<?> checks) throws Exception {
        for (Method method : checks.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers()) && method.getParameterCount() == 0) {
                String outcome = "ok";
                try {
                    method.invoke(null);
                } catch (InvocationTargetException failure) {
                    failure.getCause().printStackTrace();
                    outcome = failure.getCause().toString().replace('\n', ' ');
                }
                System.out.println("check " + method.getName() + ": " + outcome);
            }
        }
    }

    /** Boxing makes this compare types too: a short never equals an int. */
    static void same(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected " + describe(expected) + ", not " + describe(actual));
        }
    }

    static String thrown(Class<? extends Throwable> type, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException exception) {
            same(type, exception.getClass());
            return exception.getMessage();
        }
        throw new AssertionError("nothing was thrown");
    }

    private static String describe(Object value) {
        String text = java.util.Arrays.deepToString(new Object[] {value});
        return value == null ? text : value.getClass().getSimpleName() + text;
    }
}
