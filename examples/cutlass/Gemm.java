import static cudnngen.cutlass.global.cutlass.*;

import cudnngen.cutlass.*;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;

/**
 * A CUTLASS functor on the host, then a functor and a GEMM on the GPU.
 *
 * <pre>
 * mvn -f generated/cutlass/java package dependency:copy-dependencies
 * T=generated/cutlass/java/target; java -cp "$T/*:$T/dependency/*" examples/cutlass/Gemm.java
 * </pre>
 */
public class Gemm {
    static final int M = 48, N = 32, K = 16;

    static void check(int status) {
        if (status != cutlass_Status_kSuccess) {
            System.err.println("error: " + cutlass_last_error().getString());
            System.exit(1);
        }
    }

    static float[] floats(int count, int period) {
        float[] values = new float[count];
        for (int index = 0; index < count; index++) values[index] = index % period;
        return values;
    }

    static Pointer upload(float[] values) {
        Pointer memory = new Pointer();
        check(cutlass_device_allocate(memory, 4L * values.length));
        try (FloatPointer host = new FloatPointer(values)) {
            check(cutlass_device_copy(memory, host, 4L * values.length));
        }
        return memory;
    }

    static void show(String label, float[] values) {
        long sum = 0;
        for (float value : values) sum += value;
        System.out.print(label + ":");
        for (int index = 0; index < 6; index++) System.out.print(" " + (long) values[index]);
        System.out.println(" ... sum " + sum);
    }

    public static void main(String[] arguments) {
        float[] a = floats(M * K, 7), b = floats(K * N, 5), result = floats(M * N, 1);
        float[] squares = new float[M * K];
        check(cutlass_multiplies_f32_host(a, a, squares, a.length));
        show("A * A, element by element", squares);

        Pointer[] onGpu = {upload(a), upload(b), upload(result)};
        try (var alpha = new FloatPointer(new float[] {1});
                var beta = new FloatPointer(new float[] {0});
                var configuration = new cutlass_library_GemmConfiguration();
                var operands = new cutlass_library_GemmArguments();
                var host = new FloatPointer(M * N)) {
            configuration.lda(K).ldb(N).ldd(N).problem_size().m(M).n(N).k(K);
            operands.A(onGpu[0]).B(onGpu[1]).D(onGpu[2]).alpha(alpha).beta(beta);
            // This GEMM needs no workspace; cutlass_gemm_f32_workspace_size says which do.
            check(cutlass_gemm_f32_run(configuration, operands, null, 0, null));
            FloatPointer d = new FloatPointer(onGpu[2]);
            check(cutlass_negate_f32_device(d, d, M * N, null));
            check(cutlass_device_copy(host, d, 4L * M * N));
            host.get(result);
        }
        show("-(A B)", result);
        for (Pointer memory : onGpu) check(cutlass_device_free(memory));
    }
}
