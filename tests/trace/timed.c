/* Scenarios for GPU times, on the mock GPU. The first argument chooses one. */
#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver.h"
#include "traced_api.h"

#define THREADS 4

static struct stream streams[THREADS] = {{contexts}, {contexts + 1}, {contexts}, {contexts + 1}};

/* The shape tells the layers apart. */
static void layer(struct stream *stream, int n, float milliseconds)
{
    cudnnTensorDescriptor_t x;
    cudnnCreateTensorDescriptor(&x);
    cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NHWC, CUDNN_DATA_FLOAT, n, 3, 4, 5);
    cudnnScaleTensor((void *)stream, x, (void *)0x100, &milliseconds);
    cudnnDestroyTensorDescriptor(x);
}

static void synchronize(struct stream *stream)
{
    while (!is_idle(stream))
        usleep(1000);
}

/* It ends while the GPU is busy. The first call of the faster layer is the slowest of all. */
static void layers(void)
{
    for (int step = 0; step < 4; step++) {
        layer(streams, 1, step ? 1 : 500);
        layer(streams, 2, 11);
    }
    layer(streams + 1, 3, 2);
    layer(&null_stream, 4, 3);
    layer(streams, 5, -1);
    assert(!is_idle(streams) && get_current() == contexts);
}

static void *call_often(void *stream)
{
    for (int i = 1; i <= 200; i++) {
        layer(stream, i, 0.1f);
        if (i % 20 == 0)
            synchronize(stream), usleep(20000);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t each[THREADS];
    layer(streams, 1000, 1); /* cuDNN's own first calls are not what is being tested for races. */
    for (int i = 0; i < THREADS; i++)
        pthread_create(each + i, NULL, call_often, streams + i);
    for (int i = 0; i < THREADS; i++)
        pthread_join(each[i], NULL);
    printf("%d\n", count_events());
}

static void *call_during_capture(void *unused)
{
    set_current(contexts);
    layer(streams + 2, 3, 1);
    layer(&null_stream, 4, 1);
    usleep(20000);
    cudnnDestroy((void *)(streams + 2));
    return unused;
}

static void capture(void)
{
    pthread_t other;
    layer(streams, 1, 10);
    set_capturing(streams, true);
    layer(streams, 2, 1);
    pthread_create(&other, NULL, call_during_capture, NULL);
    pthread_join(other, NULL);
    set_capturing(streams, false);
    layer(streams, 5, 1);
}

static void resets(void)
{
    layer(streams, 1, 200); /* Only the handle's destruction waits for it. */
    cudnnDestroy((void *)streams);
    reset(contexts);
    layer(streams + 2, 2, 60000);
    reset(contexts);
    layer(streams, 3, 1);
}

static void forks(void)
{
    layer(streams, 1, 100);
    if (!fork())
        exit(0);
    wait(NULL);
}

/* The collector has ended by the second call. */
static void killed(void)
{
    layer(streams, 1, 1);
    usleep(500000);
    layer(streams, 2, 1);
    sleep(1);
    raise(SIGKILL);
}

static void hangs(void)
{
    layer(streams, 1, 3600000);
}

#define SCENARIO(name)                                                                           \
    if (strcmp(argv[1], #name) == 0)                                                             \
    return name(), 0

int main(int argc, char **argv)
{
    start_driver();
    set_current(contexts);
    SCENARIO(layers);
    SCENARIO(threads);
    SCENARIO(capture);
    SCENARIO(resets);
    SCENARIO(forks);
    SCENARIO(killed);
    SCENARIO(hangs);
    return 2;
}
