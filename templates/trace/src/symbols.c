/* Finds the real functions, however the program loaded their library. */
#include "support.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

#define SYMBOL_LOOKUP_ERROR 127 /* The dynamic linker's exit status for a missing symbol. */

/* What follows "libfoo" in a file's name, or null. */
static const char *after_stem(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t length = strlen(trace_library.stem);
    bool matches = !strncmp(name, "lib", 3) && !strncmp(name + 3, trace_library.stem, length);
    return matches ? name + 3 + length : NULL;
}

static int list_relative(struct dl_phdr_info *object, size_t size, void *paths)
{
    (void)size;
    const char *rest = after_stem(object->dlpi_name);
    if (rest && strncmp(rest, "_trace.", 7) != 0)
        trace_append(paths, object->dlpi_name, strlen(object->dlpi_name) + 1);
    return 0;
}

/* A library that has the symbol stays open, so that its address stays valid. */
static void *look_in(const char *file, int mode, const char *symbol)
{
    void *library = dlopen(file, RTLD_LAZY | mode);
    void *found = library ? dlsym(library, symbol) : NULL;
    if (library && !found)
        dlclose(library);
    return found;
}

/* Tries the main library, of any release or renamed for a wheel, and then its sub-libraries. */
static void *look_in_relatives(const char *symbol, bool *has_any)
{
    struct trace_buffer paths = {0};
    void *found = NULL;
    dl_iterate_phdr(list_relative, &paths);
    for (const char *separator = ".-_"; *separator && !found; separator++)
        for (size_t at = 0; at < paths.size && !found; at += strlen(paths.data + at) + 1)
            if (*after_stem(paths.data + at) == *separator) {
                *has_any = true;
                found = look_in(paths.data + at, RTLD_NOLOAD, symbol);
            }
    trace_free(&paths);
    return found;
}

/* RTLD_NEXT does not see into a library that came with a plug-in, such as PyTorch's. */
void *trace_look_up(const char *symbol)
{
    bool is_loaded = false;
    void *found = dlsym(RTLD_NEXT, symbol);
    if (!found)
        found = look_in(trace_library.file, RTLD_NOLOAD, symbol);
    if (!found)
        found = look_in_relatives(symbol, &is_loaded);
    if (!found && !is_loaded)
        found = look_in(trace_library.file, 0, symbol);
    dlerror();
    return found;
}

/* Goes by the file's name. A library that lacks a sub-library would abort if we called it. */
static void check_release(void *function)
{
    static bool has_warned;
    Dl_info place;
    const char *rest = dladdr(function, &place) ? after_stem(place.dli_fname) : NULL;
    const char *suffix = rest ? strstr(rest, ".so.") : NULL;
    if (!suffix || trace_library.major < 0 || atoi(suffix + 4) == trace_library.major)
        return;
    if (!__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED))
        trace_warn("warning: this tracer is for release %s and the program uses %s, so "
                   "enumerators may be misnamed and calls missed",
                   trace_library.release, place.dli_fname);
}

/* This can replace any function that returns a status, because callers clean up arguments. */
static int refuse(void)
{
    return trace_library.missing_status;
}

static void *missed(struct trace_function *function)
{
    if (!function->may_be_missing) {
        trace_warn("error: no loaded library has %s", function->symbol);
        exit(SYMBOL_LOOKUP_ERROR);
    }
    if (!__atomic_exchange_n(&function->was_missed, true, __ATOMIC_RELAXED))
        trace_warn("warning: no loaded library has %s, so its calls fail", function->symbol);
    return refuse;
}

void *trace_resolve(struct trace_function *function)
{
    int saved_errno = errno;
    void *real = trace_look_up(function->symbol);
    if (real) {
        check_release(real);
        __atomic_store_n(&function->real, real, __ATOMIC_RELEASE);
    } else {
        real = missed(function);
    }
    errno = saved_errno;
    return real;
}
