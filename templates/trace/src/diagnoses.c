/* Says what a call was about when it fails, and why, when heuristics find no engine. */
#include "backend.h"

void trace_culprit(struct trace_call *call, const char *name, const struct trace_descriptor *type,
                   const void *descriptor)
{
    const struct trace_layout *layout = trace_describe(call, type, descriptor);
    if (layout->rank)
        trace_record_tensor(call, &(struct trace_access){name, type->kind, .layout = layout});
}

static void record_tensor(struct trace_call *call, const char *name,
                          enum trace_direction direction, const struct tensor *tensor)
{
    struct trace_layout layout = tensor->layout;
    layout.bytes = trace_extent(tensor);
    const char *kind = tensor->is_virtual ? "virtual" : tensor->is_on_host ? "host" : "tensor";
    struct trace_access access = {name, kind, direction, NULL, &layout, &tensor->id};
    trace_record_tensor(call, &access);
}

void trace_backend_culprit(struct trace_call *call, void *descriptor)
{
    trace_lock_nodes();
    const struct node *node = trace_node(descriptor);
    if (node && node->tensor.layout.rank)
        record_tensor(call, NULL, TRACE_UNKNOWN, &node->tensor);
    if (node)
        trace_record_graph(call, node);
    for (size_t i = 0; node && i < TRACE_COUNT(struct part, node->parts); i++) {
        const struct part *part = &TRACE_AT(struct part, node->parts, i);
        if (part->kind == PART_TENSOR && part == trace_main_use(node, part->tensor.id))
            record_tensor(call, part->name, part->direction, &part->tensor);
    }
    trace_unlock_nodes();
}

/* Programs often ask twice, first for the count and then for the results. */
void trace_found_no_engine(struct trace_call *call, void *heuristics)
{
    trace_lock_nodes();
    struct node *node = trace_node(heuristics);
    bool is_news = node && !node->found_no_engine;
    if (is_news)
        node->found_no_engine = true;
    trace_unlock_nodes();
    if (!is_news || !trace_is_recording)
        return;
    trace_guard(call);
    call->has_reason = true;
    trace_record_flag(call, "no_engine");
    trace_backend_culprit(call, heuristics);
}
