/* Reports an execution: the plan's operations, and its tensors at the variant pack's addresses. */
#include "backend.h"

struct buffer {
    const void *address;
    struct part use; /* It has no name if the plan does not know the tensor. */
};

static int64_t extent(const struct tensor *tensor)
{
    const struct trace_layout *layout = &tensor->layout;
    int64_t elements = 1, step;
    if (!layout->rank || !layout->has_strides || tensor->is_ragged)
        return TRACE_NO_SIZE;
    for (int i = 0; i < layout->rank; i++)
        if (__builtin_mul_overflow(layout->shape[i] - 1, layout->strides[i], &step) ||
            __builtin_add_overflow(elements, step, &elements))
            return TRACE_NO_SIZE;
    if (__builtin_mul_overflow(elements, tensor->vector_length, &elements))
        return TRACE_NO_SIZE;
    return trace_bytes_of(layout->data_type, elements);
}

static bool is_reshaped(const struct node *pack, int64_t id)
{
    for (size_t i = 0; i < TRACE_COUNT(int64_t, pack->reshaped_ids); i++)
        if (TRACE_AT(int64_t, pack->reshaped_ids, i) == id)
            return true;
    return false;
}

/* A tensor that one operation writes and the next reads counts as an output of the graph. */
static struct part use_of(const struct node *plan, const struct node *pack, int64_t id)
{
    struct part use = {.tensor.id = id};
    for (size_t i = 0; plan && i < TRACE_COUNT(struct part, plan->parts); i++) {
        const struct part *part = &TRACE_AT(struct part, plan->parts, i);
        if (part->tensor.id == id && part->direction > use.direction)
            use = *part;
    }
    if (is_reshaped(pack, id))
        use.tensor.layout.rank = 0;
    use.tensor.layout.bytes = extent(&use.tensor);
    return use;
}

static void list_operations(struct trace_call *call, const struct node *plan)
{
    for (size_t i = 0; i < TRACE_COUNT(struct part, plan->parts); i++) {
        const char *operation = TRACE_AT(struct part, plan->parts, i).operation;
        if (operation)
            trace_record_operation(call, operation);
    }
}

static void list_buffers(struct trace_buffer *buffers, const struct node *plan,
                         const struct node *pack)
{
    size_t ids = TRACE_COUNT(int64_t, pack->ids), addresses = TRACE_COUNT(void *, pack->addresses);
    for (size_t i = 0; i < ids && i < addresses; i++) {
        struct buffer buffer = {TRACE_AT(void *, pack->addresses, i),
                                use_of(plan, pack, TRACE_AT(int64_t, pack->ids, i))};
        if (buffer.address)
            trace_append(buffers, &buffer, sizeof buffer);
    }
}

static void report(struct trace_call *call, const struct buffer *buffer)
{
    const struct part *use = &buffer->use;
    const struct tensor *tensor = &use->tensor;
    const char *kind = tensor->is_on_host ? "host" : "tensor";
    struct trace_access access = {
        use->name, kind, use->direction, buffer->address, &tensor->layout, &tensor->id,
    };
    trace_record_access(call, &access);
    if (!tensor->is_on_host)
        trace_hook_stand_in(call, use->direction, buffer->address, &tensor->layout);
}

/* The lock is not held while we ask, since the library's log callback runs the program's code. */
static int64_t workspace_size(struct trace_call *call, void *plan)
{
    trace_lock_nodes();
    struct node *node = trace_node(plan);
    bool must_ask = node && !node->knows_workspace_size;
    int64_t bytes = node ? node->workspace_size : TRACE_NO_SIZE;
    trace_unlock_nodes();
    if (must_ask) {
        trace_guard(call);
        bytes = trace_library.workspace_of_plan(plan);
        trace_lock_nodes();
        node->workspace_size = bytes;
        node->knows_workspace_size = bytes != TRACE_NO_SIZE;
        trace_unlock_nodes();
    }
    return bytes;
}

void trace_execution(struct trace_call *call, void *plan, void *pack)
{
    struct buffer storage[4];
    struct trace_buffer buffers = {.data = (char *)storage, .capacity = sizeof storage};

    /* The nodes are copied, so that hooks run without the lock. */
    trace_lock_nodes();
    const struct node *plan_node = trace_node(plan), *pack_node = trace_node(pack);
    const void *workspace = pack_node ? pack_node->workspace : NULL;
    if (plan_node)
        list_operations(call, plan_node);
    if (pack_node)
        list_buffers(&buffers, plan_node, pack_node);
    trace_unlock_nodes();

    for (size_t i = 0; i < TRACE_COUNT(struct buffer, buffers); i++)
        report(call, &TRACE_AT(struct buffer, buffers, i));
    trace_free(&buffers);
    if (workspace)
        trace_sized(call, "workspace", TRACE_IN_OUT, workspace, "workspace",
                    workspace_size(call, plan));
}
