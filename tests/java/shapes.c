/* The library behind shapes.h. It leaves out absent_struct(), on purpose. */
#include <string.h>

#include "shapes.h"

int stat(int template, int limit, int errno) { return template * 100 + limit * 10 + errno; }
int delete(int value) { return -value; }
int load(void) { return 11; }
int notify(void) { return 12; }
antique_t antique_of(relic_t relic, retired_fn retired) { return (antique_t){1900}; }
antique_t modern(antique_t antique, relic_t relic, retired_fn retired) { return antique; }
void threads_open(worker_t *threads, const int *ids, size_t count) {
    for (size_t i = 0; i < count; i++) threads[i] = (thread_t)(intptr_t)ids[i];
}
void blob_open(blob_t *blob) { *blob = (blob_t)21; }
void allocate(void **memory, float **numbers, Pointer **item, const char **text) {
    static float some[] = {1, 2};
    static Pointer one = {5};
    *memory = (void *)22, *numbers = some, *item = &one, *text = "text";
}
int deep(int ***value) { return ***value; }
int table_sum(const table_t *table) {
    return (intptr_t)table->threads[1] + (intptr_t)table->blob + table->items[1].value +
           strlen(table->names[1]) + table->text[7] + table->words[1] + table->longs[1] +
           table->sizes[1] + table->flags[1] + table->rows[1][1];
}
long widths(long *wide, size_t *size, bool *flag, unsigned short *narrow, words_t *word) {
    wide[1] = -1, size[1] = (size_t)1 << 40, flag[1] = true, narrow[1] = 65535, word[1] = EOF;
    return -(1L << 40);
}
int visit(visit_fn visitor) {
    thread_t all[] = {(thread_t)1, (thread_t)20};
    return visitor((Pointer){100}, all[0], all, EOF, true).value;
}
long run_steps(const steps_t *steps, long value) {
    return steps->grid[1][0](steps->slots[2](steps->first(value)));
}
double add_frames(struct Frame *upper, struct frame *lower) { return upper->whole + lower->real; }
int utf8_length(const char *text) { return strlen(text); }

/* The C compiler's own answers, for Java's to be held against. */
int64_t evaluate(int macro, int a, int b) {
    switch (macro) {
    case 0: return U_DIVIDE(a, b);
    case 1: return U_REMAINDER(a, b);
    case 2: return U_SHIFT(a, b);
    case 3: return U_LESS(a, b);
    case 4: return WIDEN(a, b);
    case 5: return NARROW(a, b);
    default: return EITHER(a, b);
    }
}
