/* The start and end of a traced call, and the settings that turn tracing on. */
#include "notes.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

bool trace_is_recording, trace_is_timing, trace_has_hooks;

static bool is_idle;
static pid_t process;
static __thread pid_t thread;
static __thread bool is_inside; /* This thread is in a wrapped call, a hook or the tracer. */

static struct {
    pid_t id;
    const char *file;
} command; /* Set only in the process that `record` became. */

int64_t trace_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void trace_warn(const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "lib%s_trace: %s\n", trace_library.stem, message);
}

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

static bool is_on(const char *variable)
{
    return setting(variable) && strcmp(setting(variable), "0") != 0;
}

/* Edits the environment directly, because bash's own setenv does nothing before its main. */
static void make_absolute(const char *variable)
{
    size_t length = strlen(variable);
    for (char **entry = environ; entry && *entry; entry++) {
        if (strncmp(*entry, variable, length) != 0 || (*entry)[length] != '=')
            continue;
        const char *path = *entry + length + 1;
        char *folder = *path && *path != '/' ? getcwd(NULL, 0) : NULL, *absolute;
        if (folder && asprintf(&absolute, "%s=%s/%s", variable, folder, path) >= 0)
            *entry = absolute;
        free(folder);
    }
}

/* The program may change its working folder before its first call, or before it starts a child. */
__attribute__((constructor)) static void pin_paths(void)
{
    int saved_errno = errno;
    const char *hooks = setting(trace_library.hooks_variable);
    if (hooks && access(hooks, F_OK) == 0) /* Otherwise dlopen searches for the name. */
        make_absolute(trace_library.hooks_variable);
    make_absolute(trace_library.file_variable);
    const char *file = setting(trace_library.file_variable);
    const char *process_id = setting(trace_library.command_variable);
    if (file && process_id && atoi(process_id) == getpid())
        command.id = getpid(), command.file = strdup(file);
    errno = saved_errno;
}

/* `record` has replaced itself with the command, and so cannot say this. */
__attribute__((destructor)) static void warn_if_empty(void)
{
    struct stat file;
    if (command.file && command.id == getpid() && !trace_is_recording &&
        stat(command.file, &file) == 0 && S_ISREG(file.st_mode) && !file.st_size)
        trace_warn("warning: the command has ended, and %s holds no calls", command.file);
}

static void become_child(void)
{
    process = getpid();
    thread = 0;
}

/* This waits for the first call, since shells and compilers inherit LD_PRELOAD too. */
static void set_up(void)
{
    const char *file = setting(trace_library.file_variable);
    const char *hooks = setting(trace_library.hooks_variable);
    trace_is_recording = file;
    trace_is_timing = file && is_on(trace_library.timing_variable);
    trace_has_hooks = hooks && trace_load_hooks(hooks);
    if (!trace_is_recording && !trace_has_hooks) {
        __atomic_store_n(&is_idle, true, __ATOMIC_RELAXED);
        return;
    }
    process = getpid();
    pthread_atfork(NULL, NULL, become_child);
    trace_follow_backend();
    if (file)
        trace_record_to(file, is_on(trace_library.sync_variable));
}

bool trace_enter(struct trace_call *call, const struct trace_function *function)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (__atomic_load_n(&is_idle, __ATOMIC_RELAXED) || is_inside)
        return false;
    is_inside = true;
    call->saved_errno = errno;
    pthread_once(&once, set_up);
    call->function = function;
    call->described = NULL;
    call->timer = NULL;
    call->failed = call->has_reason = call->is_guarding = call->is_in_arguments = false;
    call->notes = (struct trace_buffer){(char *)call->storage, sizeof(struct entry),
                                        .capacity = sizeof call->storage};
    call->stand_ins = (struct trace_buffer){0};
    void (*hook)(const char *) = trace_hook(call, trace_library.name_hook);
    if (hook)
        hook(function->name);
    return true;
}

void trace_start(struct trace_call *call)
{
    trace_unguard(call);
    call->start = trace_is_recording ? trace_clock() : 0;
    errno = call->saved_errno;
}

void trace_stop(struct trace_call *call, bool failed)
{
    call->saved_errno = errno;
    call->stop = trace_is_recording ? trace_clock() : 0;
    call->failed = call->has_reason = failed;
    if (call->timer)
        trace_stop_timer(call);
    if (failed && trace_is_recording)
        trace_guard(call);
}

bool trace_begin_arguments(struct trace_call *call)
{
    call->is_in_arguments = true;
    return trace_is_recording;
}

void trace_end_arguments(struct trace_call *call)
{
    call->is_in_arguments = false;
}

static void record(struct trace_call *call)
{
    if (call->has_reason && trace_reason())
        trace_string(call, "reason", trace_reason());
    if (!thread)
        thread = (pid_t)syscall(SYS_gettid);
    struct entry *entry = (void *)call->notes.data;
    *entry = (struct entry){
        call->notes.size, call->function, process, thread, call->start, call->stop,
        .failed = call->failed,
    };
    /* Programs often end abruptly after a failure. */
    trace_record(&call->notes, call->stop, call->has_reason);
    if (call->timer)
        trace_await_timer(call->timer, entry);
}

void trace_leave(struct trace_call *call)
{
    if (trace_is_recording)
        record(call);
    trace_destroy_stand_ins(call);
    trace_unguard(call);
    trace_free(&call->notes);
    is_inside = false;
    errno = call->saved_errno;
}
