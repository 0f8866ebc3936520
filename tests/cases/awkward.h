/* Shapes that cuDNN does not have and other libraries do. cases.c says what each does. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct session *session; /* the tag is bound as struct_session */
typedef void *context_t;
typedef struct { float x, y; } point_t;
typedef struct { double values[3]; point_t origin; } frame_t;
typedef union { int whole; float real; } number_t;
typedef struct __attribute__((aligned(16))) { float lanes[4]; } vector_t; /* aligned to 16 */
typedef struct { int count; int items[]; } list_t; /* 4 bytes */
typedef struct { long wide; bool flag; int8_t small; const char *label; } mixed_t;
typedef struct { int type; int class; int self; int address; int position; } words_t;
typedef enum __attribute__((packed)) { TINY_ONE = 1, TINY_TOP = 200 } tiny_t; /* 1 byte */
typedef enum { HUGE_TOP = 0x100000000 } huge_t;                               /* 8 bytes */
typedef enum { None, match, native } reserved_t;
typedef int binary_fn(int left, int right);
typedef struct { binary_fn *combine; void (*reset)(void); } operations_t;

session session_open(int id); /* its address is id */
context_t context_echo(context_t context);
point_t point_scale(point_t point, float factor);
double frame_sum(frame_t frame);
int number_whole(number_t number);
float vector_sum(const vector_t *vector);
int apply(int (*operation)(int left, int right), int left, int right);
int operations_run(const operations_t *operations, int left, int right);
binary_fn *adder(void);
int64_t grid_corner(const int64_t grid[2][3]);
bool is_odd(uint8_t value);
tiny_t tiny_echo(tiny_t value);
huge_t huge_echo(huge_t value);
const char *label_of(const mixed_t *mixed);
int count_names(const char *const *names); /* up to a null pointer */
int is_null_file(FILE *file);
int renamed(void) __asm__("renamed_v2"); /* gives 2 */
int yield(int value);                    /* gives value + 1 */

int print_all(const char *format, ...); /* skipped in Java */
extern int counter;

/* Each of these is reported as skipped. */
int print_list(const char *format, va_list arguments);
long double precise(void);
static inline int inlined(void) { return 1; }

static const int LIMIT = 12;
#define FAVOURITE TINY_TOP
#define IS_BIG(size) ((size) > 100 && (size) % 2 == 0 ? 1 : -1)
#define HIGH_WORD(value) ((value) >> 32)
#define BIT(index) (1U << (index))
#define LOW_BYTE(value) ((unsigned char)~(value))
#define ENDLESS (1.0 / 0.0)
#define CAFE "caf\xc3\xa9\n"
#define ALL_ONES ((context_t)-1)
