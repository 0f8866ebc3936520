/* What JavaCPP's Parser misreads, and names that Java, C++ or libc have taken.
 * shapes.c says what each function does. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OLD __attribute__((deprecated))

typedef struct Thread *thread_t; /* java.lang has a Thread, JavaCPP a Pointer */
typedef thread_t worker_t;
typedef struct { int value; } Pointer;
typedef struct relic *relic_t OLD;
typedef void *blob_t;
typedef struct { int year; } antique_t OLD;
typedef void (*retired_fn)(void) OLD;
typedef enum { Long, Loader, java, EOF } words_t;
typedef struct {
    int errno, st_mtime, template, free, native, get, put;
    const int fixed;
    int rusty OLD;
    antique_t antique;
    retired_fn retired;
} awkward_t;
typedef struct {
    thread_t threads[2];
    blob_t blob;
    Pointer items[2];
    const char **names;
    char text[8];
    words_t words[2];
    long longs[2];
    size_t sizes[2];
    bool flags[2];
    int (*rows)[2];
} table_t;
#pragma pack(push, 1)
typedef struct { char tag; union { int whole; struct { char low; short high; }; }; } tight_t;
#pragma pack(pop)
typedef struct __attribute__((aligned(256))) { char first; } page_t;
typedef Pointer (*visit_fn)(Pointer item, thread_t thread, thread_t *all, words_t word, bool flag);
typedef long (*step_fn)(long value);
typedef struct { step_fn first, slots[3], grid[2][2]; } steps_t;
struct Frame { int whole; };
struct frame { double real; };

int stat(int template, int limit, int errno); /* sys/stat.h has another */
int delete(int value);
int load(void);
int notify(void);
OLD antique_t antique_of(relic_t relic, retired_fn retired);
antique_t modern(antique_t antique, relic_t relic, retired_fn retired);
void threads_open(worker_t *threads, const int *ids, size_t count);
void blob_open(blob_t *blob);
void allocate(void **memory, float **numbers, Pointer **item, const char **text);
int deep(int ***value);
int table_sum(const table_t *table);
long widths(long *wide, size_t *size, bool *flag, unsigned short *narrow, words_t *word);
int visit(visit_fn visitor);
long run_steps(const steps_t *steps, long value);
double add_frames(struct Frame *upper, struct frame *lower);
int utf8_length(const char *text);
int64_t evaluate(int macro, int a, int b);
Pointer absent_struct(thread_t *thread, int *values); /* missing from the library */

#define NO_THREAD ((worker_t)-1)
#define FIRST_ITEM ((Pointer *)16)
#define NO_VISITOR ((visit_fn)0)
#define LATIN "caf\xe9"
#define TRICKY "\\u000a\"\n*/"
#define NOT_A_NUMBER (0.0f / 0.0f)
#define SMALLEST (-9223372036854775807LL - 1)
#define U_DIVIDE(a, b) ((unsigned)(a) / (unsigned)(b))
#define U_REMAINDER(a, b) ((uint64_t)(a) % (uint64_t)(b))
#define U_SHIFT(a, b) ((unsigned)(a) >> ((b) & 31))
#define U_LESS(a, b) ((unsigned)(a) < (unsigned)(b))
#define WIDEN(a, b) ((int64_t)(unsigned)(a) + (signed char)(b))
#define NARROW(a, b) ((unsigned short)((a) ^ (b)) + (bool)(a))
#define EITHER(a, b) (!(a) || (b) > 7 ? ~(a) : -(b) / 3)
