// Written by cudnngen. Do not edit.
package cudnngen.cudnn.graph;

import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.loader.Native;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Times a plan on arrays of zeros. */
final class Timing {
    private static final int ROUNDS = 3;
    private static final int RUNS = 8;

    private Timing() {}

    /** For one run, in the best of several rounds, since the first also loads the kernel. */
    static double seconds(Plan plan, Context context) {
        Driver driver = context.driver();
        List<DeviceMemory> allocated = new ArrayList<>();
        try {
            Map<Tensor, DeviceMemory> arrays = new HashMap<>();
            for (Tensor each : Lists.join(plan.inputs(), plan.outputs())) {
                arrays.put(each, zeros(each.bytes, driver, allocated));
            }
            DeviceMemory workspace = zeros(Math.max(plan.workspaceSize(), 1), driver, allocated);
            long least = Long.MAX_VALUE;
            for (int round = 0; round < ROUNDS; round++) {
                long start = System.nanoTime();
                for (int run = 0; run < RUNS; run++) {
                    plan.run(arrays, workspace);
                }
                driver.synchronize();
                least = Math.min(least, System.nanoTime() - start);
            }
            return least * 1e-9 / RUNS;
        } finally {
            allocated.forEach(each -> driver.free(each.address()));
        }
    }

    private static DeviceMemory zeros(long bytes, Driver driver, List<DeviceMemory> allocated) {
        DeviceMemory memory = DeviceMemory.of(driver.allocateZeros(bytes), bytes);
        allocated.add(memory);
        return memory;
    }
}
