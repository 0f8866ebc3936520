/* What the files of the run-time support share among themselves. */
#ifndef CUDNNGEN_SUPPORT_H
#define CUDNNGEN_SUPPORT_H

#define _GNU_SOURCE

#include <string.h>

#include "trace.h"

#define TRACE_MILLISECOND INT64_C(1000000)

/* calls.c */
extern bool trace_is_recording, trace_is_timing, trace_has_hooks;
int64_t trace_clock(void);
void trace_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* buffer.c. After a failed allocation, a buffer is `overflowed` and accepts nothing more. */
bool trace_grow(struct trace_buffer *buffer, size_t more);
void trace_free(struct trace_buffer *buffer);
const void *trace_row(const struct trace_table *table, int64_t value);

/* Once these are inlined, most sizes are constants and a copy is a few stores. */
#define TRACE_INLINE static inline __attribute__((always_inline))

/* Adds `size` bytes and returns their address, or null. */
TRACE_INLINE char *trace_extend(struct trace_buffer *buffer, size_t size)
{
    if (__builtin_expect(size > buffer->capacity - buffer->size, 0) && !trace_grow(buffer, size))
        return NULL;
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

TRACE_INLINE void trace_append(struct trace_buffer *buffer, const void *data, size_t size)
{
    char *place = size ? trace_extend(buffer, size) : NULL;
    if (place)
        memcpy(place, data, size);
}

#define TRACE_COUNT(type, buffer) ((buffer).size / sizeof(type))
#define TRACE_AT(type, buffer, index) (((type *)(void *)(buffer).data)[index])

/* json.c */
TRACE_INLINE void json_raw(struct trace_buffer *json, const char *text)
{
    trace_append(json, text, strlen(text));
}

void json_next(struct trace_buffer *json); /* Starts an element of an array or object. */
void json_name(struct trace_buffer *json, const char *name); /* For text that needs no escapes. */
void json_key(struct trace_buffer *json, const char *name);
void json_unsigned(struct trace_buffer *json, uint64_t value);
void json_signed(struct trace_buffer *json, int64_t value);
void json_real(struct trace_buffer *json, double value, bool is_double);
void json_address(struct trace_buffer *json, const void *address);
void json_string(struct trace_buffer *json, const char *text, size_t size);

/* values.c */
int64_t trace_integer_at(const struct trace_type *type, const void *value);
double trace_real_at(const void *value, bool is_double);
void json_value(struct trace_buffer *json, const struct trace_type *type, const char *value);
void json_array(struct trace_buffer *json, const struct trace_type *type, const char *values,
                size_t size);

/* symbols.c */
extern const char *trace_other_release; /* The file in use, if it is of another major version. */
void *trace_look_up(const char *symbol);
void *trace_in_place_of(struct trace_function *function, void *found, const void *caller);

/* lookups.c */
void *trace_dlsym(void *library, const char *symbol); /* It never answers with a wrapper instead. */
void trace_let_go(void *library); /* Of one whose functions we call, and that the program holds. */

/* accesses.c */
const struct trace_layout *trace_describe(struct trace_call *call,
                                          const struct trace_descriptor *type,
                                          const void *descriptor);

/* hooks.c */
bool trace_load_hooks(const char *path);
void trace_destroy_stand_ins(struct trace_call *call);
void trace_hook_stand_in(struct trace_call *call, enum trace_direction direction,
                         const void *address, const struct trace_layout *layout);
void trace_hook_workspace(struct trace_call *call, const void *address, int64_t bytes);

/* errors.c. Library calls between these two do not change the program's last error. */
void trace_guard(struct trace_call *call);
void trace_unguard(struct trace_call *call);
const char *trace_reason(void);

/* notes.c */
struct trace_access {
    const char *name, *kind;
    enum trace_direction direction;
    const void *address;
    const struct trace_layout *layout;
    const int64_t *id; /* Of a tensor in a graph. */
};
void trace_record_access(struct trace_call *call, const struct trace_access *access);
void trace_record_tensor(struct trace_call *call, const struct trace_access *access);
void trace_record_operation(struct trace_call *call, const char *name);
void trace_record_setting(struct trace_call *call, const char *name, const struct trace_type *type,
                          const void *values, size_t size); /* Of the latest operation. */
void trace_record_engine(struct trace_call *call, const struct trace_engine *engine);
void trace_record_address(struct trace_call *call, const char *name, const void *address);
void trace_record_flag(struct trace_call *call, const char *name);

/* timers.c */
struct entry;
void trace_stop_timer(struct trace_call *call);
void trace_await_timer(struct trace_timer *timer, const struct entry *call);

/* lines.c */
void trace_put_lines(struct trace_buffer *json, const struct trace_buffer *entries);

/* recorder.c */
void trace_record_to(const char *path, bool synchronously);
void trace_record(const struct trace_buffer *entry, int64_t now, bool is_urgent);
bool trace_start_thread(void *(*work)(void *));

/* backend.c */
void trace_follow_backend(void);

#endif
