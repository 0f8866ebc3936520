/* A mock GPU, behind the driver's functions and a few of cuDNN's. A handle is its stream. */
#include <stdbool.h>
#include <stdint.h>

struct context {
    int device;
    unsigned long long id;
};

struct stream {
    struct context *context;
    int64_t busy_until;
    bool is_capturing;
};

extern struct context contexts[2];
extern struct stream null_stream;

void start_driver(void);
void set_current(struct context *context);
struct context *get_current(void);
void set_capturing(struct stream *stream, bool is_capturing); /* In global mode. */
void reset(struct context *context);
bool is_idle(struct stream *stream);
int count_events(void);
