/* Follows tensors into operations, graphs, engines and plans, as attributes are set and read. */
#include "backend.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *nodes;

void trace_lock_nodes(void)
{
    pthread_mutex_lock(&lock);
}

void trace_unlock_nodes(void)
{
    pthread_mutex_unlock(&lock);
}

void trace_follow_backend(void)
{
    pthread_atfork(trace_lock_nodes, trace_unlock_nodes, trace_unlock_nodes);
}

/* A node's first member is its descriptor, so a pointer to a descriptor works as a key. */
static int compare(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t) * (void *const *)left, b = (uintptr_t) * (void *const *)right;
    return (a > b) - (a < b);
}

struct node *trace_node(void *descriptor)
{
    struct node **found = tfind(&descriptor, &nodes, compare);
    return found ? *found : NULL;
}

static void forget(struct node *node)
{
    if (!node)
        return;
    tdelete(node, &nodes, compare);
    trace_free(&node->parts);
    trace_free(&node->ids);
    trace_free(&node->addresses);
    trace_free(&node->reshaped_ids);
    free(node);
}

void trace_backend_create(void *descriptor, int64_t type)
{
    const struct trace_name *operation = trace_row(&trace_library.operations, type);
    struct node *node = malloc(sizeof *node);
    if (!node)
        return;
    *node = (struct node){descriptor, .tensor.vector_length = 1,
                          .operation = operation ? operation->name : NULL};
    trace_lock_nodes();
    forget(trace_node(descriptor));
    if (!tsearch(node, &nodes, compare))
        free(node);
    trace_unlock_nodes();
}

void trace_backend_destroy(void *descriptor)
{
    trace_lock_nodes();
    forget(trace_node(descriptor));
    trace_unlock_nodes();
}

static void add_part(struct node *node, struct part part)
{
    trace_append(&node->parts, &part, sizeof part);
}

static void drop_parts(struct node *node, const struct trace_attribute *source)
{
    size_t kept = 0;
    for (size_t i = 0; i < TRACE_COUNT(struct part, node->parts); i++)
        if (TRACE_AT(struct part, node->parts, i).source != source)
            TRACE_AT(struct part, node->parts, kept++) = TRACE_AT(struct part, node->parts, i);
    node->parts.size = kept * sizeof(struct part);
}

static void copy_parts(struct node *node, const struct trace_attribute *source,
                       const struct node *from)
{
    for (size_t i = 0; i < TRACE_COUNT(struct part, from->parts); i++) {
        struct part part = TRACE_AT(struct part, from->parts, i);
        if (part.kind == PART_TENSOR && part.tensor.is_virtual)
            continue; /* It has no memory, and only helps to explain an operation's failure. */
        if (from->trains && part.source->meaning == TRACE_OPERATION_LEARNS)
            part.direction = TRACE_OUT;
        if (from->blends && part.direction == TRACE_OUT)
            part.direction = TRACE_IN_OUT;
        part.source = source;
        add_part(node, part);
    }
}

/* Setting an attribute again replaces the parts that it added before. */
static void take(struct node *node, const struct trace_attribute *source,
                 enum trace_direction direction, void *const *descriptors, int64_t count)
{
    drop_parts(node, source);
    for (int64_t i = 0; i < count; i++) {
        const struct node *given = trace_node(descriptors[i]);
        if (!given || given == node)
            continue;
        if (given->operation)
            add_part(node, (struct part){PART_OPERATION, source, .name = given->operation});
        if (given->is_tensor)
            add_part(node, (struct part){PART_TENSOR, source, source->name, direction,
                                         .tensor = given->tensor});
        copy_parts(node, source, given);
    }
}

static void take_setting(struct node *node, const struct trace_attribute *source,
                         const struct trace_type *type, const void *values, size_t size)
{
    struct part part = {PART_SETTING, source, source->name, .setting = {type, .size = size}};
    drop_parts(node, source);
    if (size > sizeof part.setting.values)
        return;
    memcpy(part.setting.values, values, size);
    add_part(node, part);
}

static void replace(struct trace_buffer *buffer, const void *values, size_t size)
{
    buffer->size = 0;
    trace_append(buffer, values, size);
}

static int read_dimensions(int64_t *dimensions, const struct trace_type *type, const char *values,
                           int64_t count)
{
    if (count > TRACE_MAX_RANK)
        return 0;
    for (int i = 0; i < count; i++)
        dimensions[i] = trace_integer_at(type, values + (size_t)i * type->size);
    return (int)count;
}

static void set(struct node *node, const struct trace_attribute *attribute,
                const struct trace_type *type, const void *values, int64_t count)
{
    struct tensor *tensor = &node->tensor;
    size_t size = (size_t)count * type->size;
    /* Some attributes of operations take either a tensor or a number. */
    int64_t descriptors = type->kind == TRACE_ADDRESS ? count : 0;
    switch (attribute->meaning) {
    case TRACE_TENSOR_ID:
        node->is_tensor = true;
        tensor->id = trace_integer_at(type, values);
        break;
    case TRACE_TENSOR_DATA_TYPE:
        tensor->layout.data_type = trace_integer_at(type, values);
        break;
    case TRACE_TENSOR_SHAPE:
        tensor->layout.rank = read_dimensions(tensor->layout.shape, type, values, count);
        break;
    case TRACE_TENSOR_STRIDES:
        tensor->layout.has_strides = read_dimensions(tensor->layout.strides, type, values, count);
        break;
    case TRACE_TENSOR_VECTOR_LENGTH:
        tensor->vector_length = trace_integer_at(type, values);
        break;
    case TRACE_TENSOR_VIRTUAL:
        tensor->is_virtual = trace_integer_at(type, values);
        break;
    case TRACE_TENSOR_ON_HOST:
        tensor->is_on_host = trace_integer_at(type, values);
        break;
    case TRACE_TENSOR_OFFSETS:
        tensor->is_ragged = true;
        take(node, attribute, TRACE_IN, values, descriptors);
        break;
    case TRACE_OPERATION_READS:
    case TRACE_OPERATION_LEARNS:
        take(node, attribute, TRACE_IN, values, descriptors);
        break;
    case TRACE_OPERATION_WRITES:
        take(node, attribute, TRACE_OUT, values, descriptors);
        break;
    case TRACE_OPERATION_UPDATES:
        take(node, attribute, TRACE_IN_OUT, values, descriptors);
        break;
    case TRACE_OPERATION_TRAINS:
        node->trains = trace_integer_at(type, values);
        break;
    case TRACE_OPERATION_BLENDS:
        node->blends = type->kind == TRACE_REAL && trace_real_at(values, type->size == 8) != 0;
        break;
    case TRACE_OPERATION_SETTING:
        take_setting(node, attribute, type, values, size);
        break;
    case TRACE_GRAPH_OPERATIONS:
    case TRACE_GRAPH_CARRIERS:
    case TRACE_PLAN_CONFIGURATION:
        node->parts.size = 0;
        take(node, attribute, TRACE_UNKNOWN, values, descriptors);
        break;
    case TRACE_PACK_IDS:
        replace(&node->ids, values, size);
        break;
    case TRACE_PACK_ADDRESSES:
        replace(&node->addresses, values, size);
        break;
    case TRACE_PACK_RESHAPED_IDS:
        replace(&node->reshaped_ids, values, size);
        break;
    case TRACE_PACK_WORKSPACE:
        node->workspace = descriptors ? *(void *const *)values : NULL;
        break;
    case TRACE_HEURISTICS_RESULTS:
    case TRACE_PLAN_TEXT:
        break;
    }
}

/* Heuristics choose engines unseen, so the configuration is asked, with no lock held. */
static void learn_engine(struct trace_call *call, void *plan, void *configuration)
{
    struct trace_engine engine = {.is_known = false};
    if (!trace_is_recording || !trace_library.describe_engine || !configuration)
        return;
    trace_guard(call);
    trace_library.describe_engine(configuration, &engine);
    trace_lock_nodes();
    struct node *node = trace_node(plan);
    if (node)
        node->engine = engine;
    trace_unlock_nodes();
}

void trace_backend_set(struct trace_call *call, void *descriptor, int64_t attribute, int64_t tag,
                       int64_t count, const void *values)
{
    const struct trace_attribute *known = trace_row(&trace_library.attributes, attribute);
    const struct trace_type *type = trace_tagged(tag);
    if (!known || !values || count < 1)
        return;
    trace_lock_nodes();
    struct node *node = trace_node(descriptor);
    if (node && known->meaning == TRACE_PLAN_TEXT)
        trace_recall_plan(call, node, values, count);
    else if (node && type)
        set(node, known, type, values, count);
    trace_unlock_nodes();
    if (known->meaning == TRACE_PLAN_CONFIGURATION && type && type->kind == TRACE_ADDRESS)
        learn_engine(call, descriptor, *(void *const *)values);
}

/* Heuristics return configurations by filling in descriptors, and each inherits their graph. */
static void hand_down(const struct node *source, const struct trace_attribute *attribute,
                      void *const *descriptors, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        struct node *filled = trace_node(descriptors[i]);
        if (filled && filled != source) {
            filled->parts.size = 0;
            copy_parts(filled, attribute, source);
        }
    }
}

void trace_backend_get(struct trace_call *call, void *descriptor, int64_t attribute,
                       int64_t capacity, const int64_t *count, const void *values)
{
    const struct trace_attribute *known = trace_row(&trace_library.attributes, attribute);
    if (!known)
        return;
    /* If the count is null, assume that the array was filled. */
    int64_t returned = !values ? 0 : count ? trace_least(*count, capacity) : capacity;
    trace_lock_nodes();
    const struct node *source = returned > 0 ? trace_node(descriptor) : NULL;
    if (source && known->meaning == TRACE_PLAN_TEXT)
        trace_remember_plan(source, values, returned);
    else if (source && (known->meaning == TRACE_GRAPH_CARRIERS ||
                        known->meaning == TRACE_HEURISTICS_RESULTS ||
                        known->meaning == TRACE_PLAN_CONFIGURATION))
        hand_down(source, known, values, returned);
    trace_unlock_nodes();
    if (known->meaning == TRACE_HEURISTICS_RESULTS && count && !*count)
        trace_found_no_engine(call, descriptor);
}
