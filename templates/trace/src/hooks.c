/* The user's library of hooks, and the temporary descriptors that the tracer makes for them. */
#include "support.h"

#include <dlfcn.h>

bool trace_load_hooks(const char *path)
{
    bool has_any = false;
    void *library = dlopen(path, RTLD_LAZY);
    if (!library) {
        trace_warn("warning: running without hooks: %s", dlerror());
        return false;
    }
    for (struct trace_hook *hook = trace_hooks + 1; hook->name; hook++) {
        hook->function = dlsym(library, hook->name);
        has_any |= hook->function != NULL;
    }
    dlerror();
    if (!has_any)
        trace_warn("warning: %s defines no hook; in C++ they must be extern \"C\"", path);
    return has_any;
}

void *trace_hook(struct trace_call *call, int hook)
{
    void *function = trace_hooks[hook].function;
    if (function)
        trace_guard(call);
    return function;
}

static void announce(struct trace_call *call, int hook, const void *descriptor)
{
    void (*function)(const void *) = trace_hook(call, hook);
    if (function)
        function(descriptor);
}

void trace_hook_workspace(struct trace_call *call, const void *address, int64_t bytes)
{
    void (*hook)(const void *, size_t) = trace_hook(call, trace_library.workspace_hook);
    if (hook && bytes > 0)
        hook(address, (size_t)bytes);
}

/* Hooks take only one type of tensor descriptor, so other tensors get a temporary one of that
 * type. Hooks see it created and destroyed like any other. */
void trace_hook_stand_in(struct trace_call *call, enum trace_direction direction,
                         const void *address, const struct trace_layout *layout)
{
    const struct trace_descriptor *type = trace_library.stand_in;
    if (!trace_has_hooks || layout->bytes == TRACE_NO_SIZE)
        return;
    trace_guard(call);
    void *descriptor = type ? trace_library.create_stand_in(layout) : NULL;
    if (!descriptor) {
        trace_hook_workspace(call, address, layout->bytes);
        return;
    }
    trace_append(&call->stand_ins, &descriptor, sizeof descriptor);
    announce(call, type->create_hook, &descriptor);
    announce(call, type->size_hook, descriptor);
    void (*hook)(const void *, const void *) = trace_hook(call, type->hooks[direction]);
    if (hook)
        hook(descriptor, address);
}

void trace_destroy_stand_ins(struct trace_call *call)
{
    for (size_t i = 0; i < TRACE_COUNT(void *, call->stand_ins); i++) {
        void *descriptor = TRACE_AT(void *, call->stand_ins, i);
        announce(call, trace_library.stand_in->destroy_hook, descriptor);
        trace_library.destroy_stand_in(descriptor);
    }
    trace_free(&call->stand_ins);
}
