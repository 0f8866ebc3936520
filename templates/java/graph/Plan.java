import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A compiled graph. Threads may share it, unless they also use a handle that it was given. */
public final class Plan implements AutoCloseable {
    private final Signature signature;
    private final Tensor[] tensors;
    private final String[] labels;
    private final Context context;
    private final BackendDescriptor descriptor;
    private final long workspaceSize;
    private final Launcher launcher;

    Plan(Signature signature, Context context, Consumer<BackendDescriptor> setEngine) {
        this.signature = signature;
        this.tensors = signature.arrays();
        this.labels = signature.labels();
        this.context = context;
        this.descriptor = context.blankPlan();
        try {
            setEngine.accept(descriptor);
            long own = descriptor.backendFinalize().getI64(Backend.EXECUTION_PLAN_WORKSPACE_SIZE);
            this.workspaceSize = Lists.at(signature.workspaceOffsets(), -1) + own;
        } catch (RuntimeException failure) {
            descriptor.close();
            throw failure;
        }
        this.launcher = new Launcher(descriptor, signature);
    }

    /** Loads what {@link #toJson} wrote. Its tensors are new ones: see {@link #inputs} and {@link #outputs}. */
    public static Plan fromJson(String text) {
        return fromJson(text, new BuildOptions());
    }

    /** Loads a plan. Of the options, only the handle and the device count. */
    public static Plan fromJson(String text, BuildOptions options) {
        String json = Device.jsonObject(text, "a plan");
        Signature signature = Signature.read(json);
        String own = Signature.removeFrom(json);
        Context context = new Context(Draft.given(options, "options"));
        return context.giveTo(
                () -> new Plan(signature, context, blank -> blank.setString(Backend.EXECUTION_PLAN_JSON, own)));
    }

    /** Gives the compiled plan, with all that a run checks. The bindings for other languages load it too. */
    public synchronized String toJson() {
        return signature.addTo(descriptor.getString(Backend.EXECUTION_PLAN_JSON));
    }

    /** Gives the inputs that the outputs depend on, in the order in which they were made. */
    public List<Tensor> inputs() {
        return signature.inputs;
    }

    /** Gives the outputs, in the order in which {@code build} was given them. */
    public List<Tensor> outputs() {
        return signature.outputs;
    }

    /** Gives the execution plan, for the functions of the checked layer. Closing it closes this plan. */
    public BackendDescriptor untyped() {
        return descriptor;
    }

    /** Says how many bytes of scratch memory a run needs. */
    public long workspaceSize() {
        return workspaceSize;
    }

    /**
     * Queues the work in the stream of the handle that the plan was given, or else in the default stream.
     *
     * @see #run(Map, DeviceMemory, long)
     */
    public synchronized void run(Map<Tensor, ? extends DeviceMemory> arrays, DeviceMemory workspace) {
        launch(arrays, workspace, 0, context.ownsHandle);
    }

    /**
     * Checks the memory, and queues the work. The memory must not be freed until the GPU has done it.
     *
     * @param arrays memory of a known size for each input and output
     * @param workspace at least {@link #workspaceSize} bytes, or null if that is 0
     * @param stream the address of a CUDA stream, which becomes the handle's stream
     * @throws IllegalArgumentException if memory is missing, too small, misaligned or not on the plan's GPU
     */
    public synchronized void run(Map<Tensor, ? extends DeviceMemory> arrays, DeviceMemory workspace, long stream) {
        launch(arrays, workspace, stream, true);
    }

    /** Frees the plan, and its handle if it made one. Closing twice does nothing. */
    @Override
    public synchronized void close() {
        discard();
        context.close();
    }

    @Override
    public String toString() {
        return "Plan from " + inputs() + " to " + outputs();
    }

    /** Leaves the context to the plans that it was timed against. */
    void discard() {
        descriptor.close();
    }

    private void launch(
            Map<Tensor, ? extends DeviceMemory> arrays, DeviceMemory workspace, long stream, boolean setsStream) {
        if (descriptor.isClosed()) {
            throw new IllegalStateException("this plan is closed");
        }
        if (Draft.given(arrays, "arrays").size() != tensors.length) {
            checkKeys(arrays);
        }
        for (int index = 0; index < tensors.length; index++) {
            Tensor tensor = tensors[index];
            DeviceMemory memory = arrays.get(tensor);
            if (memory == null) {
                checkKeys(arrays);
            }
            launcher.setArray(index, address(memory, labels[index], tensor.bytes, tensor.alignment));
        }
        long room = workspaceSize == 0 ? 0 : address(workspace, "the workspace", workspaceSize, Tensor.ALIGNMENT);
        Handle handle = context.handle();
        checkDevices(room);
        // Setting a stream is slow, and nothing else can have changed that of our own handle.
        if (setsStream && !(context.ownsHandle && context.stream == stream)) {
            Backend.setStream(handle, stream);
            context.stream = stream;
        }
        launcher.launch(handle, room);
        Reference.reachabilityFence(arrays);
        Reference.reachabilityFence(workspace);
    }

    private void checkKeys(Map<Tensor, ?> arrays) {
        for (Tensor each : arrays.keySet()) {
            if (each == null || !inputs().contains(each) && !outputs().contains(each)) {
                throw new IllegalArgumentException(each + " is not an input or output of this plan");
            }
        }
    }

    private static long address(DeviceMemory memory, String label, long needed, int alignment) {
        if (memory == null) {
            throw new IllegalArgumentException(label + " is missing");
        }
        long address = memory.address();
        long bytes = memory.bytes();
        if (address == 0) {
            throw new IllegalArgumentException(label + " is null");
        }
        if (bytes == DeviceMemory.UNKNOWN_SIZE) {
            throw new IllegalArgumentException(label + " has no size; use DeviceMemory.of(address, bytes)");
        }
        if (bytes < needed) {
            throw new IllegalArgumentException(label + " has " + bytes + " bytes, and the plan needs " + needed);
        }
        if ((address & alignment - 1) != 0) {
            throw new IllegalArgumentException(
                    label + " is at 0x" + Long.toHexString(address) + ", which is not a multiple of " + alignment);
        }
        return address;
    }

    private void checkDevices(long workspace) {
        Driver driver = context.driver();
        checkDevice("this thread", driver.currentDevice());
        for (int index = 0; index < tensors.length; index++) {
            checkDevice(labels[index], driver.deviceOf(launcher.array(index)));
        }
        if (workspace != 0) {
            checkDevice("the workspace", driver.deviceOf(workspace));
        }
    }

    private void checkDevice(String label, int device) {
        if (device == Driver.HOST) {
            throw new IllegalArgumentException(label + " is not in a GPU's memory");
        }
        if (device != context.ordinal()) {
            throw new IllegalArgumentException(
                    label + " is on device " + device + ", and the plan on device " + context.ordinal());
        }
    }
}
