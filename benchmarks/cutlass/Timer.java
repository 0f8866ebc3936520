import static cudnngen.cutlass.global.cutlass.*;

import cudnngen.cutlass.*;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;

/** As timer.cu, through the Java bindings. */
public class Timer {
    static final int SIZE = 4096, BYTES = 2 * SIZE * SIZE;
    static final FloatPointer ALPHA = new FloatPointer(new float[] {1});
    static final FloatPointer BETA = new FloatPointer(new float[] {0});

    static void check(int status) {
        if (status != 0) throw new IllegalStateException(cutlass_last_error().getString());
    }

    static Pointer allocate() {
        Pointer memory = new Pointer();
        check(cutlass_device_allocate(memory, BYTES));
        return memory;
    }

    public static void main(String[] files) throws IOException {
        BytePointer host = new BytePointer(Files.readAllBytes(Path.of(files[0])));
        Pointer a = allocate(), b = allocate(), d = allocate();
        check(cutlass_device_copy(a, host, BYTES));
        check(cutlass_device_copy(b, host.getPointer(BYTES), BYTES));
        var configuration = new cutlass_library_GemmConfiguration().lda(SIZE).ldb(SIZE).ldd(SIZE);
        configuration.problem_size().m(SIZE).n(SIZE).k(SIZE);
        var operands = new cutlass_library_GemmArguments().A(a).B(b).D(d).alpha(ALPHA).beta(BETA);
        for (Scanner input = new Scanner(System.in); input.hasNextInt(); ) {
            int count = input.nextInt();
            long start = System.nanoTime();
            while (count-- > 0) check(cutlass_gemm_f16_sm90_run(configuration, operands, null, 0, null));
            check(cutlass_stream_synchronize(null));
            System.out.println((System.nanoTime() - start) / 1e9);
        }
        byte[] result = new byte[BYTES];
        check(cutlass_device_copy(host, d, BYTES));
        host.get(result);
        Files.write(Path.of(files[1]), result);
    }
}
