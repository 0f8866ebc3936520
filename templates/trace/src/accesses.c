/* Tells the hooks and the recorder which memory a call is about to use. */
#include "support.h"

int64_t trace_bytes_of(int64_t data_type, int64_t elements)
{
    const struct trace_data_type *type = trace_row(&trace_library.data_types, data_type);
    int64_t bits;
    if (!type || elements < 0 || __builtin_mul_overflow(elements, type->bits, &bits))
        return TRACE_NO_SIZE;
    return bits / 8 + (bits % 8 != 0);
}

/* Neighbouring arguments often share a descriptor, so the last layout is remembered. */
const struct trace_layout *trace_describe(struct trace_call *call,
                                          const struct trace_descriptor *type,
                                          const void *descriptor)
{
    struct trace_layout *layout = &call->layout;
    if (descriptor && descriptor == call->described)
        return layout;
    trace_guard(call);
    call->described = descriptor;
    layout->has_strides = false;
    if (!descriptor || !type->describe || !type->describe(descriptor, layout) || !layout->rank)
        *layout = (struct trace_layout){.bytes = TRACE_NO_SIZE};
    return layout;
}

bool trace_scales_by_double(struct trace_call *call, const struct trace_descriptor *type,
                            const void *descriptor)
{
    const struct trace_layout *layout = trace_describe(call, type, descriptor);
    const struct trace_data_type *element = trace_row(&trace_library.data_types, layout->data_type);
    return layout->rank && element && element->scales_by_double;
}

enum trace_direction trace_blended(const void *factor, bool is_double)
{
    return factor && trace_real_at(factor, is_double) != 0 ? TRACE_IN_OUT : TRACE_OUT;
}

void trace_described(struct trace_call *call, const char *name, enum trace_direction direction,
                     const void *address, const struct trace_descriptor *type,
                     const void *descriptor)
{
    if (!address)
        return;
    const struct trace_layout *layout = trace_describe(call, type, descriptor);
    trace_record_access(call, &(struct trace_access){name, type->kind, direction, address, layout,
                                                     .id = NULL});
    void (*hook)(const void *, const void *) = trace_hook(call, type->hooks[direction]);
    if (hook && descriptor)
        hook(descriptor, address);
    else if (!type->hooks[direction])
        trace_hook_stand_in(call, direction, address, layout);
}

/* A sequence's steps lie end to end in memory. Its shape is the number of steps, followed by
 * the shape of the first step. */
static void describe_sequence(struct trace_call *call, const struct trace_descriptor *type,
                              const void *const *descriptors, int count,
                              struct trace_layout *whole)
{
    for (int i = 0; i < count; i++) {
        struct trace_layout step = *trace_describe(call, type, descriptors[i]);
        if (step.bytes == TRACE_NO_SIZE || step.rank == TRACE_MAX_RANK) {
            *whole = (struct trace_layout){.bytes = TRACE_NO_SIZE};
            return;
        }
        if (i == 0) {
            *whole = (struct trace_layout){0, step.data_type, step.rank + 1, .shape = {count}};
            memcpy(whole->shape + 1, step.shape, (size_t)step.rank * sizeof *step.shape);
        }
        whole->bytes += step.bytes;
    }
}

void trace_described_by_each(struct trace_call *call, const char *name,
                             enum trace_direction direction, const void *address,
                             const struct trace_descriptor *type, const void *descriptors,
                             int count)
{
    struct trace_layout layout = {.bytes = TRACE_NO_SIZE};
    if (!address)
        return;
    if (descriptors && trace_is_recording)
        describe_sequence(call, type, descriptors, count, &layout);
    trace_record_access(call, &(struct trace_access){name, type->kind, direction, address, &layout,
                                                     .id = NULL});
    void (*hook)(const void *, const void *, int) = trace_hook(call, type->array_hooks[direction]);
    if (hook && descriptors && count > 0)
        hook(descriptors, address, count);
}

void trace_sized(struct trace_call *call, const char *name, enum trace_direction direction,
                 const void *address, const char *kind, int64_t bytes)
{
    struct trace_layout layout = {.bytes = bytes};
    if (!address || !bytes)
        return;
    trace_record_access(call, &(struct trace_access){name, kind, direction, address, &layout,
                                                     .id = NULL});
    trace_hook_workspace(call, address, bytes);
}
