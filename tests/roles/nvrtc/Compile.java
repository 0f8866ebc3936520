import static cudnngen.nvrtc.checked.Nvrtc.*;

import cudnngen.nvrtc.checked.CompilationException;
import cudnngen.nvrtc.checked.Program;
import java.util.Arrays;
import java.util.List;

public class Compile {
    static final String SOURCE = "#include \"gain.h\"\ntemplate <class T> __global__ void f(T *x) { *x *= GAIN; }";

    public static void main(String[] arguments) {
        try (Program program = new Program(SOURCE, "f.cu", List.of("#define GAIN FACTOR"), List.of("gain.h"))) {
            addNameExpression(program, "f<int>");
            compileProgram(program, List.of("-arch=sm_90", "-DFACTOR=12345"));
            System.out.println(getLoweredName(program, "f<int>"));
            System.out.println(getPtx(program).contains("12345"));
            System.out.println(new String(getCubin(program), 1, 3));
        }
        System.out.println(Arrays.stream(getSupportedArchs()).anyMatch(each -> each == 90));

        try (Program program = new Program("__global__ void f() { absent; } // größe", "bad.cu", List.of(), List.of())) {
            try {
                compileProgram(program, List.of());
            } catch (CompilationException error) {
                System.out.println(getProgramLog(program).contains("\"absent\" is undefined"));
            }
        }
    }
}
