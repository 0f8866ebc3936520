/* older.json is what the first release's `cudnngen ir` made of this header. */
typedef struct {
    enum { OFF, ON } state : 1;
    enum mode { SLOW, FAST } mode : 1;
    struct inner { int n; } inner;
    union { int whole; float real; };
    void (*done)(void);
} flags_t;
typedef struct { int id; long double weight; } mixed_t;
typedef struct { int tag; struct { unsigned red : 5; }; } pixel_t;
typedef struct { int size; const char *name; } config_t;
#define CONFIG_INIT { 16, "x" }
extern struct { int major; } lib_version;
extern int lib_debug;
int lib_log(const char *format, ...);
#define lib_print lib_log
int configure(const config_t *config, flags_t *flags);
