/* Finds the real functions, however the program loaded their library. */
#include "support.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

#define SYMBOL_LOOKUP_ERROR 127 /* The dynamic linker's exit status for a missing symbol. */

const char *trace_other_release;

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

static void *look_in(const char *file, int mode, const char *symbol)
{
    void *library = dlopen(file, RTLD_LAZY | mode);
    void *found = library ? trace_dlsym(library, symbol) : NULL;
    if (library && !found)
        dlclose(library);
    else if (library && mode == RTLD_NOLOAD)
        trace_let_go(library);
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
static void *look_in_loaded(const char *symbol, bool *has_any)
{
    void *found = dlsym(RTLD_NEXT, symbol);
    if (!found)
        found = look_in(trace_library.file, RTLD_NOLOAD, symbol);
    return found ? found : look_in_relatives(symbol, has_any);
}

void *trace_look_up(const char *symbol)
{
    bool is_loaded = false;
    void *found = look_in_loaded(symbol, &is_loaded);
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
    if (__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED))
        return;
    __atomic_store_n(&trace_other_release, strdup(place.dli_fname), __ATOMIC_RELEASE);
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

static const char *file_at(const void *address)
{
    Dl_info place;
    return dladdr(address, &place) ? place.dli_fname : "";
}

/* What to give a caller that looked a function up. A wrapper forwards to one function only, so
 * any other stays as it is. */
void *trace_in_place_of(struct trace_function *function, void *found, const void *caller)
{
    static bool has_warned;
    bool is_loaded = false;
    if (found == function->wrapper || found == dlsym(RTLD_DEFAULT, function->symbol))
        return found; /* A wrapper already, or an interposer that comes before it. */
    void *real = __atomic_load_n(&function->real, __ATOMIC_ACQUIRE);
    real = real ? real : look_in_loaded(function->symbol, &is_loaded);
    dlerror();
    if (real == found) {
        check_release(real);
        __atomic_store_n(&function->real, real, __ATOMIC_RELEASE);
        return function->wrapper;
    }
    /* The library looks in its sub-libraries, as does an interposer behind the tracer. */
    const char *asker = file_at(caller);
    bool is_behind = after_stem(asker) || (real && strcmp(file_at(real), asker) == 0);
    if (!is_behind && !__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED))
        trace_warn("warning: the program looks %s up in %s, which is not the library that is "
                   "traced, so those calls are missed", function->symbol, file_at(found));
    return found;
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
