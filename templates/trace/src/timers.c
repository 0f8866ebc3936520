/* Times calls on the GPU, by an event before and after each on its stream.
 *
 * The program never waits for an event. A thread of ours collects those that have passed, and
 * records each time on a line of its own.
 */
#include "driver.h"
#include "notes.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define COLLECTION_INTERVAL (5 * TRACE_MILLISECOND)
#define IDLE_COLLECTIONS 40 /* After these the collector ends, so as not to keep a process alive. */
#define LONGEST_WAIT_AT_EXIT (1000 * TRACE_MILLISECOND)
/* The driver gives the time between events as a float, which is coarse for distant ones. */
#define OLDEST_ANCHOR (500 * TRACE_MILLISECOND)

/* Events belong to a context. One that was reset keeps its address, and gets a new id. */
struct context {
    struct context *next;
    void *address;
    unsigned long long id;
    int device;
    struct trace_timer *spare;
    struct trace_timer *anchor; /* Its first event passed at `anchored`, on the host's clock. */
    int64_t anchored;
};

struct trace_timer {
    struct trace_timer *next;
    struct context *context;
    void *stream, *start, *stop;
    int64_t queued; /* Just before `start` was. */
    struct entry call;
};

/* To take both locks, take `collecting` first. It also guards the anchors. */
static struct timers {
    pthread_mutex_t lock, collecting;
    struct context *contexts;
    struct trace_timer *running; /* The latest first. */
    bool has_collector, is_over;
} timers = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, .contexts = NULL};

/* While any thread captures a graph in global mode, a thread that is not relaxed would spoil the
 * capture by asking about an event. Returns the mode that it replaces. */
static int set_capture_mode(int mode)
{
    trace_driver()->cuThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

static void push(struct trace_timer **list, struct trace_timer *timer)
{
    timer->next = *list;
    *list = timer;
}

static void put_back(struct trace_timer *timer)
{
    pthread_mutex_lock(&timers.lock);
    push(&timer->context->spare, timer);
    pthread_mutex_unlock(&timers.lock);
}

/* ---- Collecting. ---- */

static bool elapsed(int64_t *nanoseconds, void *start, void *stop)
{
    float milliseconds = 0;
    bool is_known = !trace_driver()->cuEventElapsedTime(&milliseconds, start, stop);
    *nanoseconds = (int64_t)(milliseconds * (double)TRACE_MILLISECOND + 0.5);
    return is_known;
}

/* When a timer started, on the host's clock. Reading the GPU's clock would take a wait. But no
 * event passes before it is queued or after it is collected, and each such bound corrects the
 * anchor. It is right to some microseconds once a call has found its stream idle. */
static int64_t start_of(struct trace_timer *timer, int64_t duration)
{
    struct context *context = timer->context;
    int64_t since = 0;
    bool is_anchored = context->anchor && elapsed(&since, context->anchor->start, timer->start);
    int64_t start = is_anchored ? context->anchored + since : timer->queued;
    start = trace_least(start, trace_clock() - duration);
    start = start < timer->queued ? timer->queued : start;
    if (is_anchored && since < OLDEST_ANCHOR) {
        context->anchored = start - since;
        return start;
    }
    if (context->anchor)
        put_back(context->anchor);
    context->anchor = timer;
    context->anchored = start;
    return start;
}

static void record(struct trace_timer *timer, int64_t duration)
{
    struct noted_timing noted = {
        timer->call, timer->stream, start_of(timer, duration), duration, timer->context->device,
    };
    noted.entry.size = sizeof noted;
    noted.entry.is_timing = true;
    trace_record(&(struct trace_buffer){(char *)&noted, .size = sizeof noted}, trace_clock(), false);
    if (timer != timer->context->anchor)
        put_back(timer);
}

/* Returns those that are still running, the latest first. */
static struct trace_timer *record_finished(struct trace_timer *oldest)
{
    struct trace_timer *running = NULL;
    int mode = set_capture_mode(DRIVER_RELAXED_CAPTURE);
    while (oldest) {
        struct trace_timer *timer = oldest;
        int64_t duration;
        oldest = timer->next;
        bool is_behind = running && running->context == timer->context &&
                         running->stream == timer->stream &&
                         running->call.thread == timer->call.thread;
        int status = is_behind ? DRIVER_NOT_READY : trace_driver()->cuEventQuery(timer->stop);
        if (status == DRIVER_NOT_READY)
            push(&running, timer);
        else if (!status && elapsed(&duration, timer->start, timer->stop))
            record(timer, duration);
        else
            free(timer); /* Its context has faulted or is gone, and so are its events. */
    }
    set_capture_mode(mode);
    return running;
}

bool trace_collect_times(void)
{
    struct trace_timer *oldest = NULL, *running, **end = &timers.running;
    if (!trace_is_timing)
        return false;
    pthread_mutex_lock(&timers.collecting);
    pthread_mutex_lock(&timers.lock);
    while (!timers.is_over && (running = timers.running)) {
        timers.running = running->next;
        push(&oldest, running);
    }
    pthread_mutex_unlock(&timers.lock);
    running = oldest ? record_finished(oldest) : NULL;
    pthread_mutex_lock(&timers.lock);
    while (*end)
        end = &(*end)->next;
    if (running)
        *end = running;
    pthread_mutex_unlock(&timers.lock);
    pthread_mutex_unlock(&timers.collecting);
    return oldest;
}

static void pause_for(int64_t nanoseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
}

static void *collect_until_idle(void *unused)
{
    for (bool is_needed = true; is_needed;) {
        for (int idle = 0; idle < IDLE_COLLECTIONS; idle = trace_collect_times() ? 0 : idle + 1)
            pause_for(COLLECTION_INTERVAL);
        pthread_mutex_lock(&timers.lock);
        is_needed = timers.has_collector = timers.running && !timers.is_over;
        pthread_mutex_unlock(&timers.lock);
    }
    return unused;
}

/* After this, nothing calls the driver, which is about to shut down. */
static void finish(void)
{
    int64_t deadline = trace_clock() + LONGEST_WAIT_AT_EXIT;
    while (trace_collect_times() && trace_clock() < deadline)
        pause_for(TRACE_MILLISECOND / 10);
    pthread_mutex_lock(&timers.collecting);
    pthread_mutex_lock(&timers.lock);
    __atomic_store_n(&timers.is_over, true, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&timers.lock);
    pthread_mutex_unlock(&timers.collecting);
}

/* A child cannot use its parent's contexts, and the parent collects what is running. */
static void forget_in_child(void)
{
    timers = (struct timers){PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, .is_over = true};
}

/* Exit handlers run in reverse, so this waits until CUDA has added its own. */
static void prepare_for_the_end(void)
{
    atexit(finish);
    pthread_atfork(NULL, NULL, forget_in_child);
}

/* ---- Starting and stopping. ---- */

/* The context must be current, and the lock held. */
static struct context *known_context(void *address, unsigned long long id)
{
    struct context *context = timers.contexts;
    while (context && (context->address != address || context->id != id))
        context = context->next;
    if (!context && (context = malloc(sizeof *context))) {
        *context = (struct context){timers.contexts, address, id, .spare = NULL};
        trace_driver()->cuCtxGetDevice(&context->device);
        timers.contexts = context;
    }
    return context;
}

static struct trace_timer *new_timer(struct context *context)
{
    const struct driver *driver = trace_driver();
    struct trace_timer *timer = malloc(sizeof *timer);
    if (timer && !driver->cuEventCreate(&timer->start, 0) &&
        !driver->cuEventCreate(&timer->stop, 0)) {
        timer->context = context;
        return timer;
    }
    free(timer);
    return NULL;
}

/* A stream need not belong to the current context. */
static struct trace_timer *timer_for(void *stream)
{
    const struct driver *driver = trace_driver();
    void *address;
    unsigned long long id = 0;
    if (driver->cuStreamGetCtx(stream, &address) || driver->cuCtxPushCurrent_v2(address))
        return NULL;
    if (driver->cuCtxGetId)
        driver->cuCtxGetId(address, &id);
    pthread_mutex_lock(&timers.lock);
    struct context *context = known_context(address, id);
    struct trace_timer *timer = context ? context->spare : NULL;
    if (timer)
        context->spare = timer->next;
    pthread_mutex_unlock(&timers.lock);
    if (context && !timer)
        timer = new_timer(context);
    driver->cuCtxPopCurrent_v2(&address);
    return timer;
}

static struct trace_timer *started_on(void *stream)
{
    struct trace_timer *timer = timer_for(stream);
    if (!timer)
        return NULL;
    timer->stream = stream == DRIVER_LEGACY_STREAM ? NULL : stream;
    timer->queued = trace_clock();
    if (!trace_driver()->cuEventRecord(timer->start, stream))
        return timer;
    free(timer);
    return NULL;
}

void trace_start_timer(struct trace_call *call, trace_stream_getter *get_stream, void *handle)
{
    void *stream;
    int capture = 0;
    if (!trace_is_timing || !handle || __atomic_load_n(&timers.is_over, __ATOMIC_RELAXED))
        return;
    trace_guard(call);
    if (!get_stream(handle, &stream) || !trace_driver())
        return;
    trace_unguard(call);
    int mode = set_capture_mode(DRIVER_RELAXED_CAPTURE);
    /* An event would become a node of the graph. The null stream answers with an error if its
     * use would spoil a capture. */
    if (!trace_driver()->cuStreamIsCapturing(stream, &capture) && !capture)
        call->timer = started_on(stream);
    set_capture_mode(mode);
    if (capture)
        trace_record_flag(call, "captured");
}

void trace_stop_timer(struct trace_call *call)
{
    struct trace_timer *timer = call->timer;
    if (call->failed || trace_driver()->cuEventRecord(timer->stop, timer->stream)) {
        put_back(timer);
        call->timer = NULL;
    } else {
        trace_record_flag(call, "timed");
    }
}

void trace_await_timer(struct trace_timer *timer, const struct entry *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_the_end);
    timer->call = *call;
    pthread_mutex_lock(&timers.lock);
    push(&timers.running, timer);
    if (!timers.has_collector)
        timers.has_collector = trace_start_thread(collect_until_idle);
    pthread_mutex_unlock(&timers.lock);
}
