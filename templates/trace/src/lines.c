/* Turns the notes of calls into the lines of a trace. This file defines the format. */
#include "notes.h"

#define FOR_NOTES(note, entry)                                                                   \
    for (const struct note *note = (const void *)(entry + 1);                                    \
         (const char *)note < (const char *)entry + entry->size;                                 \
         note = (const void *)(data_of(note) + PADDED(note->size)))

static const struct trace_type DIMENSION = {TRACE_SIGNED, .size = sizeof(int64_t)};

static const char *const DIRECTIONS[] = {
    [TRACE_IN] = "in",
    [TRACE_OUT] = "out",
    [TRACE_IN_OUT] = "inout",
};

static const char *data_of(const struct note *note)
{
    return (const char *)(note + 1);
}

static void put_name(struct trace_buffer *json, const char *key, const char *name)
{
    json_key(json, key);
    if (name)
        json_name(json, name);
    else
        json_raw(json, "null");
}

static void put_number(struct trace_buffer *json, const char *key, int64_t number)
{
    json_key(json, key);
    json_signed(json, number);
}

static void put_address(struct trace_buffer *json, const void *address)
{
    json_key(json, "address");
    json_address(json, address);
}

static void put_shape(struct trace_buffer *json, const struct noted_access *access)
{
    const struct trace_data_type *type = trace_row(&trace_library.data_types, access->data_type);
    const char *shape = (const char *)access->dimensions;
    size_t size = (size_t)access->rank * DIMENSION.size;
    json_key(json, "shape");
    json_array(json, &DIMENSION, shape, size);
    if (access->has_strides) {
        json_key(json, "strides");
        json_array(json, &DIMENSION, shape + size, size);
    }
    if (type)
        put_name(json, "data_type", type->name);
    else
        put_number(json, "data_type", access->data_type);
}

static void put_access(struct trace_buffer *json, const struct note *note)
{
    const struct noted_access *access = (const void *)data_of(note);
    json_next(json);
    json_raw(json, "{");
    put_name(json, "name", note->name);
    put_name(json, "kind", access->kind);
    put_name(json, "direction", DIRECTIONS[access->direction]);
    put_address(json, access->address);
    if (access->bytes < 0)
        put_name(json, "bytes", NULL);
    else
        put_number(json, "bytes", access->bytes);
    if (access->rank)
        put_shape(json, access);
    else
        put_name(json, "shape", NULL);
    if (access->has_id)
        put_number(json, "id", access->id);
    json_raw(json, "}");
}

static void put_member(struct trace_buffer *json, const struct note *note)
{
    json_key(json, note->name);
    if (note->kind == NOTE_VALUE) {
        json_value(json, note->type, data_of(note));
    } else if (note->kind == NOTE_ARRAY) {
        json_array(json, note->type, data_of(note), note->size);
    } else if (note->kind == NOTE_TEXT) {
        json_string(json, data_of(note), note->size);
    } else {
        const struct noted_handle *handle = (const void *)data_of(note);
        json_raw(json, "{");
        put_name(json, "type", handle->type);
        put_address(json, handle->address);
        json_raw(json, "}");
    }
}

static void put_members(struct trace_buffer *json, const struct entry *entry, bool arguments)
{
    FOR_NOTES(note, entry) {
        bool is_member = note->kind != NOTE_OPERATION && note->kind != NOTE_ACCESS;
        if (is_member && note->is_argument == arguments)
            put_member(json, note);
    }
}

static void put_operations(struct trace_buffer *json, const struct entry *entry)
{
    bool has_any = false;
    FOR_NOTES(note, entry) {
        if (note->kind == NOTE_OPERATION) {
            json_raw(json, has_any ? "," : ",\"operations\":[");
            json_name(json, note->name);
            has_any = true;
        }
    }
    if (has_any)
        json_raw(json, "]");
}

static void put_line(struct trace_buffer *json, const struct entry *entry)
{
    static bool has_named_release;
    json_raw(json, "{\"format\":1");
    put_name(json, "function", entry->function->name);
    put_number(json, "process", entry->process);
    put_number(json, "thread", entry->thread);
    put_number(json, "time_ns", entry->start);
    put_number(json, "duration_ns", entry->stop - entry->start);
    json_raw(json, ",\"arguments\":{");
    put_members(json, entry, true);
    json_raw(json, "}");
    put_members(json, entry, false);
    if (entry->failed)
        json_raw(json, ",\"failed\":true");
    if (entry->function->is_deprecated)
        json_raw(json, ",\"deprecated\":true");
    put_operations(json, entry);
    json_raw(json, ",\"accesses\":[");
    FOR_NOTES(note, entry) {
        if (note->kind == NOTE_ACCESS)
            put_access(json, note);
    }
    json_raw(json, "]");
    if (trace_library.release && !has_named_release)
        put_name(json, "release", trace_library.release);
    has_named_release = true;
    json_raw(json, "}\n");
}

/* Only one thread may call this at a time. */
void trace_put_lines(struct trace_buffer *json, const struct trace_buffer *entries)
{
    for (size_t at = 0; at < entries->size;) {
        const struct entry *entry = (const void *)(entries->data + at);
        put_line(json, entry);
        at += entry->size;
    }
}
