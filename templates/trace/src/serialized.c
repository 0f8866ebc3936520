/* Recognises a plan that the program turned into text and later reads back, as JAX does. */
#include "backend.h"

#define LONGEST_STRING 100

struct known_plan {
    uint64_t hash;
    struct trace_buffer parts;
    struct trace_engine engine;
};

static struct trace_buffer known_plans; /* The nodes' lock guards it. */

/* FNV-1a. Programs differ in whether they count the closing NUL. */
static uint64_t hash_of(const char *text, int64_t count)
{
    uint64_t hash = UINT64_C(14695981039346656037);
    for (int64_t i = 0; i < count && text[i]; i++)
        hash = (hash ^ (unsigned char)text[i]) * UINT64_C(1099511628211);
    return hash;
}

static const struct known_plan *known(uint64_t hash)
{
    for (size_t i = 0; i < TRACE_COUNT(struct known_plan, known_plans); i++)
        if (TRACE_AT(struct known_plan, known_plans, i).hash == hash)
            return &TRACE_AT(struct known_plan, known_plans, i);
    return NULL;
}

void trace_remember_plan(const struct node *plan, const char *text, int64_t count)
{
    struct known_plan copy = {hash_of(text, count), .engine = plan->engine};
    if (!plan->parts.size || known(copy.hash))
        return;
    trace_append(&copy.parts, plan->parts.data, plan->parts.size);
    trace_append(&known_plans, &copy, sizeof copy);
}

/* A report reads the graph from the text. Its long strings are kernels, and are emptied. */
static void record_text(struct trace_call *call, const void *plan, const char *text, int64_t count)
{
    struct trace_buffer kept = {0};
    size_t after_quote = 0;
    bool is_in_string = false, is_escaped = false;
    for (int64_t i = 0; i < count && text[i]; i++) {
        bool is_quote = text[i] == '"' && !is_escaped;
        is_escaped = text[i] == '\\' && !is_escaped;
        if (is_quote && is_in_string && kept.size - after_quote > LONGEST_STRING)
            kept.size = after_quote;
        trace_append(&kept, text + i, 1);
        if (is_quote)
            is_in_string = !is_in_string, after_quote = kept.size;
    }
    trace_append(&kept, "", 1);
    trace_record_address(call, "unknown_plan", plan);
    trace_string(call, "plan_text", kept.overflowed ? "" : kept.data);
    trace_free(&kept);
}

void trace_recall_plan(struct trace_call *call, struct node *plan, const char *text, int64_t count)
{
    const struct known_plan *original = known(hash_of(text, count));
    plan->parts.size = 0;
    plan->engine = original ? original->engine : (struct trace_engine){.is_known = false};
    if (original)
        trace_append(&plan->parts, original->parts.data, original->parts.size);
    else if (trace_is_recording)
        record_text(call, plan->descriptor, text, count);
}
