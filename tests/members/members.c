#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "members.h"

int flags_digest(const flags_t *f) { return f->ready + 10 * f->level + 100 * f->delta + 10000 * f->id; }

void kinds_fill(kinds_t *kinds) {
    *kinds = (kinds_t){true, HIGH, BACK, -2, 0xfedcba9876, -5, "one", "two", MIDDLE, 11, 12};
}

int mixed_id(const mixed_t *mixed) { return mixed->id; }

/* How far the address is from being aligned. */
int encode(map_t *out) {
    volatile uintptr_t address = (uintptr_t)out;
    return address % 64;
}

int config_is_default(const config_t *config) {
    static const config_t expected = CONFIG_INITIALIZER;
    return !memcmp(config, &expected, sizeof expected);
}

const char lib_version[] = "1.2.3";
int lib_debug = 5;
const int lib_table[4] = {2, 3, 5, 7};
spot_t lib_origin = {1, 2};
const char *lib_names[] = {"a", "b", NULL};
struct hidden { int secret; } lib_hidden = {42};
static int twice(int value) { return 2 * value; }
int (*lib_hook)(int) = twice;
int lib_renamed = 2;
int debug_level(void) { return lib_debug; }

int lib_log(char *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsprintf(out, format, arguments);
    va_end(arguments);
    return length;
}

struct text *make_text(void) {
    static struct text text = {5, "he\0lo"};
    return &text;
}

struct numbers *make_numbers(void) {
    static struct numbers numbers = {3, {7, 8, 9}};
    return &numbers;
}

long call_open(open_fn f) { return (long)f(); }
int call_pointer(pointer_fn f) { return *f(); }
int call_maker(maker_fn f, int value) { return f()(value); }
long address_of_destructor(void (*destroy)(void *)) { return (long)destroy; }

int sum_bytes(const unsigned char *data, const int8_t *more, int count) {
    int sum = 0;
    while (count--) sum += data[count] + more[count];
    return sum;
}

void clear_bytes(unsigned char *data, int count) { memset(data, 0, count); }

const char *lib_title;
