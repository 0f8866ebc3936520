/* A library with other habits than cuDNN's. It prints what it receives. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "queue.h"

typedef enum { TOY_OK, TOY_BUSY, TOY_OTHER, TOY_RUNTIME = 100 } toy_result;
typedef enum { TOY_F32, TOY_F64, TOY_HALF, TOY_BRAIN, TOY_BYTE, TOY_ODD = 7 } toy_format;
typedef uint64_t toy_device_ptr;
typedef struct { int low, high; } toy_span;

void toy_restart(void);
void toy_hush(bool quiet);
const char *toy_explain(toy_result result);
void toy_read_reason(char *text, size_t n_bytes);
/** Makes the next call that can fail return `result`. */
void toy_fail_next(int result);

typedef struct toy_session_state *toy_session;
toy_result toy_session_open(toy_session *session);
toy_result toy_session_close(toy_session session);
toy_result toy_put_queue(toy_session session, queue_t queue);
toy_result toy_read_queue(toy_session session, queue_t *queue);
toy_result toy_read_turn(toy_session session, int *turn);

/* Arrays. A grid lays out device memory. */
typedef struct toy_grid_state *toy_grid;
toy_result toy_grid_open(toy_grid *grid);
toy_result toy_grid_close(toy_grid grid);
toy_result toy_put_grid(toy_grid grid, toy_format format, int n_axes, const int *sizes);
toy_result toy_read_grid(toy_grid grid, int n_axes_room, toy_format *format, int *n_axes,
                         int *sizes);
toy_result toy_read_bytes(toy_grid grid, size_t *bytes);
toy_result toy_put_steps(toy_grid grid, const int *steps);
toy_result toy_put_color(toy_grid grid, const int *color);
toy_result toy_read_color(toy_grid grid, int *color);
toy_result toy_run_rows(int n_rows, const int *widths, const int *gaps, const int *cells);
toy_result toy_run_grids(int n_grids, const toy_grid *grids);
toy_result toy_list_primes(int n_wanted, int *n_found, int *primes);
toy_result toy_read_title(int n_bytes, char *title);
toy_result toy_run_span(const toy_span *span, const char *label, void *reserved);
toy_result toy_read_span(toy_span *span);
toy_result toy_read_needs(size_t *scratch, size_t *history);

/* Device memory, and numbers whose type follows from it. */
toy_result toy_run_blend(toy_session session, const void *gain, toy_grid from, const void *source,
                         const void *keep, toy_grid to, void *target);
toy_result toy_run_bias(toy_session session, toy_grid layout, const void *bias);
toy_result toy_run_clear(queue_t queue, void *scratch, size_t scratch_bytes);
toy_result toy_run_poke(toy_device_ptr where);
toy_result toy_run_peek(uint64_t where);
toy_result toy_read_middle(toy_session session, const void *block, size_t block_bytes,
                           void **middle);
toy_result toy_put_fill(toy_format format, const void *fill);
toy_result toy_read_fill(toy_format format, void *fill);
toy_result toy_put_border(toy_grid grid, const void *border);

/* Objects that keep things. */
typedef struct toy_pool_state *toy_pool;
toy_result toy_pool_open(toy_pool *pool);
toy_result toy_pool_close(toy_pool pool);
toy_result toy_put_pool(toy_pool pool, void *store, size_t store_bytes);
toy_result toy_put_shape(toy_pool pool, toy_grid shape);
toy_result toy_read_shape(toy_pool pool, toy_grid *shape);
toy_result toy_run_pool(toy_pool pool);

typedef struct toy_view_state *toy_view;
toy_result toy_view_open(toy_grid parent, toy_view *view);
void toy_view_close(toy_view view);
toy_result toy_split(toy_grid parent, toy_view *view, int *rest);

/* Callbacks. */
typedef void (*toy_listener)(void *data, int event);
typedef void (*toy_bell)(int event);
typedef void (*toy_reporter)(const toy_span *span, const char *lines, void *data);
typedef struct toy_alarm_state *toy_alarm;
toy_result toy_alarm_open(toy_listener listener, void *data, toy_alarm *alarm);
toy_result toy_alarm_close(toy_alarm alarm);
toy_result toy_put_listeners(toy_alarm alarm, toy_listener first, toy_listener second, void *data);
toy_result toy_put_bell(toy_alarm alarm, toy_bell bell);
toy_result toy_run_alarm(toy_alarm alarm, int event);
toy_result toy_put_reporter(toy_reporter reporter, void *data);
toy_result toy_run_report(void);

/* Attributes. */
typedef enum { TOY_LEAF, TOY_TREE } toy_kind;
typedef enum {
    TOY_SESSION, TOY_NODE, TOY_FORMAT, TOY_FLAG, TOY_WHOLE, TOY_TEXT
} toy_tag;
typedef enum {
    TOY_KEY_SIZES, TOY_KEY_NAME, TOY_KEY_FORMAT, TOY_KEY_CHILDREN, TOY_KEY_SESSION,
    TOY_KEY_HIDDEN, TOY_KEY_HIDDEN_NODES, TOY_KEY_WIDE, TOY_KEY_SELF
} toy_key;
typedef struct toy_node_state *toy_node;
toy_result toy_node_open(toy_kind kind, toy_node *node);
toy_result toy_node_close(toy_node node);
toy_result toy_node_seal(toy_node node);
toy_result toy_store(toy_node node, toy_key key, toy_tag tag, int64_t n_items, const void *items);
toy_result toy_load(toy_node node, toy_key key, toy_tag tag, int64_t room, int64_t *n_items,
                    void *items);

#include "toy_awkward.h"
#include "toy_device.h"
