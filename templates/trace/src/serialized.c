/* Recognises a plan that the program turned into text and later reads back, as JAX does. */
#include "backend.h"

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

void trace_recall_plan(struct node *plan, const char *text, int64_t count)
{
    const struct known_plan *original = known(hash_of(text, count));
    if (!original)
        return;
    plan->parts.size = 0;
    trace_append(&plan->parts, original->parts.data, original->parts.size);
    plan->engine = original->engine;
}
