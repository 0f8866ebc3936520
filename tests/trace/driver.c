/* See driver.h. It aborts at whatever would spoil a capture, or call the driver too late. */
#undef NDEBUG
#include "driver.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "traced_api.h"

#define RELAXED 2
#define LOCKED __attribute__((cleanup(unlock))) int locked = lock()

enum { INVALID_HANDLE = 400, NOT_READY = 600, DESTROYED = 709, IMPLICIT_CAPTURE = 906 };

struct event {
    struct context *context;
    unsigned long long id;
    int64_t time;
};

struct context contexts[2] = {{0, 1}, {1, 2}};
struct stream null_stream = {contexts};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct event events[100000];
static int event_count, captures;
static bool has_shut_down;
static __thread struct context *stack[4];
static __thread int depth, mode;

static int lock(void)
{
    pthread_mutex_lock(&mutex);
    assert(!has_shut_down);
    return 0;
}

static void unlock(int *unused)
{
    pthread_mutex_unlock(&mutex);
}

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static struct stream *named(void *stream)
{
    return stream ? stream : &null_stream;
}

/* Returns when the work will be done. */
static int64_t queue(struct stream *stream, int64_t nanoseconds)
{
    int64_t start = now() > stream->busy_until ? now() : stream->busy_until;
    return stream->busy_until = start + nanoseconds;
}

static void shut_down(void)
{
    LOCKED;
    has_shut_down = true;
}

void start_driver(void)
{
    atexit(shut_down);
}

void set_current(struct context *context)
{
    stack[depth] = context;
}

struct context *get_current(void)
{
    assert(!depth && !mode);
    return stack[depth];
}

void set_capturing(struct stream *stream, bool is_capturing)
{
    LOCKED;
    stream->is_capturing = is_capturing;
    captures += is_capturing ? 1 : -1;
}

void reset(struct context *context)
{
    LOCKED;
    context->id += 2;
}

bool is_idle(struct stream *stream)
{
    LOCKED;
    return stream->busy_until <= now();
}

int count_events(void)
{
    LOCKED;
    return event_count;
}

int cuThreadExchangeStreamCaptureMode(int *other)
{
    int earlier = mode;
    mode = *other;
    *other = earlier;
    return 0;
}

int cuStreamIsCapturing(void *stream, int *status)
{
    LOCKED;
    if (!stream && captures)
        return IMPLICIT_CAPTURE;
    *status = named(stream)->is_capturing;
    return 0;
}

int cuStreamGetCtx(void *stream, struct context **context)
{
    *context = stream ? named(stream)->context : stack[depth];
    return !*context;
}

int cuCtxPushCurrent_v2(struct context *context)
{
    stack[++depth] = context;
    return 0;
}

int cuCtxPopCurrent_v2(struct context **context)
{
    *context = stack[depth--];
    return 0;
}

int cuCtxGetDevice(int *device)
{
    *device = stack[depth]->device;
    return 0;
}

int cuCtxGetId(struct context *context, unsigned long long *id)
{
    LOCKED;
    *id = context->id;
    return 0;
}

int cuEventCreate(struct event **event, unsigned flags)
{
    LOCKED;
    *event = events + event_count++;
    **event = (struct event){stack[depth], stack[depth]->id};
    return 0;
}

int cuEventRecord(struct event *event, void *stream)
{
    LOCKED;
    assert(stream ? !named(stream)->is_capturing : !captures);
    if (event->context != named(stream)->context || event->id != event->context->id)
        return INVALID_HANDLE;
    event->time = queue(named(stream), 0);
    return 0;
}

int cuEventQuery(struct event *event)
{
    LOCKED;
    assert(!captures || mode == RELAXED);
    return event->id != event->context->id ? DESTROYED : event->time > now() ? NOT_READY : 0;
}

int cuEventElapsedTime(float *milliseconds, struct event *start, struct event *stop)
{
    int status = cuEventQuery(start) | cuEventQuery(stop);
    LOCKED;
    *milliseconds = (float)((stop->time - start->time) / 1e6);
    return start->context == stop->context ? status : INVALID_HANDLE;
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream)
{
    *stream = (void *)handle == &null_stream ? NULL : (void *)handle;
    return CUDNN_STATUS_SUCCESS;
}

/* Its kernel takes `factor` milliseconds. */
cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t tensor, void *memory,
                               const void *factor)
{
    LOCKED;
    struct stream *stream = (void *)handle;
    if (*(float *)factor < 0)
        return CUDNN_STATUS_BAD_PARAM;
    if (!stream->is_capturing)
        queue(stream, (int64_t)(*(float *)factor * 1e6));
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle)
{
    while (!is_idle((void *)handle))
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    return CUDNN_STATUS_SUCCESS;
}
