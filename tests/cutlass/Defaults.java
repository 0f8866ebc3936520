import static cudnngen.cutlass.global.cutlass.*;

import cudnngen.cutlass.*;

/** Prints some default values, and the result of a functor that takes a scalar. */
public class Defaults {
    public static void main(String[] arguments) {
        var description = new cutlass_library_GemmDescription();
        var batches = new cutlass_library_GemmBatchedConfiguration(3).position(2);
        System.out.println(description.name().getString()
            + " " + description.tile_description().cluster_shape().k()
            + " " + (description.B().element() == cutlass_library_NumericTypeID_kInvalid)
            + " " + batches.batch_count() + " " + batches.lda());

        var values = new cutlass_Array_float_4().storage(3, 8);
        cutlass_minus_f32x4_array_scalar_host(values, 3, values, 1);
        System.out.println(values.storage(3) + " " + values.storage(0));
    }
}
