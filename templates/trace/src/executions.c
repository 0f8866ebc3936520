/* Reports an execution: the plan's operations, and its tensors at the variant pack's addresses. */
#include "backend.h"

struct buffer {
    const void *address;
    struct part use; /* It has no name if the plan does not know the tensor. */
};

int64_t trace_extent(const struct tensor *tensor)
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
const struct part *trace_main_use(const struct node *node, int64_t id)
{
    const struct part *use = NULL;
    for (size_t i = 0; node && i < TRACE_COUNT(struct part, node->parts); i++) {
        const struct part *part = &TRACE_AT(struct part, node->parts, i);
        if (part->kind == PART_TENSOR && part->tensor.id == id &&
            (!use || part->direction > use->direction))
            use = part;
    }
    return use;
}

static struct part use_of(const struct node *plan, const struct node *pack, int64_t id)
{
    const struct part *known = trace_main_use(plan, id);
    struct part use = known ? *known : (struct part){PART_TENSOR, .tensor.id = id};
    if (is_reshaped(pack, id))
        use.tensor.layout.rank = 0;
    use.tensor.layout.bytes = trace_extent(&use.tensor);
    return use;
}

void trace_record_graph(struct trace_call *call, const struct node *node)
{
    bool has_operation = node->operation;
    if (node->operation)
        trace_record_operation(call, node->operation);
    for (size_t i = 0; i < TRACE_COUNT(struct part, node->parts); i++) {
        const struct part *part = &TRACE_AT(struct part, node->parts, i);
        has_operation |= part->kind == PART_OPERATION;
        if (part->kind == PART_OPERATION)
            trace_record_operation(call, part->name);
        else if (part->kind == PART_SETTING && has_operation)
            trace_record_setting(call, part->name, part->setting.type, part->setting.values,
                                 part->setting.size);
    }
    trace_record_engine(call, &node->engine);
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
        trace_record_graph(call, plan_node);
    if (plan && !(plan_node && plan_node->parts.size))
        trace_record_address(call, "unknown_plan", plan);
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
