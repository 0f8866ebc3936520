/* Names that a language or the checked layer has a use for, and types that cuDNN lacks. */
typedef enum { LISTED, TOY_FIRST = 0, native = -1 } toy_string;
typedef enum { TOY_HUGE = 1ull << 40 } toy_wide;
typedef struct toy_box_state *toy_box;
typedef struct toy_call_state *toy_call;
typedef struct toy_list_state *toy_list;
typedef struct {
    short hashCode; bool raw; toy_string toRaw; double values[2]; const float *data;
} toy_values;
typedef struct { toy_values inner; } toy_outer;
typedef void (*toy_hook)(void *data, const char *function, long call);

toy_result toy_box_open(const char *str, toy_box *box);
void toy_box_close(toy_box box);
void toy_put_inner(toy_box self, toy_box in);
toy_result toy_put_weight(toy_box self, int call);
toy_result toy_read_box(toy_box box, int *count, bool *len, toy_box *in);
toy_result toy_raise(short lambda);
/** Gives [back] the <bits> of a `fill`, as *they* are. */
toy_result toy_read_bits(unsigned *outcome);
toy_result toy_read_match(int type, const char *values, int *in, int *sys);

/* The library lacks these. */
toy_result toy_read_missing(int *value);
toy_result toy_call_open(toy_call *call);
void toy_call_close(toy_call call);
toy_result toy_list_open(toy_list *list, const char *name, int n_dims, const short dims[]);
toy_result toy_list_close(toy_list list);
void toy_put_list(toy_call call, toy_list toy, toy_wide package, uint8_t n_dims,
                  const int64_t index[]);
toy_result toy_put_flags(toy_call call, int n_dims, const bool flags[]);
toy_result toy_put_values(toy_call call, const toy_values *values);
toy_result toy_read_class(toy_call call, bool *wait, long *toString, toy_wide *wide);
toy_result toy_read_outer(toy_call call, toy_outer *outer);
toy_result toy_put_hook(toy_hook function, void *data, short level);
toy_result toy_put_error_hook(toy_hook hook, void *data);
toy_string toy_new(size_t size);
