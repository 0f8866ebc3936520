/* What the tracer remembers of each backend descriptor.
 *
 * A plan cannot be asked which tensors it uses, and programs destroy the descriptors that
 * it was made from. So each descriptor keeps its own copy of everything that was set on it.
 */
#ifndef CUDNNGEN_BACKEND_H
#define CUDNNGEN_BACKEND_H

#include "support.h"

struct tensor {
    int64_t id, vector_length;
    bool is_virtual, is_on_host, is_ragged;
    struct trace_layout layout; /* `bytes` is not filled in. */
};

/* An operation, or one use of a tensor by an operation. */
struct part {
    const struct trace_attribute *source; /* The attribute that added this part. */
    const char *operation;
    const char *name;
    enum trace_direction direction;
    struct tensor tensor;
};

struct node {
    void *descriptor;
    struct trace_buffer parts;

    bool is_tensor;
    struct tensor tensor;

    const char *operation;
    bool blends, trains;

    bool knows_workspace_size; /* A plan is asked only once. */
    int64_t workspace_size;

    struct trace_buffer ids, addresses, reshaped_ids;
    const void *workspace;
};

void trace_lock_nodes(void);
void trace_unlock_nodes(void);
struct node *trace_node(void *descriptor); /* Null if its creation was not seen. */

#endif
