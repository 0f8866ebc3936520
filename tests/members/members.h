/* Sizes and offsets are for x86-64 Linux. members.c says what each function does. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { LOW, MIDDLE, HIGH = 3 } level_t;
typedef enum { BACK = -1, STILL, FORTH } step_t;

typedef struct { unsigned ready : 1, level : 3; int delta : 5; int id; } flags_t;
typedef struct {
    bool on : 1;
    level_t level : 2;
    step_t step : 2;
    int : 0;
    char small : 3;
    unsigned : 2;
    uint64_t wide : 40;
    long long whole : 64;
    const char *first, *second;
    level_t plain;
    int bytes, storage;
} kinds_t;
typedef struct __attribute__((packed)) {
    unsigned char low : 3;
    uint64_t across : 64;
    int odd;
    flags_t flags;
} tight_t;
typedef union { unsigned nibble : 4; int half : 16; uint32_t all; } overlay_t;
typedef struct {
    int tag;
    union { struct { unsigned red : 5, green : 6, blue : 5; }; unsigned rgb; };
    union { struct { unsigned alpha : 8; }; unsigned extra; };
} pixel_t;
typedef struct { unsigned used : 1; union { int whole; float real; }; char tail[]; } slot_t;
int flags_digest(const flags_t *flags);
void kinds_fill(kinds_t *kinds);

typedef struct { int id; long double weight; } mixed_t;
int mixed_id(const mixed_t *mixed);

typedef struct { _Alignas(64) unsigned long long opaque[16]; } map_t;
typedef struct { char tag; map_t maps[2]; short last; } holder_t;
typedef union { map_t map; char text[130]; } either_t;
int encode(map_t *out);

typedef struct { size_t size; unsigned magic; int blocking; const char *name; } config_t;
typedef struct { float x, y; } spot_t;
typedef struct {
    spot_t corners[2];
    char title[8];
    char *note;
    union { int count; double ratio; };
    level_t level;
    flags_t flags;
    void (*done)(void);
    void *cookie;
} scene_t;
#define CONFIG_INITIALIZER { sizeof(config_t), 0xcafebeef, -1, NULL }
#define NAMED { .name = "caf\xc3\xa9" "!", .magic = 7 }
#define UNIT ((spot_t){ 1, -0.0 })
#define SCENE_INIT { { [1] = UNIT_BRACES }, "a\0b", "note", .ratio = 0.25, HIGH, \
                     { 1, .delta = -3, 9 }, .cookie = (void *)-1 }
#define UNIT_BRACES { 1.5, 2 }
#define MIXED_INIT { 4 }
int config_is_default(const config_t *config);

extern const char lib_version[];
extern int lib_debug;
extern const int lib_table[4];
extern spot_t lib_origin;
extern const char *lib_names[];
extern struct hidden lib_hidden;
extern int (*lib_hook)(int);
extern int lib_renamed __asm__("lib_renamed_v2");
#define LIB_RENAMED lib_renamed
extern const char *lib_title;
extern _Thread_local int lib_error;
int debug_level(void);

int lib_log(char *out, const char *format, ...);
#define lib_print lib_log

struct text { int len; char body[]; };
struct numbers { int count; short items[]; };
struct text *make_text(void);
struct numbers *make_numbers(void);

typedef struct ctx *ctx_t;
typedef ctx_t (*open_fn)(void);
typedef int *(*pointer_fn)(void);
typedef int (*unary_fn)(int);
typedef unary_fn (*maker_fn)(void);
long call_open(open_fn f);
int call_pointer(pointer_fn f);
int call_maker(maker_fn f, int value);

typedef void (*destructor_t)(void *);
#define TRANSIENT ((destructor_t)-1)
typedef struct { void (*release)(void *); } owner_t;
long address_of_destructor(void (*destroy)(void *));
int sum_bytes(const unsigned char *data, const int8_t *more, int count);
void clear_bytes(unsigned char *data, int count);

typedef struct visitor visitor_t;
typedef void (*visit_fn)(visitor_t self);
struct visitor { visit_fn visit; void (*leave)(struct visitor); unsigned depth : 4; };
