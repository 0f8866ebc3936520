import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.bytedeco.javacpp.Pointer;

/** The lists that a plan's variant pack is made from, which stay in native memory between runs. */
final class Launcher {
    private final BackendDescriptor plan;
    private final int count;
    private final int firstScratch;
    private final long[] workspaceOffsets;
    private final ByteBuffer uids;
    private final ByteBuffer addresses; // Of the inputs, outputs, scratch tensors and scalars.
    private final ByteBuffer values;
    private final ByteBuffer workspace = block(Long.BYTES);
    private final Pointer[] pointers;

    Launcher(BackendDescriptor plan, Signature signature) {
        List<Tensor> tensors = Lists.join(List.of(signature.arrays()), signature.scratch);
        this.plan = plan;
        count = tensors.size() + signature.scalars.size();
        firstScratch = tensors.size() - signature.scratch.size();
        workspaceOffsets = signature.workspaceOffsets();
        uids = block(count * Long.BYTES);
        addresses = block(count * Long.BYTES);
        values = block(count * Tensor.ALIGNMENT);
        pointers = new Pointer[] {new Pointer(uids), new Pointer(addresses), new Pointer(workspace)};
        for (int index = 0; index < tensors.size(); index++) {
            uids.putLong(index * Long.BYTES, tensors.get(index).uid);
        }
        for (int index = tensors.size(); index < count; index++) {
            Scalar scalar = signature.scalars.get(index - tensors.size());
            scalar.write(values, index * Tensor.ALIGNMENT);
            uids.putLong(index * Long.BYTES, scalar.tensor.uid);
            setArray(index, new Pointer(values).address() + index * Tensor.ALIGNMENT);
        }
    }

    void setArray(int index, long address) {
        addresses.putLong(index * Long.BYTES, address);
    }

    long array(int index) {
        return addresses.getLong(index * Long.BYTES);
    }

    void launch(Handle handle, long room) {
        int scratchCount = workspaceOffsets.length - 1;
        for (int index = 0; index < scratchCount; index++) {
            setArray(firstScratch + index, room + workspaceOffsets[index]);
        }
        workspace.putLong(0, room + workspaceOffsets[scratchCount]);
        Backend.execute(handle, plan, count, pointers[0], pointers[1], pointers[2]);
        Reference.reachabilityFence(this);
    }

    private static ByteBuffer block(int bytes) {
        ByteBuffer roomy = ByteBuffer.allocateDirect(bytes + 2 * Tensor.ALIGNMENT);
        return roomy.alignedSlice(Tensor.ALIGNMENT).order(ByteOrder.nativeOrder());
    }
}
