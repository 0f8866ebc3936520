/* Reads a value whose type a table describes, and writes it as JSON. */
#include "support.h"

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

const char *trace_enumerator(int64_t tag, int64_t value)
{
    const struct trace_type *type = trace_tagged(tag);
    const struct trace_name *row = type ? trace_row(&type->names, value) : NULL;
    return row ? row->name : NULL;
}

void json_array(struct trace_buffer *json, const struct trace_type *type, const char *values,
                size_t size)
{
    json_raw(json, "[");
    for (size_t at = 0; at < size; at += type->size) {
        json_next(json);
        json_value(json, type, values + at);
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

void json_value(struct trace_buffer *json, const struct trace_type *type, const char *value)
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
    case TRACE_ARRAY:
        json_array(json, type->element, value, type->size);
        break;
    case TRACE_RECORD:
        json_raw(json, "{");
        for (const struct trace_field *field = type->fields; field->name; field++) {
            json_key(json, field->name);
            json_value(json, field->type, value + field->offset);
        }
        json_raw(json, "}");
        break;
    }
}
