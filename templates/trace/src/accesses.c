/* The memory that a call is about to touch, told to the hooks and the recorder. */
#include "support.h"

static const char *const DIRECTIONS[] = {
    [TRACE_UNKNOWN] = "null",
    [TRACE_IN] = "\"in\"",
    [TRACE_OUT] = "\"out\"",
    [TRACE_IN_OUT] = "\"inout\"",
};

int64_t trace_bytes_of(int64_t data_type, int64_t elements)
{
    const struct trace_data_type *type = trace_row(&trace_library.data_types, data_type);
    int64_t bits;
    if (!type || elements < 0 || __builtin_mul_overflow(elements, type->bits, &bits))
        return TRACE_NO_SIZE;
    return bits / 8 + (bits % 8 != 0);
}

static void put_numbers(struct trace_buffer *json, const int64_t *numbers, int count)
{
    json_raw(json, "[");
    for (int i = 0; i < count; i++) {
        json_next(json);
        json_signed(json, numbers[i]);
    }
    json_raw(json, "]");
}

static void put_layout(struct trace_buffer *json, const struct trace_layout *layout)
{
    json_key(json, "bytes");
    if (layout->bytes == TRACE_NO_SIZE)
        json_raw(json, "null");
    else
        json_unsigned(json, (uint64_t)layout->bytes);
    json_key(json, "shape");
    if (!layout->rank) {
        json_raw(json, "null");
        return;
    }
    put_numbers(json, layout->shape, layout->rank);
    if (layout->has_strides) {
        json_key(json, "strides");
        put_numbers(json, layout->strides, layout->rank);
    }
    const struct trace_data_type *type = trace_row(&trace_library.data_types, layout->data_type);
    json_key(json, "data_type");
    if (type)
        json_name(json, type->name);
    else
        json_signed(json, layout->data_type);
}

void trace_record_access(struct trace_call *call, const struct trace_access *access)
{
    struct trace_buffer *json = &call->accesses;
    if (!trace_is_recording)
        return;
    json_next(json);
    json_raw(json, "{\"name\":");
    if (access->name)
        json_name(json, access->name);
    else
        json_raw(json, "null");
    json_key(json, "kind");
    json_name(json, access->kind);
    json_key(json, "direction");
    json_raw(json, DIRECTIONS[access->direction]);
    json_key(json, "address");
    json_address(json, access->address);
    put_layout(json, access->layout);
    if (access->id) {
        json_key(json, "id");
        json_signed(json, *access->id);
    }
    json_raw(json, "}");
}

static void describe(struct trace_call *call, const struct trace_descriptor *type,
                     const void *descriptor, struct trace_layout *layout)
{
    trace_guard(call);
    layout->has_strides = false;
    if (!descriptor || !type->describe || !type->describe(descriptor, layout) || !layout->rank)
        *layout = (struct trace_layout){.bytes = TRACE_NO_SIZE};
}

bool trace_scales_by_double(struct trace_call *call, const struct trace_descriptor *type,
                            const void *descriptor)
{
    struct trace_layout layout;
    describe(call, type, descriptor, &layout);
    const struct trace_data_type *element = trace_row(&trace_library.data_types, layout.data_type);
    return layout.rank && element && element->scales_by_double;
}

enum trace_direction trace_blended(const void *factor, bool is_double)
{
    return factor && trace_real_at(factor, is_double) != 0 ? TRACE_IN_OUT : TRACE_OUT;
}

void trace_described(struct trace_call *call, const char *name, enum trace_direction direction,
                     const void *address, const struct trace_descriptor *type,
                     const void *descriptor)
{
    struct trace_layout layout;
    if (!address)
        return;
    describe(call, type, descriptor, &layout);
    trace_record_access(call, &(struct trace_access){name, type->kind, direction, address, &layout,
                                                     .id = NULL});
    void (*hook)(const void *, const void *) = trace_hook(call, type->hooks[direction]);
    if (hook && descriptor)
        hook(descriptor, address);
    else if (!type->hooks[direction])
        trace_hook_stand_in(call, direction, address, &layout);
}

/* The steps of a sequence lie end to end. Its shape is their number, then the first's. */
static void describe_sequence(struct trace_call *call, const struct trace_descriptor *type,
                              const void *const *descriptors, int count,
                              struct trace_layout *whole)
{
    for (int i = 0; i < count; i++) {
        struct trace_layout step;
        describe(call, type, descriptors[i], &step);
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
