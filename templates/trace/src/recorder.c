/* The trace file. Whole lines are appended in one write, so processes can share it.
 *
 * Each line is written at once, so that a crash cannot lose it. That is too slow for a program
 * that makes many calls a second, so its entries wait for a thread that writes them in batches.
 */
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Direct writes are limited to one in each WRITE_INTERVAL, after a burst of up to 16,384. */
#define WRITE_INTERVAL TRACE_MILLISECOND
#define ALLOWANCE (16384 * WRITE_INTERVAL)
#define BATCH_INTERVAL (10 * TRACE_MILLISECOND)
#define IDLE_BATCHES 20 /* After these the writer ends, so as not to keep a process alive. */
#define MOST_WAITING (4 << 20)

/* To take both locks, take the file's first. */
static struct {
    pthread_mutex_t lock;
    const char *path;
    int descriptor;
    struct stat identity;
    bool is_broken;
    struct trace_buffer batch, text;
} file = {PTHREAD_MUTEX_INITIALIZER, .descriptor = -1};

static struct {
    pthread_mutex_t lock;
    struct trace_buffer entries;
    int64_t paid_until;
    bool is_synchronous, has_writer;
} queue = {PTHREAD_MUTEX_INITIALIZER, .paid_until = 0};

/* A program may close file descriptors that it did not open, and reuse their numbers. */
static bool open_file(void)
{
    struct stat now;
    if (file.descriptor >= 0 && fstat(file.descriptor, &now) == 0 &&
        now.st_dev == file.identity.st_dev && now.st_ino == file.identity.st_ino)
        return true;
    file.descriptor = open(file.path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    return file.descriptor >= 0 && fstat(file.descriptor, &file.identity) == 0;
}

static int write_all(const char *data, size_t size)
{
    while (size) {
        ssize_t written = write(file.descriptor, data, size);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0)
            data += written, size -= (size_t)written;
    }
    return 0;
}

/* A closed pipe and a limit on file size also raise signals, which would end the program. */
static int write_batch(void)
{
    sigset_t fatal, earlier;
    file.text.size = 0;
    trace_put_lines(&file.text, &file.batch);
    if (file.batch.overflowed || file.text.overflowed)
        return ENOMEM;
    if (!open_file())
        return errno;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &earlier);
    int error = write_all(file.text.data, file.text.size);
    if (error == EPIPE || error == EFBIG)
        sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return error;
}

/* Returns whether any entry was waiting. */
static bool flush(void)
{
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    pthread_mutex_lock(&file.lock);
    pthread_mutex_lock(&queue.lock);
    struct trace_buffer emptied = file.batch;
    file.batch = queue.entries;
    queue.entries = emptied;
    pthread_mutex_unlock(&queue.lock);

    bool had_any = file.batch.size || file.batch.overflowed;
    int error = had_any && !file.is_broken ? write_batch() : 0;
    if (error) {
        file.is_broken = true;
        trace_warn("warning: cannot write %s: %s; running on without it", file.path,
                   strerror(error));
    }
    file.batch.size = 0;
    pthread_mutex_unlock(&file.lock);
    pthread_setcancelstate(cancellation, NULL);
    return had_any;
}

static void *write_batches(void *unused)
{
    for (int idle = 0; idle < IDLE_BATCHES; idle = flush() ? 0 : idle + 1)
        nanosleep(&(struct timespec){.tv_nsec = BATCH_INTERVAL}, NULL);
    pthread_mutex_lock(&queue.lock);
    queue.has_writer = false;
    pthread_mutex_unlock(&queue.lock);
    flush();
    return unused;
}

/* The thread blocks all signals, which are meant for the program's own. */
bool trace_start_thread(void *(*work)(void *))
{
    sigset_t all, earlier;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    bool has_started = pthread_create(&thread, NULL, work, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    if (has_started)
        pthread_detach(thread);
    return has_started;
}

static bool can_afford_write(int64_t now)
{
    if (queue.paid_until > now + ALLOWANCE)
        return false;
    queue.paid_until = (queue.paid_until > now ? queue.paid_until : now) + WRITE_INTERVAL;
    return true;
}

static bool may_wait(int64_t now)
{
    if (queue.is_synchronous || queue.entries.size > MOST_WAITING)
        return false;
    if (!queue.has_writer && !can_afford_write(now))
        queue.has_writer = trace_start_thread(write_batches);
    return queue.has_writer;
}

void trace_record(const struct trace_buffer *entry, int64_t now, bool is_urgent)
{
    pthread_mutex_lock(&queue.lock);
    trace_append(&queue.entries, entry->data, entry->size);
    queue.entries.overflowed |= entry->overflowed;
    bool waits = !is_urgent && may_wait(now);
    pthread_mutex_unlock(&queue.lock);
    if (!waits)
        flush();
}

static void hold(void)
{
    pthread_mutex_lock(&file.lock);
    pthread_mutex_lock(&queue.lock);
}

static void release(void)
{
    pthread_mutex_unlock(&queue.lock);
    pthread_mutex_unlock(&file.lock);
}

/* The parent writes the waiting entries. A child never buffers, as it may call _exit or exec. */
static void release_in_child(void)
{
    queue.entries.size = 0;
    queue.is_synchronous = true;
    release();
}

/* A parent that is starting a daemon calls _exit next, so it flushes now. */
static void release_in_parent(void)
{
    release();
    flush();
}

/* Other destructors may still make calls after this one. */
__attribute__((destructor)) static void finish(void)
{
    pthread_mutex_lock(&queue.lock);
    queue.is_synchronous = true;
    pthread_mutex_unlock(&queue.lock);
    flush();
}

void trace_record_to(const char *path, bool synchronously)
{
    hold();
    file.path = strdup(path);
    queue.is_synchronous |= synchronously;
    release();
    pthread_atfork(hold, release_in_parent, release_in_child);
}
