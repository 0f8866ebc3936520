/* A library with one of each thing that a draft or a list of choices speaks of. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define GIZMO_VERSION_MAJOR 3
#define GIZMO_VERSION_MINOR 1
#define GIZMO_VERSION_MICRO 4
#define GIZMO_VERSION 30104

typedef enum { GIZMO_OK, GIZMO_ERROR_FULL, GIZMO_ERROR_EMPTY } gizmo_status;
typedef struct gizmo_box *gizmo_box_t;
typedef struct gizmo_lid *gizmo_lid_t;
typedef struct gizmo_queue *gizmo_stream_t;
typedef int gizmo_ticket;
typedef uint64_t gizmo_device_ptr;
typedef uint64_t gizmo_mask;
typedef struct { float x, y; } gizmo_point;
typedef void (*gizmo_listener)(const char *message, void *data);
typedef int (*gizmo_filter)(int value);

/** A sentence that no draft may copy. */
const char *gizmo_explain(gizmo_status status);
gizmo_status gizmo_get_version(int *version);
gizmo_status gizmo_box_open(gizmo_box_t *box);
gizmo_status gizmo_box_open_file(const char *path, gizmo_box_t *box);
gizmo_status gizmo_box_close(gizmo_box_t box);
gizmo_status gizmo_box_shake(gizmo_box_t box);
gizmo_status gizmo_box_set_sides(gizmo_box_t box, int n_sides, const int sides[]);
gizmo_status gizmo_box_get_color(gizmo_box_t box, float *rgba);
gizmo_status gizmo_box_get_label_length(gizmo_box_t box, size_t *length);
gizmo_status gizmo_box_get_label(gizmo_box_t box, char *label);
gizmo_status gizmo_box_get_room(gizmo_box_t box, int *shape, int rank, int *room);
gizmo_status gizmo_box_set_stream(gizmo_box_t box, gizmo_stream_t stream);
gizmo_status gizmo_box_scale(gizmo_box_t box, const float *alpha, float *x, size_t n);
gizmo_status gizmo_box_write(gizmo_box_t box, const void *data, size_t bytes);
gizmo_status gizmo_box_listen(gizmo_box_t box, gizmo_listener listener, void *data);
gizmo_status gizmo_lid_paint(gizmo_lid_t lid, gizmo_point at, const gizmo_point *to);
gizmo_status gizmo_ticket_new(gizmo_ticket *ticket);
gizmo_status gizmo_ticket_free(gizmo_ticket ticket);
gizmo_status gizmo_clear(gizmo_device_ptr memory, gizmo_mask mask);
gizmo_status gizmo_run(int count, const char **words);

gizmo_status gizmo_print(const char *format, ...);
gizmo_status gizmo_keep_if(gizmo_filter filter);
gizmo_status gizmo_log_to(FILE *file);
void *gizmo_scratch(size_t bytes);
