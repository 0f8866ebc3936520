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

/* An operation, one of its settings, or one use of a tensor by it. */
struct part {
    enum { PART_OPERATION, PART_SETTING, PART_TENSOR } kind;
    const struct trace_attribute *source; /* The attribute that added this part. */
    const char *name;
    enum trace_direction direction;
    union {
        struct tensor tensor;
        struct {
            const struct trace_type *type;
            size_t size;
            int64_t values[TRACE_MAX_RANK];
        } setting;
    };
};

struct node {
    void *descriptor;
    struct trace_buffer parts;

    bool is_tensor;
    struct tensor tensor;

    const char *operation;
    bool blends, trains;

    bool found_no_engine;

    struct trace_engine engine;
    bool knows_workspace_size; /* A plan is asked only once. */
    int64_t workspace_size;

    struct trace_buffer ids, addresses, reshaped_ids;
    const void *workspace;
};

void trace_found_no_engine(struct trace_call *call, void *heuristics); /* diagnoses.c */

void trace_lock_nodes(void);
void trace_unlock_nodes(void);

/* The rest need the lock. */
struct node *trace_node(void *descriptor); /* Null if its creation was not seen. */

/* executions.c */
int64_t trace_extent(const struct tensor *tensor);
const struct part *trace_main_use(const struct node *node, int64_t id); /* Null if it has none. */
void trace_record_graph(struct trace_call *call, const struct node *node);

/* serialized.c */
void trace_remember_plan(const struct node *plan, const char *text, int64_t count);
void trace_recall_plan(struct trace_call *call, struct node *plan, const char *text, int64_t count);

#endif
