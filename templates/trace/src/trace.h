/* What the generated wrappers and tables see of the tracer's run-time support. */
#ifndef CUDNNGEN_TRACE_H
#define CUDNNGEN_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ---- Tables, which tables.h fills in. ---- */

/* Rows in ascending order of their first member, an int64_t. */
struct trace_table {
    const void *rows;
    size_t count, row_size;
};
#define TRACE_TABLE(rows) {rows, sizeof rows / sizeof *rows, sizeof *rows}

struct trace_name {
    int64_t value;
    const char *name;
};

struct trace_type {
    enum {
        TRACE_SIGNED,
        TRACE_UNSIGNED,
        TRACE_BOOL,
        TRACE_REAL,
        TRACE_ADDRESS,
        TRACE_ARRAY,
        TRACE_RECORD,
    } kind;
    size_t size;
    struct trace_table names;         /* Of an enum. */
    const struct trace_type *element; /* Of an array. */
    const struct trace_field *fields; /* Of a record. The last has no name. */
};

struct trace_field {
    const char *name;
    const struct trace_type *type;
    size_t offset;
};

struct trace_data_type {
    int64_t value;
    const char *name;
    int bits;
    bool scales_by_double;
};

/* If one buffer is used in several ways, the later value here wins. */
enum trace_direction { TRACE_UNKNOWN, TRACE_IN, TRACE_OUT, TRACE_IN_OUT };

#define TRACE_MAX_RANK 16
#define TRACE_NO_SIZE (-1)

struct trace_layout {
    int64_t bytes; /* From the first element to the end of the last, or TRACE_NO_SIZE. */
    int64_t data_type;
    int rank; /* If it is 0, the data type is unknown too. */
    bool has_strides;
    int64_t shape[TRACE_MAX_RANK], strides[TRACE_MAX_RANK];
};

/* A type of descriptor that describes the layout of memory. Hooks are indices into trace_hooks. */
struct trace_descriptor {
    const char *kind;
    bool (*describe)(const void *descriptor, struct trace_layout *layout);
    int create_hook, size_hook, destroy_hook;
    int hooks[TRACE_IN_OUT + 1], array_hooks[TRACE_IN_OUT + 1];
};

struct trace_hook {
    const char *name;
    void *function;
};

struct trace_attribute {
    int64_t value;
    const char *name; /* For a setting, its key in the trace. */
    enum {
        TRACE_TENSOR_ID,
        TRACE_TENSOR_DATA_TYPE,
        TRACE_TENSOR_SHAPE,
        TRACE_TENSOR_STRIDES,
        TRACE_TENSOR_VECTOR_LENGTH,
        TRACE_TENSOR_VIRTUAL,
        TRACE_TENSOR_ON_HOST,
        TRACE_TENSOR_OFFSETS,
        TRACE_OPERATION_READS,
        TRACE_OPERATION_WRITES,
        TRACE_OPERATION_UPDATES,
        TRACE_OPERATION_LEARNS, /* Written if the operation trains, and otherwise read. */
        TRACE_OPERATION_TRAINS,
        TRACE_OPERATION_BLENDS,
        TRACE_OPERATION_SETTING,
        TRACE_GRAPH_OPERATIONS,
        TRACE_GRAPH_CARRIERS,
        TRACE_HEURISTICS_RESULTS,
        TRACE_PLAN_CONFIGURATION,
        TRACE_PLAN_TEXT,
        TRACE_PACK_IDS,
        TRACE_PACK_ADDRESSES,
        TRACE_PACK_WORKSPACE,
        TRACE_PACK_RESHAPED_IDS,
    } meaning;
};

struct trace_tag {
    int64_t value;
    const struct trace_type *type;
};

#define TRACE_MAX_KNOBS 32

struct trace_knob {
    const char *name; /* Null if the tracer's release does not have it. */
    int64_t value;
};

/* What runs a plan, and how it is tuned. */
struct trace_engine {
    bool is_known;
    int knob_count;
    int64_t index;
    struct trace_knob knobs[TRACE_MAX_KNOBS];
};

struct trace_library {
    const char *profile, *stem, *file, *release;
    int major; /* -1 if unknown. */
    const char *file_variable, *sync_variable, *hooks_variable, *timing_variable;
    const char *command_variable;
    int missing_status;
    struct trace_function *last_error; /* A `void f(char *, size_t)`. */
    int name_hook, workspace_hook;
    struct trace_table data_types, tags, attributes, operations;
    int64_t (*workspace_of_plan)(void *plan);
    void (*describe_engine)(void *configuration, struct trace_engine *engine);
    /* Temporary descriptors, for memory whose own descriptor the hooks cannot take. */
    const struct trace_descriptor *stand_in;
    void *(*create_stand_in)(const struct trace_layout *layout);
    void (*destroy_stand_in)(void *descriptor);
};

extern const struct trace_library trace_library;
extern struct trace_hook trace_hooks[]; /* The first and the last have no name. */

/* ---- One call. A wrapper goes through these in order. ---- */

struct trace_function {
    const char *name, *symbol;
    bool is_deprecated, may_be_missing;
    void *wrapper, *real;
    bool was_missed;
};

extern struct trace_function trace_functions[]; /* The last has no name. */

/* A growing buffer. It may start in its owner's storage, and moves to the heap when full. */
struct trace_buffer {
    char *data;
    size_t size, capacity;
    bool on_heap, overflowed;
};

struct trace_call {
    const struct trace_function *function;
    bool failed, has_reason, is_guarding, is_in_arguments;
    int saved_errno;
    int64_t start, stop;
    const void *described;
    struct trace_layout layout; /* Of `described`. */
    struct trace_buffer notes, stand_ins;
    struct trace_timer *timer; /* Null unless the call is timed on the GPU. */
    int64_t storage[384]; /* Where the notes of most calls fit. */
};

void *trace_resolve(struct trace_function *function);

static inline void *trace_real_function(struct trace_function *function)
{
    void *real = __atomic_load_n(&function->real, __ATOMIC_ACQUIRE);
    return real ? real : trace_resolve(function);
}

/* False if the call is only to be forwarded. Otherwise trace_leave must follow. */
bool trace_enter(struct trace_call *call, const struct trace_function *function);

bool trace_scales_by_double(struct trace_call *call, const struct trace_descriptor *type,
                            const void *descriptor);
enum trace_direction trace_blended(const void *factor, bool is_double);
void trace_described(struct trace_call *call, const char *name, enum trace_direction direction,
                     const void *address, const struct trace_descriptor *type,
                     const void *descriptor);
void trace_described_by_each(struct trace_call *call, const char *name,
                             enum trace_direction direction, const void *address,
                             const struct trace_descriptor *type, const void *descriptors,
                             int count);
void trace_sized(struct trace_call *call, const char *name, enum trace_direction direction,
                 const void *address, const char *kind, int64_t bytes);
void trace_execution(struct trace_call *call, void *plan, void *pack);
void trace_backend_destroy(void *descriptor);
bool trace_collect_times(void); /* Records those that are ready. False if none was awaited. */

typedef bool trace_stream_getter(void *handle, void **stream);
void trace_start_timer(struct trace_call *call, trace_stream_getter *get_stream, void *handle);

void trace_start(struct trace_call *call);
void trace_stop(struct trace_call *call, bool failed);

void trace_restore_error(char *message, size_t capacity);
void trace_backend_create(void *descriptor, int64_t type);
void trace_backend_set(struct trace_call *call, void *descriptor, int64_t attribute, int64_t tag,
                       int64_t count, const void *values);
void trace_backend_get(struct trace_call *call, void *descriptor, int64_t attribute,
                       int64_t capacity, const int64_t *count, const void *values);

/* False if nothing is recorded. Otherwise arguments follow, then trace_end_arguments. */
bool trace_begin_arguments(struct trace_call *call);
void trace_value(struct trace_call *call, const char *name, const struct trace_type *type,
                 const void *value);
void trace_output(struct trace_call *call, const char *name, const struct trace_type *type,
                  const void *value);
void trace_input_array(struct trace_call *call, const char *name, const struct trace_type *type,
                       const void *values, int64_t count);
void trace_output_array(struct trace_call *call, const char *name, const struct trace_type *type,
                        const void *values, int64_t count);
void trace_string(struct trace_call *call, const char *name, const char *text);
void trace_output_string(struct trace_call *call, const char *name, const char *text,
                         size_t capacity);
void trace_scale(struct trace_call *call, const char *name, const void *factor, bool is_double);
void trace_end_arguments(struct trace_call *call);
void trace_lifetime(struct trace_call *call, const char *event, const char *type,
                    const void *handle);
/* After a failure, these record what a descriptor among the arguments describes. */
void trace_culprit(struct trace_call *call, const char *name, const struct trace_descriptor *type,
                   const void *descriptor);
void trace_backend_culprit(struct trace_call *call, void *descriptor);

void trace_leave(struct trace_call *call);

/* ---- For wrappers and descriptors alike. ---- */

/* Returns the user's function, or null. It also saves the library's last error. */
void *trace_hook(struct trace_call *call, int hook);

#define TRACE_HOOK(call, name, ...)                                                              \
    do {                                                                                         \
        __typeof__(&name) trace_hooked = trace_hook(call, TRACE_HOOK_##name);                    \
        if (trace_hooked)                                                                        \
            trace_hooked(__VA_ARGS__);                                                           \
    } while (0)

/* How many elements a call returned, but no more than fit; -1 if unknown. */
#define TRACE_RETURNED(call, count, capacity)                                                    \
    ((call)->failed || !(count) ? -1 : trace_least((int64_t) * (count), (int64_t)(capacity)))

static inline int64_t trace_least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

const struct trace_type *trace_tagged(int64_t tag); /* Null for an unknown one. */
const char *trace_enumerator(int64_t tag, int64_t value); /* Likewise. */
int64_t trace_bytes_of(int64_t data_type, int64_t elements);

#endif
