/* Writes JSON's scalars. printf would take longer on the integers than the rest of a line does. */
#include "support.h"

#include <langinfo.h>
#include <math.h>
#include <stdio.h>

void json_next(struct trace_buffer *json)
{
    if (json->size && json->data[json->size - 1] != '{' && json->data[json->size - 1] != '[')
        json_raw(json, ",");
}

void json_name(struct trace_buffer *json, const char *name)
{
    size_t length = strlen(name);
    char *place = trace_extend(json, length + 2);
    if (place) {
        place[0] = place[length + 1] = '"';
        memcpy(place + 1, name, length);
    }
}

void json_key(struct trace_buffer *json, const char *name)
{
    json_next(json);
    json_name(json, name);
    json_raw(json, ":");
}

/* Pads with zeros to `width` digits. */
static void put_digits(struct trace_buffer *json, uint64_t value, size_t width)
{
    size_t count = 1;
    for (uint64_t limit = 10; count < 20 && value >= limit; limit *= 10)
        count++;
    count = count > width ? count : width;
    char *place = trace_extend(json, count);
    for (; place && count--; value /= 10)
        place[count] = (char)('0' + value % 10);
}

void json_unsigned(struct trace_buffer *json, uint64_t value)
{
    put_digits(json, value, 1);
}

void json_signed(struct trace_buffer *json, int64_t value)
{
    if (value < 0)
        json_raw(json, "-");
    json_unsigned(json, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* A fast path for short decimals, such as 0.1. It is taken only if the digits read back exactly. */
static bool put_decimal(struct trace_buffer *json, double value, bool is_double)
{
    double size = signbit(value) ? -value : value;
    uint64_t scale = 10;
    for (size_t places = 1; places <= 15 && size * (double)scale < 1e15; places++, scale *= 10) {
        uint64_t digits = (uint64_t)(size * (double)scale + 0.5);
        double read = (double)digits / (double)scale;
        if ((is_double ? read : (float)read) == size) {
            if (signbit(value))
                json_raw(json, "-");
            put_digits(json, digits / scale, 1);
            json_raw(json, ".");
            put_digits(json, digits % scale, places);
            return true;
        }
    }
    return false;
}

void json_real(struct trace_buffer *json, double value, bool is_double)
{
    if (!isfinite(value)) {
        json_name(json, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    } else if (!put_decimal(json, value, is_double)) {
        /* printf uses the program's locale, whose decimal point may be a comma. */
        char text[48];
        snprintf(text, sizeof text, "%.*e", is_double ? 16 : 8, value);
        const char *radix = nl_langinfo(RADIXCHAR), *point = strstr(text, radix);
        trace_append(json, text, (size_t)(point - text));
        json_raw(json, ".");
        json_raw(json, point + strlen(radix));
    }
}

/* It is written as a string, since many readers of JSON round large numbers. */
void json_address(struct trace_buffer *json, const void *address)
{
    if (!address) {
        json_raw(json, "null");
        return;
    }
    unsigned long long rest = (uintptr_t)address;
    size_t count = (size_t)(67 - __builtin_clzll(rest)) / 4;
    char *place = trace_extend(json, count + 4);
    if (!place)
        return;
    memcpy(place, "\"0x", 3);
    place[count + 3] = '"';
    for (; count; rest >>= 4)
        place[2 + count--] = "0123456789abcdef"[rest & 15];
}

/* Bytes beyond ASCII are read as Latin-1, so that every line is valid JSON. */
void json_string(struct trace_buffer *json, const char *text, size_t size)
{
    json_raw(json, "\"");
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        char escaped[8];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            trace_append(json, escaped, (size_t)sprintf(escaped, "\\u%04x", byte));
        else
            trace_append(json, &byte, 1);
    }
    json_raw(json, "\"");
}
