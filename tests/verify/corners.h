/* Corners of C that real headers, or invented ones, have shown to be easy to get wrong. */
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* A macro that comes back to its own name, as in cuda.h. */
#define VERSIONED(name) name
#define same VERSIONED(same)
int same(int);
int through(int a);
#define through(a) through(a)

/* A macro that forwards to a name which is itself a macro. */
int old(int), newer(int), shifted(int);
#define use_old(a) old(a)
#define old newer
#define shifted(a) shifted((a) + 1)
#define use_shifted(a) shifted(a)

/* The struct takes the last integer register, after a float has taken the first. */
typedef struct { long whole; double real; } halves_t;
void last_register(int, int, int, int, int, float, halves_t);
void no_float_yet(int, int, int, int, int, halves_t, float);
void room_to_spare(int, int, int, int, float, halves_t);

#define CAST_TEXT ((const char *)"abc")
#define NO_TEXT ((const char *)0)
#define NOT_A_NUMBER (0.0 / 0.0)
#define ALIGN_UP(x) (((x) + sizeof(long) - 1) & ~(sizeof(long) - 1))
#define RATIO(a, b) ((a) / (b))
#define OPPOSITE(a) ((a) / -1)
static const char UNENDED[2] = "ab";

typedef struct queue *queue_t;
typedef const struct queue *const_queue_t;
typedef int unary_fn(int);
unary_fn declared_by_its_type;
int no_prototype();
int one_name(void) __asm__("shared"), other_name(void) __asm__("shared");
time_t foreign(struct tm *time, int_fast16_t fast, const_queue_t queue);
void (*returns_callback(int, void (*)(int)))(int);
struct with_bits { int plain; struct { unsigned flag : 1; int beside; }; };
typedef union { int *a; long *b; } either_t __attribute__((transparent_union));
void takes_variadic(const char *(*format)(const char *, ...));

/* In a class, Python rewrites a name that starts with two underscores. From png.h. */
typedef struct { short bits; } __half;
typedef void (*on_half_t)(__half *value);
