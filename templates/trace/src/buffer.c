/* The two containers: growing buffers and sorted tables. */
#include "support.h"

#include <stdlib.h>

bool trace_grow(struct trace_buffer *buffer, size_t more)
{
    size_t capacity = 2 * (buffer->size + more);
    char *data = NULL;
    if (!buffer->overflowed && more < SIZE_MAX / 4)
        data = realloc(buffer->on_heap ? buffer->data : NULL, capacity);
    if (!data) {
        buffer->overflowed = true;
        buffer->capacity = buffer->size;
        return false;
    }
    if (!buffer->on_heap && buffer->size)
        memcpy(data, buffer->data, buffer->size);
    *buffer = (struct trace_buffer){data, buffer->size, capacity, .on_heap = true};
    return true;
}

void trace_free(struct trace_buffer *buffer)
{
    if (buffer->on_heap)
        free(buffer->data);
    *buffer = (struct trace_buffer){0};
}

static int compare_values(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

const void *trace_row(const struct trace_table *table, int64_t value)
{
    if (!table->count)
        return NULL;
    return bsearch(&value, table->rows, table->count, table->row_size, compare_values);
}
