/* What the tracer remembers of each backend descriptor.
 *
 * A plan does not tell which tensors it uses, and programs destroy the descriptors that
 * it was made from. So each descriptor gets its own copy of what it was given.
 */
#ifndef CUDNNGEN_BACKEND_H
#define CUDNNGEN_BACKEND_H

#include "support.h"

struct tensor {
    int64_t id, vector_length;
    bool is_virtual, is_on_host, is_ragged;
    struct trace_layout layout; /* Without its bytes. */
};

/* An operation, or one use of a tensor by an operation. */
struct part {
    const struct trace_attribute *source; /* Through which this descriptor got it. */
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

    bool knows_workspace_size; /* A plan is asked for it once. */
    int64_t workspace_size;

    struct trace_buffer ids, addresses, reshaped_ids;
    const void *workspace;
};

void trace_lock_nodes(void);
void trace_unlock_nodes(void);
struct node *trace_node(void *descriptor); /* Null if its creation was not seen. */

#endif
