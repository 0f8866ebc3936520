/* Stands for another library, whose handles the toy only passes on. */
typedef struct queue_state *queue_t;
