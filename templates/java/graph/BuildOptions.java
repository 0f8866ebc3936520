import java.util.function.ToDoubleFunction;

/** How to build a plan. Each method changes this object, and returns it. */
public final class BuildOptions {
    Handle handle;
    Device device;
    boolean autotune;
    ToDoubleFunction<Plan> timer;
    long maxWorkspace = Long.MAX_VALUE;
    boolean deterministic;

    /** Takes the first engine that works on the current GPU, with a handle of the plan's own. */
    public BuildOptions() {}

    /** Uses this handle, which must stay open while the plan is run, and which the plan does not close. */
    public BuildOptions handle(Handle handle) {
        this.handle = Draft.given(handle, "handle");
        return this;
    }

    /** Builds for this device, so that no GPU is needed until the plan is run. */
    public BuildOptions device(Device device) {
        this.device = Draft.given(device, "device");
        return this;
    }

    /** Times up to 16 engines on arrays of zeros, which it allocates meanwhile, and takes the fastest. */
    public BuildOptions autotune(boolean autotune) {
        this.autotune = autotune;
        this.timer = null;
        return this;
    }

    /** Autotunes with a function that runs a plan on your own arrays, and says how long that took. */
    public BuildOptions autotune(ToDoubleFunction<Plan> timer) {
        this.timer = Draft.given(timer, "timer");
        this.autotune = true;
        return this;
    }

    /** Passes over engines that need more than this many bytes of workspace. */
    public BuildOptions maxWorkspace(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("maxWorkspace cannot be " + bytes);
        }
        this.maxWorkspace = bytes;
        return this;
    }

    /** Passes over engines whose results may differ from one run to the next. */
    public BuildOptions deterministic(boolean deterministic) {
        this.deterministic = deterministic;
        return this;
    }
}
