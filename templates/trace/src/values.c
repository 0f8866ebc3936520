/* The arguments and the result of a call, written into its line. */
#include "support.h"

/* A call may have failed because its count is wrong, so long arrays are then left unread. */
#define MOST_READ_AFTER_FAILURE 8

#define READ(type, address) (*(type *)memcpy(&(type){0}, address, sizeof(type)))

int64_t trace_integer_at(const struct trace_type *type, const void *value)
{
    bool is_signed = type->kind == TRACE_SIGNED;
    switch (type->size) {
    case 1:
        return is_signed ? (int64_t)READ(int8_t, value) : READ(uint8_t, value);
    case 2:
        return is_signed ? (int64_t)READ(int16_t, value) : READ(uint16_t, value);
    case 4:
        return is_signed ? (int64_t)READ(int32_t, value) : READ(uint32_t, value);
    default:
        return READ(int64_t, value);
    }
}

double trace_real_at(const void *value, bool is_double)
{
    return is_double ? READ(double, value) : READ(float, value);
}

const struct trace_type *trace_tagged(int64_t tag)
{
    const struct trace_tag *row = trace_row(&trace_library.tags, tag);
    return row ? row->type : NULL;
}

static void put_value(struct trace_buffer *json, const struct trace_type *type, const char *value);

static void put_array(struct trace_buffer *json, const struct trace_type *type, const char *values,
                      size_t count)
{
    json_raw(json, "[");
    for (size_t i = 0; i < count; i++) {
        json_next(json);
        put_value(json, type, values + i * type->size);
    }
    json_raw(json, "]");
}

static void put_integer(struct trace_buffer *json, const struct trace_type *type, int64_t value)
{
    const struct trace_name *enumerator = trace_row(&type->names, value);
    if (enumerator)
        json_name(json, enumerator->name);
    else if (type->kind == TRACE_SIGNED)
        json_signed(json, value);
    else
        json_unsigned(json, (uint64_t)value);
}

static void put_value(struct trace_buffer *json, const struct trace_type *type, const char *value)
{
    switch (type->kind) {
    case TRACE_SIGNED:
    case TRACE_UNSIGNED:
        put_integer(json, type, trace_integer_at(type, value));
        break;
    case TRACE_BOOL:
        json_raw(json, *value ? "true" : "false");
        break;
    case TRACE_REAL:
        json_real(json, trace_real_at(value, type->size == 8), type->size == 8);
        break;
    case TRACE_ADDRESS:
        json_address(json, READ(void *, value));
        break;
    case TRACE_STRING:
        if (READ(char *, value))
            json_string(json, READ(char *, value), SIZE_MAX);
        else
            json_raw(json, "null");
        break;
    case TRACE_ARRAY:
        put_array(json, type->element, value, type->size ? type->size / type->element->size : 0);
        break;
    case TRACE_RECORD:
        json_raw(json, "{");
        for (const struct trace_field *field = type->fields; field->name; field++) {
            json_key(json, field->name);
            put_value(json, field->type, value + field->offset);
        }
        json_raw(json, "}");
        break;
    }
}

/* Starts an argument. If it cannot be read, its address is all there is to say. */
static bool begin(struct trace_call *call, const char *name, const void *address, bool readable)
{
    json_key(&call->line, name);
    if (!address || !readable)
        json_address(&call->line, address);
    return address && readable;
}

void trace_value(struct trace_call *call, const char *name, const struct trace_type *type,
                 const void *value)
{
    if (begin(call, name, value, true))
        put_value(&call->line, type, value);
}

void trace_output(struct trace_call *call, const char *name, const struct trace_type *type,
                  const void *value)
{
    if (begin(call, name, value, !call->failed))
        put_value(&call->line, type, value);
}

void trace_input_array(struct trace_call *call, const char *name, const struct trace_type *type,
                       const void *values, int64_t count)
{
    bool is_trusted = count >= 0 && (!call->failed || count <= MOST_READ_AFTER_FAILURE);
    if (begin(call, name, values, type && is_trusted))
        put_array(&call->line, type, values, (size_t)count);
}

void trace_output_array(struct trace_call *call, const char *name, const struct trace_type *type,
                        const void *values, int64_t count)
{
    trace_input_array(call, name, type, values, call->failed ? -1 : count);
}

void trace_output_string(struct trace_call *call, const char *name, const char *text,
                         size_t capacity)
{
    if (begin(call, name, text, !call->failed))
        json_string(&call->line, text, capacity);
}

void trace_scale(struct trace_call *call, const char *name, const void *factor, bool is_double)
{
    if (begin(call, name, factor, true))
        json_real(&call->line, trace_real_at(factor, is_double), is_double);
}

void trace_lifetime(struct trace_call *call, const char *event, const char *type,
                    const void *handle)
{
    if (!handle)
        return;
    json_key(&call->line, event);
    json_raw(&call->line, "{\"type\":");
    json_name(&call->line, type);
    json_key(&call->line, "address");
    json_address(&call->line, handle);
    json_raw(&call->line, "}");
}
