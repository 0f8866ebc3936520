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

static void put_any_text(struct trace_buffer *json, const char *key, const char *text)
{
    if (text) {
        json_key(json, key);
        json_string(json, text, strlen(text));
    }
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
    if (note->kind == NOTE_ACCESS)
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
    if (note->kind == NOTE_VALUE || note->kind == NOTE_KNOB) {
        json_value(json, note->type, data_of(note));
    } else if (note->kind == NOTE_ARRAY || note->kind == NOTE_SETTING) {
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
        if (note->kind < NOTE_OPERATION && note->is_argument == arguments)
            put_member(json, note);
    }
}

static void put_operation(struct trace_buffer *json, const struct note *note)
{
    json_next(json);
    json_name(json, note->name);
}

static void put_each(struct trace_buffer *json, const struct entry *entry, enum note_kind kind,
                     const char *opening, void (*put)(struct trace_buffer *, const struct note *),
                     const char *closing)
{
    json_raw(json, opening);
    FOR_NOTES(note, entry) {
        if (note->kind == kind)
            put(json, note);
    }
    json_raw(json, closing);
}

/* An object for each operation. */
static void put_settings(struct trace_buffer *json, const struct entry *entry)
{
    const char *opening = ",\"settings\":[{";
    FOR_NOTES(note, entry) {
        if (note->kind == NOTE_OPERATION) {
            json_raw(json, opening);
            opening = "},{";
        } else if (note->kind == NOTE_SETTING) {
            put_member(json, note);
        }
    }
    json_raw(json, "}]");
}

static void put_groups(struct trace_buffer *json, const struct entry *entry)
{
    bool has[NOTE_TENSOR + 1] = {false};
    FOR_NOTES(note, entry) {
        has[note->kind] = true;
    }
    if (has[NOTE_OPERATION])
        put_each(json, entry, NOTE_OPERATION, ",\"operations\":[", put_operation, "]");
    if (has[NOTE_SETTING])
        put_settings(json, entry);
    if (has[NOTE_KNOB])
        put_each(json, entry, NOTE_KNOB, ",\"knobs\":{", put_member, "}");
    if (has[NOTE_TENSOR])
        put_each(json, entry, NOTE_TENSOR, ",\"tensors\":[", put_access, "]");
    put_each(json, entry, NOTE_ACCESS, ",\"accesses\":[", put_access, "]");
}

/* These four tell one call from all others. */
static void put_identity(struct trace_buffer *json, const struct entry *entry)
{
    put_name(json, "function", entry->function->name);
    put_number(json, "process", entry->process);
    put_number(json, "thread", entry->thread);
    put_number(json, "time_ns", entry->start);
}

/* Each of these is said once. */
static void put_news(struct trace_buffer *json)
{
    static bool has_named_library, has_named_other;
    const char *other = __atomic_load_n(&trace_other_release, __ATOMIC_ACQUIRE);
    if (!has_named_library) {
        put_any_text(json, "library", trace_library.profile);
        put_any_text(json, "release", trace_library.release);
    }
    if (!has_named_other)
        put_any_text(json, "other_release", other);
    has_named_library = true;
    has_named_other = other;
}

static void put_line(struct trace_buffer *json, const struct entry *entry)
{
    json_raw(json, "{\"format\":1");
    put_identity(json, entry);
    put_number(json, "duration_ns", entry->stop - entry->start);
    json_raw(json, ",\"arguments\":{");
    put_members(json, entry, true);
    json_raw(json, "}");
    put_members(json, entry, false);
    if (entry->failed)
        json_raw(json, ",\"failed\":true");
    if (entry->function->is_deprecated)
        json_raw(json, ",\"deprecated\":true");
    put_groups(json, entry);
    put_news(json);
    json_raw(json, "}\n");
}

/* A reader of format 1 would take this line for a call, so it is of format 2. */
static void put_timing(struct trace_buffer *json, const struct noted_timing *timing)
{
    json_raw(json, "{\"format\":2");
    put_identity(json, &timing->entry);
    json_raw(json, ",\"gpu\":{");
    put_number(json, "device", timing->device);
    json_key(json, "stream");
    json_address(json, timing->stream);
    put_number(json, "time_ns", timing->start);
    put_number(json, "duration_ns", timing->duration);
    json_raw(json, "}}\n");
}

/* Only one thread may call this at a time. */
void trace_put_lines(struct trace_buffer *json, const struct trace_buffer *entries)
{
    for (size_t at = 0; at < entries->size;) {
        const struct entry *entry = (const void *)(entries->data + at);
        if (entry->is_timing)
            put_timing(json, (const void *)entry);
        else
            put_line(json, entry);
        at += entry->size;
    }
}
