/* Objects are never freed, so that one which is used after its end prints as "closed". */
#include "toy.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROOM = 8, KEYS = TOY_KEY_SELF + 1 };

/* One struct serves every kind of handle. */
typedef struct object {
    char name[16];
    int round, turns, n_axes, sizes[ROOM], color[3];
    atomic_int users;
    toy_format format;
    void *kept, *data, *store;
    toy_listener listeners[2];
    toy_bell bell;
    struct { int64_t count, items[ROOM]; } keys[KEYS];
} object;
#define OBJECT(handle) ((object *)(handle))

static int this_round, made, next_result;
static bool is_quiet;
static uint64_t fill_bits;

static void say(const char *format, ...) {
    char line[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (!is_quiet) dprintf(STDOUT_FILENO, "C: %s\n", line);
}

static const char *name(const void *handle) { return handle ? OBJECT(handle)->name : "null"; }

static void say_numbers(const char *label, const int *numbers, int count) {
    char line[200] = "";
    for (int i = 0; i < count; i++) sprintf(line + strlen(line), " %d", numbers[i]);
    say("%s%s", label, line);
}

static toy_result outcome(void) {
    toy_result result = next_result;
    next_result = TOY_OK;
    return result;
}

static toy_result open_one(const char *kind, void *handle) {
    if (next_result) return outcome();
    object *new = *(object **)handle = calloc(1, sizeof *new);
    snprintf(new->name, sizeof new->name, "%s%d", kind, ++made);
    new->round = this_round;
    return TOY_OK;
}

/* A garbage collector may close the objects of an earlier scenario at any time. */
static toy_result close_one(void *handle) {
    if (OBJECT(handle)->round == this_round) say("close %s", name(handle));
    strcpy(OBJECT(handle)->name, "closed");
    return TOY_OK;
}

static size_t width(toy_format format) {
    return format == TOY_F64 ? 8 : format == TOY_F32 ? 4 : format == TOY_BYTE ? 1 : 2;
}

void toy_restart(void) { this_round++, made = next_result = is_quiet = 0; }
void toy_hush(bool quiet) { is_quiet = quiet; }
void toy_fail_next(int result) { next_result = result; }
const char *toy_explain(toy_result result) { return result ? "not good" : "good"; }
void toy_read_reason(char *text, size_t n_bytes) { snprintf(text, n_bytes, "the toy says no"); }

#define PLAIN(kind) \
    toy_result toy_##kind##_open(toy_##kind *it) { return open_one(#kind, it); } \
    toy_result toy_##kind##_close(toy_##kind it) { return close_one(it); }
PLAIN(session)
PLAIN(grid)
PLAIN(pool)

toy_result toy_put_queue(toy_session session, queue_t queue) {
    say("queue %zu", (size_t)(OBJECT(session)->kept = queue));
    return outcome();
}

toy_result toy_read_queue(toy_session session, queue_t *queue) {
    *queue = OBJECT(session)->kept;
    return TOY_OK;
}

/* Fails if another thread is using the session. */
toy_result toy_read_turn(toy_session session, int *turn) {
    int others = OBJECT(session)->users++;
    usleep(100);
    *turn = ++OBJECT(session)->turns;
    OBJECT(session)->users--;
    return others ? TOY_BUSY : TOY_OK;
}

/* Arrays. */

toy_result toy_put_grid(toy_grid grid, toy_format format, int n_axes, const int *sizes) {
    OBJECT(grid)->format = format, OBJECT(grid)->n_axes = n_axes;
    memcpy(OBJECT(grid)->sizes, sizes, sizeof OBJECT(grid)->sizes);
    return outcome();
}

toy_result toy_read_grid(toy_grid grid, int n_axes_room, toy_format *format, int *n_axes,
                         int *sizes) {
    *format = OBJECT(grid)->format, *n_axes = OBJECT(grid)->n_axes;
    memcpy(sizes, OBJECT(grid)->sizes, sizeof OBJECT(grid)->sizes);
    return TOY_OK;
}

toy_result toy_read_bytes(toy_grid grid, size_t *bytes) {
    *bytes = width(OBJECT(grid)->format);
    for (int i = 0; i < OBJECT(grid)->n_axes; i++) *bytes *= OBJECT(grid)->sizes[i];
    return TOY_OK;
}

toy_result toy_put_steps(toy_grid grid, const int *steps) {
    say_numbers("steps", steps, ROOM);
    return outcome();
}

toy_result toy_put_color(toy_grid grid, const int *color) {
    say_numbers("color", color, ROOM);
    memcpy(OBJECT(grid)->color, color, sizeof OBJECT(grid)->color);
    return outcome();
}

toy_result toy_read_color(toy_grid grid, int *color) {
    memcpy(color, OBJECT(grid)->color, sizeof OBJECT(grid)->color);
    return outcome();
}

toy_result toy_run_rows(int n_rows, const int *widths, const int *gaps, const int *cells) {
    say("%d rows", n_rows);
    say_numbers("widths", widths, ROOM);
    say_numbers("gaps", gaps, ROOM);
    say_numbers("cells", cells, ROOM);
    return outcome();
}

toy_result toy_run_grids(int n_grids, const toy_grid *grids) {
    char line[200] = "";
    for (int i = 0; i < ROOM; i++) sprintf(line + strlen(line), " %s", name(grids[i]));
    say("%d grids:%s", n_grids, line);
    return outcome();
}

/* It knows three, and says so even if it has room for fewer. */
toy_result toy_list_primes(int n_wanted, int *n_found, int *primes) {
    say("room for %d", n_wanted);
    memcpy(primes, (int[]){2, 3, 5}, sizeof(int[3]));
    *n_found = 3;
    return outcome();
}

/* It writes no NUL if the title fills the room. */
toy_result toy_read_title(int n_bytes, char *title) {
    for (int i = 0; i < n_bytes && i < 9; i++) title[i] = "toy story"[i];
    return outcome();
}

toy_result toy_run_span(const toy_span *span, const char *label, void *reserved) {
    say("%d to %d, %zu bytes, reserved %zu", span->low, span->high, strlen(label),
        (size_t)reserved);
    return outcome();
}

toy_result toy_read_span(toy_span *span) {
    span->high += 9;
    return outcome();
}

toy_result toy_read_needs(size_t *scratch, size_t *history) {
    say("history is %s", history ? "wanted" : "null");
    *scratch = history ? 16 : 4096;
    if (history) *history = 32;
    return outcome();
}

/* Device memory. */

static double factor(toy_grid grid, const void *number) {
    return OBJECT(grid)->format == TOY_F64 ? *(const double *)number : *(const float *)number;
}

toy_result toy_run_blend(toy_session session, const void *gain, toy_grid from, const void *source,
                         const void *keep, toy_grid to, void *target) {
    say("%.9g of %zu and %.9g of %zu", factor(from, gain), (size_t)source, factor(from, keep),
        (size_t)target);
    return outcome();
}

toy_result toy_run_bias(toy_session session, toy_grid layout, const void *bias) {
    say("bias %zu as %s", (size_t)bias, name(layout));
    return outcome();
}

toy_result toy_run_clear(queue_t queue, void *scratch, size_t scratch_bytes) {
    say("clear %zu bytes at %zu on %zu", scratch_bytes, (size_t)scratch, (size_t)queue);
    return outcome();
}

toy_result toy_run_poke(toy_device_ptr where) { return say("poke %zu", where), outcome(); }
toy_result toy_run_peek(uint64_t where) { return say("peek %zu", where), outcome(); }

toy_result toy_read_middle(toy_session session, const void *block, size_t block_bytes,
                           void **middle) {
    *middle = (char *)block + block_bytes / 2;
    return outcome();
}

toy_result toy_put_fill(toy_format format, const void *fill) {
    fill_bits = *(const uint64_t *)fill;
    return outcome();
}

toy_result toy_read_fill(toy_format format, void *fill) {
    memcpy(fill, &fill_bits, width(format));
    return outcome();
}

toy_result toy_put_border(toy_grid grid, const void *border) {
    border ? say("border %g", factor(grid, border)) : say("border null");
    return outcome();
}

/* Objects that keep things. Setters store their pointers even if they then fail. */

toy_result toy_put_pool(toy_pool pool, void *store, size_t store_bytes) {
    if (store) OBJECT(pool)->store = store;
    return outcome();
}

toy_result toy_put_shape(toy_pool pool, toy_grid shape) {
    OBJECT(pool)->kept = shape;
    return outcome();
}

toy_result toy_read_shape(toy_pool pool, toy_grid *shape) {
    *shape = OBJECT(pool)->kept;
    return outcome();
}

toy_result toy_run_pool(toy_pool pool) {
    say("%s has %zu and %s", name(pool), (size_t)OBJECT(pool)->store, name(OBJECT(pool)->kept));
    return outcome();
}

toy_result toy_view_open(toy_grid parent, toy_view *view) { return open_one("view", view); }
void toy_view_close(toy_view view) { close_one(view); }

toy_result toy_split(toy_grid parent, toy_view *view, int *rest) {
    *rest = 7;
    return open_one("view", view);
}

/* Callbacks. */

toy_result toy_alarm_open(toy_listener listener, void *data, toy_alarm *alarm) {
    if (listener) listener(data, 0);
    toy_result result = open_one("alarm", alarm);
    return result ? result : toy_put_listeners(*alarm, listener, NULL, data);
}

toy_result toy_alarm_close(toy_alarm alarm) { return close_one(alarm); }

/* If it fails, it keeps the listeners that it had. */
toy_result toy_put_listeners(toy_alarm alarm, toy_listener first, toy_listener second, void *data) {
    if (next_result) return outcome();
    OBJECT(alarm)->listeners[0] = first, OBJECT(alarm)->listeners[1] = second;
    OBJECT(alarm)->data = data;
    return TOY_OK;
}

toy_result toy_put_bell(toy_alarm alarm, toy_bell bell) {
    if (!next_result) OBJECT(alarm)->bell = bell;
    return outcome();
}

toy_result toy_run_alarm(toy_alarm alarm, int event) {
    object *it = OBJECT(alarm);
    for (int i = 0; i < 2; i++)
        if (it->listeners[i]) it->listeners[i](it->data, event + i);
    if (it->bell) it->bell(event);
    return outcome();
}

static toy_reporter the_reporter;
static void *reporter_data;

toy_result toy_put_reporter(toy_reporter reporter, void *data) {
    the_reporter = reporter, reporter_data = data;
    return outcome();
}

toy_result toy_run_report(void) {
    if (the_reporter) the_reporter(&(toy_span){4, 6}, "one\0two\0", reporter_data);
    else say("no reporter");
    return outcome();
}

/* Attributes. */

toy_result toy_node_open(toy_kind kind, toy_node *node) { return open_one("node", node); }
toy_result toy_node_close(toy_node node) { return close_one(node); }
toy_result toy_node_seal(toy_node node) { return say("seal %s", name(node)), outcome(); }

static size_t tag_width(toy_tag tag) {
    return tag == TOY_FLAG || tag == TOY_TEXT ? 1 : tag == TOY_FORMAT ? sizeof(toy_format) : 8;
}

toy_result toy_store(toy_node node, toy_key key, toy_tag tag, int64_t n_items, const void *items) {
    OBJECT(node)->keys[key].count = n_items;
    memcpy(OBJECT(node)->keys[key].items, items, n_items * tag_width(tag));
    for (int i = 0; tag == TOY_NODE && i < n_items; i++)
        say("%s holds %s", name(node), name(((const toy_node *)items)[i]));
    return outcome();
}

toy_result toy_load(toy_node node, toy_key key, toy_tag tag, int64_t room, int64_t *n_items,
                    void *items) {
    object *it = OBJECT(node);
    int turn;
    if (next_result) return next_result; /* Both tries of a getter must fail. */
    switch (key) {
    case TOY_KEY_HIDDEN:
    case TOY_KEY_HIDDEN_NODES:
        say("room for %d", (int)room);
        *n_items = room ? 2 : 0;
        if (room && key == TOY_KEY_HIDDEN) memcpy(items, (int64_t[]){11, 12}, 16);
        return TOY_OK;
    case TOY_KEY_WIDE: /* It ignores the tag, and claims more values than it has room for. */
        *n_items = 100000 + room;
        if (room) memset(items, 7, room * sizeof(int64_t));
        return TOY_OK;
    case TOY_KEY_SELF:
        *n_items = 1;
        if (room) *(void **)items = node;
        return TOY_OK;
    default:
        *n_items = it->keys[key].count;
        if (room) memcpy(items, it->keys[key].items, room * tag_width(tag));
        if (key != TOY_KEY_SESSION) return TOY_OK;
        return toy_read_turn((toy_session)it->keys[key].items[0], &turn);
    }
}

/* Awkward names. */

toy_result toy_box_open(const char *str, toy_box *box) {
    open_one("box", box);
    OBJECT(*box)->n_axes = strlen(str);
    return TOY_OK;
}

void toy_box_close(toy_box box) { close_one(box); }
void toy_put_inner(toy_box self, toy_box in) { OBJECT(self)->kept = in; }
toy_result toy_put_weight(toy_box self, int call) { return call; }
toy_result toy_raise(short lambda) { return lambda; }
toy_result toy_read_bits(unsigned *outcome) { return *outcome = fill_bits, TOY_OK; }

toy_result toy_read_box(toy_box box, int *count, bool *len, toy_box *in) {
    *count = OBJECT(box)->n_axes, *len = true, *in = OBJECT(box)->kept;
    return TOY_OK;
}

toy_result toy_read_match(int type, const char *values, int *in, int *sys) {
    *in = type + strlen(values);
    return TOY_OK;
}

#include "toy_device.c"
