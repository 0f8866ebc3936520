/* JSON's scalars. With printf, integers alone would cost more than the rest of a line. */
#include "support.h"

#include <langinfo.h>
#include <math.h>
#include <stdio.h>

void json_unsigned(struct trace_buffer *json, uint64_t value)
{
    char digits[20], *end = digits + sizeof digits, *first = end;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    trace_append(json, first, (size_t)(end - first));
}

void json_signed(struct trace_buffer *json, int64_t value)
{
    if (value < 0)
        json_raw(json, "-");
    json_unsigned(json, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void json_real(struct trace_buffer *json, double value, bool is_double)
{
    if (!isfinite(value)) {
        json_name(json, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    } else if (!signbit(value) && value < 1e15 && value == (double)(int64_t)value) {
        json_signed(json, (int64_t)value);
        json_raw(json, ".0");
    } else {
        char text[40];
        snprintf(text, sizeof text, "%#.*g", is_double ? 17 : 9, value);
        /* The program's locale decides what printf takes for a point. */
        const char *radix = nl_langinfo(RADIXCHAR), *point = strstr(text, radix);
        const char *fraction = point + strlen(radix);
        size_t length = strcspn(fraction, "e"), kept = length;
        while (kept && fraction[kept - 1] == '0')
            kept--;
        trace_append(json, text, (size_t)(point - text));
        json_raw(json, kept ? "." : ".0");
        trace_append(json, fraction, kept);
        json_raw(json, fraction + length);
    }
}

/* As a string, since many readers of JSON round large numbers. */
void json_address(struct trace_buffer *json, const void *address)
{
    if (!address) {
        json_raw(json, "null");
        return;
    }
    char text[20], *end = text + sizeof text, *first = end;
    *--first = '"';
    for (uintptr_t rest = (uintptr_t)address; rest; rest >>= 4)
        *--first = "0123456789abcdef"[rest & 15];
    first = memcpy(first - 3, "\"0x", 3);
    trace_append(json, first, (size_t)(end - first));
}

/* Bytes beyond ASCII are read as Latin-1, so that no text can spoil a line. */
void json_string(struct trace_buffer *json, const char *text, size_t capacity)
{
    json_raw(json, "\"");
    for (size_t i = 0; i < capacity && text[i]; i++) {
        unsigned char byte = (unsigned char)text[i];
        char escaped[8];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            trace_append(json, escaped, (size_t)sprintf(escaped, "\\u%04x", byte));
        else
            trace_append(json, &byte, 1);
    }
    json_raw(json, "\"");
}
