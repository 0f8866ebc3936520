/* A call as the recorder notes it: raw copies, which lines.c later turns into text.
 *
 * Formatting costs several times what copying does, and can be left to another thread.
 * An entry is followed by its notes, and a note by its data, all aligned to 8 bytes.
 */
#ifndef CUDNNGEN_NOTES_H
#define CUDNNGEN_NOTES_H

#include "support.h"

struct entry {
    size_t size; /* Including its notes. */
    const struct trace_function *function;
    int32_t process, thread;
    int64_t start, stop;
    bool failed, is_timing;
};

/* A call's time on the GPU. It repeats the call's entry, and has no notes. */
struct noted_timing {
    struct entry entry;
    const void *stream;
    int64_t start, duration;
    int device;
};

enum note_kind {
    NOTE_VALUE,
    NOTE_ARRAY,
    NOTE_TEXT,
    NOTE_HANDLE,
    /* The rest are not members of an object, but are gathered under keys of their own. */
    NOTE_OPERATION, /* Has only a name. */
    NOTE_SETTING,
    NOTE_KNOB,
    NOTE_ACCESS,
    NOTE_TENSOR, /* As an access, with no address. */
};

struct note {
    const char *name;
    const struct trace_type *type; /* Of a value, or of an array's elements. */
    uint32_t size;                 /* Of its data, without padding. */
    uint8_t kind;
    bool is_argument;
};

struct noted_handle {
    const char *type;
    const void *address;
};

struct noted_access {
    const char *kind;
    const void *address;
    int64_t id, bytes, data_type;
    int rank;
    uint8_t direction;
    bool has_id, has_strides;
    int64_t dimensions[]; /* The shape, then any strides. */
};

#define PADDED(size) (((size_t)(size) + 7) & ~(size_t)7)

#endif
