/* The library behind all.h. It leaves out absent(), on purpose. */
#include <string.h>

#include "all.h"

void scale(float *x, int n) {
    for (int i = 0; i < n; i++) x[i] *= 2;
}

status_t run(flag_t flag, sign_t sign) {
    return flag == FLAG_TOP && sign == SIGN_LOW ? (status_t)3015 : STATUS_BAD;
}
status_t run_old(void) { return STATUS_OLD; }

/* describe() leaves what it saw for describe_v2() to return. */
static int described;
size_t workspace(size_t n) { return n + 1; }
void describe(const dims_t a, const int b[], const desc_t c, const desc_t d[]) {
    described = a[3] * 1000 + b[1] * 100 + (int)(intptr_t)c * 10 + (int)(intptr_t)d[1];
}
int describe_v2(desc_t c) { return described + (int)(intptr_t)c; }
int keywords(int lambda, int type, int in, int self, int final, int from) {
    return ((((lambda * 10 + type) * 10 + in) * 10 + self) * 10 + final) * 10 + from;
}
int unnamed(int whole, double real) { return whole + (int)(real * 10); }
size_t name_of(char *buffer) { return strlen(strcpy(buffer, "cases")); }

static int bumps;
int bump(void) { return ++bumps; }

int set_logger(log_fn logger, void *user) {
    perf_t perf = {3, 1.5f, (size_t)1 << 40, {7, 8, 9}};
    if (logger) logger(2, user, &perf, "hello");
    return logger != NULL;
}

static int add(int left, int right) { return left + right; }
session session_open(int id) { return (session)(intptr_t)id; }
context_t context_echo(context_t context) { return context; }
point_t point_scale(point_t point, float factor) {
    return (point_t){point.x * factor, point.y * factor};
}
double frame_sum(frame_t frame) {
    return frame.values[0] + frame.values[1] + frame.values[2] + frame.origin.y;
}
int number_whole(number_t number) { return number.whole; }
float vector_sum(const vector_t *vector) {
    return vector->lanes[0] + vector->lanes[1] + vector->lanes[2] + vector->lanes[3];
}
int apply(int (*operation)(int, int), int left, int right) { return operation(left, right); }
int operations_run(const operations_t *operations, int left, int right) {
    return operations->combine(left, right);
}
binary_fn *adder(void) { return add; }
int64_t grid_corner(const int64_t grid[2][3]) { return grid[1][2]; }
bool is_odd(uint8_t value) { return value & 1; }
tiny_t tiny_echo(tiny_t value) { return value; }
huge_t huge_echo(huge_t value) { return value; }
const char *label_of(const mixed_t *mixed) { return mixed->flag ? mixed->label : NULL; }
int count_names(const char *const *names) { return *names ? 1 + count_names(names + 1) : 0; }
int is_null_file(FILE *file) { return file == NULL; }
int renamed(void) { return 2; }
int yield(int value) { return value + 1; }
