/* Small enough to build often, with a place for each kind of fault. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LIMIT 12
#define TITLE "sample"
#define CATEGORY(code) ((code) / 1000 * 1000)

typedef enum { RED = 1, GREEN = 2 } color_t;
typedef struct { int first; int second; double weight; } pair_t;
typedef struct queue *queue_t;

int subtract(int left, int right);
int64_t widen(int64_t value);
void measure(queue_t queue, size_t *bytes);
void flags(bool one, bool two, bool three);
pair_t turn(pair_t pair, float angle);
const char *describe(color_t color);
int start(void);
int stop(void);
