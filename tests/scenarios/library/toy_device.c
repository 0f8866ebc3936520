/* The last part of toy.c. The device's memory is the host's, after a header. */

typedef struct { object head; char bytes[]; } block;
#define BLOCK(address) ((block *)((char *)(address) - offsetof(block, bytes)))

toy_result toy_reserve_v2(void **start, size_t size) {
    if (next_result || !size) return outcome();
    block *new = calloc(1, sizeof *new + size);
    snprintf(new->head.name, sizeof new->head.name, "block%d", ++made);
    new->head.round = this_round;
    *start = new->bytes;
    return TOY_OK;
}

toy_result toy_release(void *start) { return close_one(BLOCK(start)); }

toy_result toy_move(void *to, const void *from, size_t size, toy_way way) {
    if (size) say("move %zu bytes %s %s", size, way ? "from" : "to", name(BLOCK(way ? from : to)));
    if (size) memcpy(to, from, size);
    return outcome();
}

toy_result toy_lane_open(toy_lane *lane) { return *lane = (toy_lane)128, TOY_OK; }
toy_result toy_lane_close(toy_lane lane) { return (void)lane, TOY_OK; }

/* Scripts. */

static const char LOG[] = "all is well", IMAGE[] = {1, 0, 3};

toy_result toy_script_open(toy_script *script, const char *title, int n_lines,
                           const char *const *lines, const char *const *labels) {
    say("%s has %d lines", title, n_lines);
    for (int i = 0; i < n_lines; i++) say("%s: %s", labels[i], lines[i]);
    return open_one("script", script);
}

toy_result toy_script_close(toy_script *script) {
    close_one(*script);
    *script = NULL;
    return TOY_OK;
}

toy_result toy_script_load(toy_script *script, const void *image, int n_hints, void **hints) {
    say("image %s at %zu mod 8, %d hints at %zu", image, (size_t)image % 8, n_hints, (size_t)hints);
    return open_one("script", script);
}

toy_result toy_read_log_size(toy_script it, size_t *size) { return (void)it, *size = sizeof LOG, outcome(); }
toy_result toy_read_log(toy_script it, char *log) { return (void)it, strcpy(log, LOG), TOY_OK; }
toy_result toy_read_image_size(toy_script it, size_t *size) { return (void)it, *size = 3, TOY_OK; }
toy_result toy_read_image(toy_script it, char *image) { return (void)it, memcpy(image, IMAGE, 3), TOY_OK; }
toy_result toy_read_author(toy_script it, const char **author) { return *author = name(it), TOY_OK; }

/* An entry has its script's address, so it prints as that does. */
toy_result toy_read_entry(toy_script script, const char *name, toy_entry *entry) {
    *entry = strcmp(name, "main") ? NULL : (toy_entry)script;
    return TOY_OK;
}

/* It takes a block, a short, a double, and any more shorts that come before a null. */
toy_result toy_run_entry(const void *entry, toy_span extent, void **arguments, toy_lane lane) {
    say("%s over %d to %d on %zu", name(entry), extent.low, extent.high, (size_t)lane);
    say("with %s %d %g", name(BLOCK(*(void **)arguments[0])), *(short *)arguments[1],
        *(double *)arguments[2]);
    int more = 0, sum = 0;
    while (arguments[3 + more]) sum += *(short *)arguments[3 + more++];
    if (more) say("and %d more, which add up to %d", more, sum);
    return TOY_OK;
}

toy_result toy_read_level_count(int *count) { return *count = 11, TOY_OK; }

toy_result toy_read_levels(int *levels) {
    for (int i = 0; i < 11; i++) levels[i] = i;
    return TOY_OK;
}

/* Teams. */

toy_result toy_team_init(toy_team *team, toy_span id) {
    say("id %d %d", id.low, id.high);
    return open_one("team", team);
}

toy_result toy_team_init_with(toy_team *team, toy_span *config) {
    say("config %d", config ? config->high : -1);
    return open_one("team", team);
}

toy_result toy_team_close(toy_team team) { return close_one(team); }

toy_result toy_put_setting(toy_team team, toy_setting key, const void *value, size_t size) {
    if (size > sizeof OBJECT(team)->keys[key].items) return TOY_OTHER;
    memcpy(OBJECT(team)->keys[key].items, value, OBJECT(team)->keys[key].count = size);
    return TOY_OK;
}

toy_result toy_read_setting(toy_team team, toy_setting key, void *value, size_t size,
                            size_t *written) {
    *written = key == TOY_SETTING_MODE ? sizeof(toy_mode) : (size_t)OBJECT(team)->keys[key].count;
    if (key == TOY_SETTING_MODE ? size != *written : size < *written) return TOY_OTHER;
    memcpy(value, OBJECT(team)->keys[key].items, *written);
    return TOY_OK;
}

toy_result toy_run_scale(toy_team team, const float *gain, toy_turn turn, int rows, int columns,
                         float *matrix, int stride, int *total) {
    (void)turn, (void)matrix, (void)stride;
    if (OBJECT(team)->keys[TOY_SETTING_MODE].items[0] == TOY_ON_DEVICE) {
        say("gain at %zu, total at %zu", (size_t)gain, (size_t)total);
    } else {
        say("gain %g", *gain);
        *total = rows * columns;
    }
    return TOY_OK;
}

toy_result toy_run_sum(toy_format format, int length, const void *cells) {
    return (void)format, say("sum of %d at %zu", length, (size_t)cells), TOY_OK;
}

toy_result toy_run_fetch(int length, int width, void *target, int step) {
    return (void)target, say("fetch %d of %d bytes, %d apart", length, width, step), TOY_OK;
}

toy_result toy_run_spans(int n_spans, const toy_span *spans) {
    for (int i = 0; i < n_spans; i++) say("span %d %d", spans[i].low, spans[i].high);
    return TOY_OK;
}

toy_result toy_read_ticket(void **ticket) { return *ticket = (void *)(1ull << 40), TOY_OK; }
toy_result toy_run_ticket(void *ticket) { return say("ticket %zu", (size_t)ticket), TOY_OK; }
