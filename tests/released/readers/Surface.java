import com.sun.source.util.JavacTask;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.ToolProvider;

/**
 * Prints the public names of generated Java, one fact a line: CLASSPATH FOLDER PACKAGE...
 *
 * <p>Only declarations are read, so a checked layer needs no raw layer beside it.
 */
public class Surface {
    static JavacTask task;

    public static void main(String[] arguments) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var sources = Files.walk(Path.of(arguments[1])).filter(each -> each.toString().endsWith(".java"));
        var units = files.getJavaFileObjects(sources.toArray(Path[]::new));
        var options = List.of("-proc:none", "-cp", arguments[0]);
        task = (JavacTask) compiler.getTask(null, files, missing -> {}, options, null, units);
        for (String name : List.of(arguments).subList(2, arguments.length)) {
            PackageElement found = task.getElements().getPackageElement(name);
            if (found != null) {
                ElementFilter.typesIn(found.getEnclosedElements()).forEach(Surface::describe);
            }
        }
    }

    static void describe(TypeElement type) {
        if (!isVisible(type)) {
            return;
        }
        print(type.toString(), "is " + type.getKind());
        if (!type.getModifiers().contains(Modifier.FINAL)) {
            print(type.toString(), "can be extended");
        }
        describeBases(type, type.asType());
        for (Element member : task.getElements().getAllMembers(type)) {
            String owner = member.getEnclosingElement().toString();
            if (!isVisible(member) || owner.matches("(java|org\\.bytedeco)\\..*")) {
                continue;
            }
            String item = type + "." + member.getSimpleName();
            String scope = member.getModifiers().contains(Modifier.STATIC) ? "static " : "";
            if (member instanceof TypeElement) {
                describe((TypeElement) member);
            } else if (member instanceof VariableElement) {
                Object value = ((VariableElement) member).getConstantValue();
                print(item, scope + shortened(member.asType()) + (value == null ? "" : " = " + value));
            } else {
                var method = (ExecutableElement) member;
                String rest = (method.isVarArgs() ? " varargs" : "") + shortened(method.getThrownTypes());
                print(item, scope + shortened(method.asType()) + rest);
            }
        }
    }

    static void describeBases(TypeElement type, TypeMirror child) {
        for (TypeMirror base : task.getTypes().directSupertypes(child)) {
            if (isVisible(task.getTypes().asElement(base))) {
                print(type.toString(), "is a " + shortened(base));
            }
            describeBases(type, base);
        }
    }

    static boolean isVisible(Element element) {
        var modifiers = element.getModifiers();
        return modifiers.contains(Modifier.PUBLIC) || modifiers.contains(Modifier.PROTECTED);
    }

    /** A class that is absent has the name that the source gives it, with or without a package. */
    static String shortened(Object type) {
        return type.toString().replaceAll("(\\w+\\.)+(?=\\w)", "");
    }

    static void print(String item, String fact) {
        System.out.println(item + "\t" + fact.replace("\n", "\\n"));
    }
}
