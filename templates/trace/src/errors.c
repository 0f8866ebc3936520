/* Preserves the library's last error for the program.
 *
 * Reading the message clears it, and any failed call replaces it. So the tracer saves it
 * before the tracer or a hook calls the library, and returns it when the program asks.
 */
#include "support.h"

#include <stdio.h>

#define CAPACITY 4096

typedef void reader(char *message, size_t capacity);

static __thread char kept[CAPACITY];
static __thread bool is_fresh; /* The latest trace_guard found the message in `kept`. */

static bool read_error(char message[CAPACITY])
{
    static bool is_lacking;
    struct trace_function *function = trace_library.last_error;
    *message = '\0';
    if (!function || __atomic_load_n(&is_lacking, __ATOMIC_RELAXED))
        return false;
    reader *read = __atomic_load_n(&function->real, __ATOMIC_ACQUIRE);
    if (!read) {
        read = trace_look_up(function->symbol);
        __atomic_store_n(&function->real, (void *)read, __ATOMIC_RELEASE);
        __atomic_store_n(&is_lacking, !read, __ATOMIC_RELAXED);
    }
    if (read)
        read(message, CAPACITY);
    return *message;
}

void trace_guard(struct trace_call *call)
{
    char message[CAPACITY];
    if (call->is_guarding)
        return;
    call->is_guarding = true;
    is_fresh = read_error(message);
    if (is_fresh)
        snprintf(kept, sizeof kept, "%s", message);
}

void trace_unguard(struct trace_call *call)
{
    char message[CAPACITY];
    if (call->is_guarding)
        read_error(message);
    call->is_guarding = false;
}

const char *trace_reason(void)
{
    return is_fresh ? kept : NULL;
}

void trace_restore_error(char *message, size_t capacity)
{
    if (!message || !capacity)
        return;
    if (!*message)
        snprintf(message, capacity, "%s", kept);
    *kept = '\0';
}
