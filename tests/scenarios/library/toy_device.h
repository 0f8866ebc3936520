/* The habits of a runtime, a compiler and a library of linear algebra. */

/* Memory that the caller owns, and a queue that it owns. */
typedef enum { TOY_UP, TOY_DOWN } toy_way;
toy_result toy_reserve_v2(void **block, size_t size);
toy_result toy_release(void *block);
toy_result toy_move(void *to, const void *from, size_t size, toy_way way);
typedef struct queue_state *toy_lane;
toy_result toy_lane_open(toy_lane *lane);
toy_result toy_lane_close(toy_lane lane);

/* A script is closed through a pointer. Its entries are parts of it. */
typedef struct toy_script_state *toy_script;
typedef struct toy_entry_state *toy_entry;
toy_result toy_script_open(toy_script *script, const char *title, int n_lines,
                           const char *const *lines, const char *const *labels);
toy_result toy_script_close(toy_script *script);
toy_result toy_script_load(toy_script *script, const void *image, int n_hints, void **hints);
toy_result toy_read_log_size(toy_script script, size_t *size);
toy_result toy_read_log(toy_script script, char *log);
toy_result toy_read_image_size(toy_script script, size_t *size);
toy_result toy_read_image(toy_script script, char *image);
toy_result toy_read_author(toy_script script, const char **author);
toy_result toy_read_entry(toy_script script, const char *name, toy_entry *entry);
toy_result toy_run_entry(const void *entry, toy_span extent, void **arguments, toy_lane lane);
toy_result toy_read_level_count(int *count);
toy_result toy_read_levels(int *levels);

/* A team points to a complete struct, is made by init calls, and has a pointer mode. */
typedef struct { char hidden[8]; } toy_team_storage;
typedef toy_team_storage *toy_team;
typedef enum { TOY_SETTING_MODE, TOY_SETTING_NAME } toy_setting;
typedef enum { TOY_ON_HOST, TOY_ON_DEVICE } toy_mode;
typedef enum { TOY_UPRIGHT, TOY_TURNED } toy_turn;
toy_result toy_team_init(toy_team *team, toy_span id);
toy_result toy_team_init_with(toy_team *team, toy_span *config);
toy_result toy_team_close(toy_team team);
toy_result toy_put_setting(toy_team team, toy_setting key, const void *value, size_t size);
toy_result toy_read_setting(toy_team team, toy_setting key, void *value, size_t size,
                            size_t *written);
toy_result toy_run_scale(toy_team team, const float *gain, toy_turn turn, int rows, int columns,
                         float *matrix, int stride, int *total);
toy_result toy_run_sum(toy_format format, int length, const void *cells);
toy_result toy_run_fetch(int length, int width, void *target, int step);
toy_result toy_run_spans(int n_spans, const toy_span *spans);
toy_result toy_read_ticket(void **ticket);
toy_result toy_run_ticket(void *ticket);
