// Written by cudnngen. Do not edit.
package cudnngen.cudnn.graph.descriptors;

import cudnngen.cudnn.checked.*;
import cudnngen.cudnn.loader.Native;
import java.util.Set;

/** A descriptor that an operation graph can hold. */
public abstract class Operation extends Descriptor {
    Operation(BackendDescriptor untyped, Set<Integer> positions) {
        super(untyped, positions);
    }
}
