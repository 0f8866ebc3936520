/* Takes notes of a call's arguments, accesses and outcome. */
#include "notes.h"

/* A call may have failed because a count is wrong, so long arrays are not read after a failure. */
#define MOST_READ_AFTER_FAILURE 8
#define MOST_READ (1 << 20)

static const struct trace_type ADDRESS = {TRACE_ADDRESS, .size = sizeof(void *)};
static const struct trace_type FLOAT = {TRACE_REAL, .size = sizeof(float)};
static const struct trace_type DOUBLE = {TRACE_REAL, .size = sizeof(double)};
static const struct trace_type INTEGER = {TRACE_SIGNED, .size = sizeof(int64_t)};
static const struct trace_type BOOL = {TRACE_BOOL, .size = sizeof(bool)};

/* Returns where to put the note's data, or null. */
TRACE_INLINE void *add(struct trace_call *call, enum note_kind kind, const char *name,
                       const struct trace_type *type, size_t size)
{
    struct note *note = (void *)trace_extend(&call->notes, sizeof *note + PADDED(size));
    if (!note)
        return NULL;
    *note = (struct note){name, type, (uint32_t)size, (uint8_t)kind, call->is_in_arguments};
    return note + 1;
}

TRACE_INLINE void copy(struct trace_call *call, enum note_kind kind, const char *name,
                       const struct trace_type *type, const void *data, size_t size)
{
    void *place = add(call, kind, name, type, size);
    if (place)
        memcpy(place, data, size);
}

/* A value that cannot safely be read is recorded by its address. */
void trace_record_address(struct trace_call *call, const char *name, const void *address)
{
    copy(call, NOTE_VALUE, name, &ADDRESS, &address, sizeof address);
}

void trace_value(struct trace_call *call, const char *name, const struct trace_type *type,
                 const void *value)
{
    if (!value)
        trace_record_address(call, name, NULL);
    else if (type->size == 4) /* Copying a constant size takes one instruction. */
        copy(call, NOTE_VALUE, name, type, value, 4);
    else if (type->size == 8)
        copy(call, NOTE_VALUE, name, type, value, 8);
    else
        copy(call, NOTE_VALUE, name, type, value, type->size);
}

void trace_output(struct trace_call *call, const char *name, const struct trace_type *type,
                  const void *value)
{
    if (call->failed)
        trace_record_address(call, name, value);
    else
        trace_value(call, name, type, value);
}

void trace_input_array(struct trace_call *call, const char *name, const struct trace_type *type,
                       const void *values, int64_t count)
{
    int64_t most = call->failed ? MOST_READ_AFTER_FAILURE : MOST_READ;
    if (type && values && count >= 0 && count <= most)
        copy(call, NOTE_ARRAY, name, type, values, (size_t)count * type->size);
    else
        trace_record_address(call, name, values);
}

void trace_output_array(struct trace_call *call, const char *name, const struct trace_type *type,
                        const void *values, int64_t count)
{
    trace_input_array(call, name, type, values, call->failed ? -1 : count);
}

void trace_string(struct trace_call *call, const char *name, const char *text)
{
    if (text)
        copy(call, NOTE_TEXT, name, NULL, text, strnlen(text, MOST_READ));
    else
        trace_record_address(call, name, NULL);
}

void trace_output_string(struct trace_call *call, const char *name, const char *text,
                         size_t capacity)
{
    size_t most = capacity < MOST_READ ? capacity : MOST_READ;
    if (text && !call->failed)
        copy(call, NOTE_TEXT, name, NULL, text, strnlen(text, most));
    else
        trace_record_address(call, name, text);
}

void trace_scale(struct trace_call *call, const char *name, const void *factor, bool is_double)
{
    trace_value(call, name, is_double ? &DOUBLE : &FLOAT, factor);
}

void trace_lifetime(struct trace_call *call, const char *event, const char *type,
                    const void *handle)
{
    struct noted_handle noted = {type, handle};
    if (handle)
        copy(call, NOTE_HANDLE, event, NULL, &noted, sizeof noted);
}

void trace_record_operation(struct trace_call *call, const char *name)
{
    if (trace_is_recording)
        add(call, NOTE_OPERATION, name, NULL, 0);
}

void trace_record_setting(struct trace_call *call, const char *name, const struct trace_type *type,
                          const void *values, size_t size)
{
    if (trace_is_recording)
        copy(call, NOTE_SETTING, name, type, values, size);
}

void trace_record_engine(struct trace_call *call, const struct trace_engine *engine)
{
    if (!trace_is_recording || !engine->is_known)
        return;
    trace_value(call, "engine", &INTEGER, &engine->index);
    for (const struct trace_knob *knob = engine->knobs; knob < engine->knobs + engine->knob_count;
         knob++)
        if (knob->name)
            copy(call, NOTE_KNOB, knob->name, &INTEGER, &knob->value, sizeof knob->value);
}

void trace_record_flag(struct trace_call *call, const char *name)
{
    trace_value(call, name, &BOOL, &(bool){true});
}

static void note_layout(struct trace_call *call, enum note_kind kind,
                        const struct trace_access *access)
{
    const struct trace_layout *layout = access->layout;
    size_t shape = (size_t)layout->rank * sizeof(int64_t);
    size_t strides = layout->has_strides ? shape : 0;
    struct noted_access *noted = NULL;
    if (trace_is_recording)
        noted = add(call, kind, access->name, NULL, sizeof *noted + shape + strides);
    if (!noted)
        return;
    *noted = (struct noted_access){
        .kind = access->kind,
        .address = access->address,
        .id = access->id ? *access->id : 0,
        .bytes = layout->bytes,
        .data_type = layout->data_type,
        .rank = layout->rank,
        .direction = (uint8_t)access->direction,
        .has_id = access->id,
        .has_strides = layout->has_strides,
    };
    memcpy(noted->dimensions, layout->shape, shape);
    memcpy(noted->dimensions + layout->rank, layout->strides, strides);
}

void trace_record_access(struct trace_call *call, const struct trace_access *access)
{
    note_layout(call, NOTE_ACCESS, access);
}

void trace_record_tensor(struct trace_call *call, const struct trace_access *access)
{
    note_layout(call, NOTE_TENSOR, access);
}
