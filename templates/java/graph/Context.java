import java.util.function.Supplier;

/** Where a plan is built and run: a described device, and a handle, which is made when it is first needed. */
final class Context implements AutoCloseable {
    final boolean ownsHandle;
    long stream; // That of a handle of our own.
    private final Device device;
    private Handle handle;
    private Driver driver;
    private int ordinal;

    Context(BuildOptions options) {
        this.device = options.device;
        this.handle = options.handle;
        this.ownsHandle = handle == null;
    }

    Handle handle() {
        if (handle == null) {
            handle = new Handle();
        }
        if (driver == null) {
            Driver opened = new Driver();
            opened.adoptContext();
            ordinal = opened.currentDevice();
            driver = opened;
        }
        return handle;
    }

    /** This and the next are known once {@link #handle} has been called. */
    Driver driver() {
        return driver;
    }

    int ordinal() {
        return ordinal;
    }

    /** Null for a described device. */
    Handle buildingHandle() {
        return device == null ? handle() : null;
    }

    /** Tells a descriptor of the described device, if there is one. */
    BackendDescriptor withDevice(BackendDescriptor descriptor, BackendAttributeName name) {
        return device == null ? descriptor : descriptor.set(name, device.descriptor);
    }

    /** An execution plan that still lacks its engine. */
    BackendDescriptor blankPlan() {
        BackendDescriptor plan = new BackendDescriptor(Backend.EXECUTION_PLAN);
        return device == null
                ? plan.set(Backend.EXECUTION_PLAN_HANDLE, handle())
                : withDevice(plan, Backend.EXECUTION_PLAN_DEVICE);
    }

    /** Makes a plan, or else closes this context, which no one would own. */
    Plan giveTo(Supplier<Plan> make) {
        try {
            return make.get();
        } catch (RuntimeException failure) {
            close();
            throw failure;
        }
    }

    @Override
    public void close() {
        if (ownsHandle && handle != null) {
            handle.close();
        }
    }
}
