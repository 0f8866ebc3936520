/* Finds the CUDA driver that the program loaded. The tracer never loads or starts one. */
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>

#define FIND(name) (driver.name = trace_dlsym(library, #name))

static struct driver driver;
static bool is_usable;

static void find_functions(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    is_usable = library && FIND(cuThreadExchangeStreamCaptureMode) && FIND(cuStreamIsCapturing) &&
                FIND(cuStreamGetCtx) && FIND(cuCtxPushCurrent_v2) && FIND(cuCtxPopCurrent_v2) &&
                FIND(cuCtxGetDevice) && FIND(cuEventCreate) && FIND(cuEventRecord) &&
                FIND(cuEventQuery) && FIND(cuEventElapsedTime);
    if (is_usable)
        FIND(cuCtxGetId);
    else
        trace_warn("warning: running without GPU times: %s",
                   library ? dlerror() : "the program has not loaded libcuda.so.1");
    dlerror();
}

const struct driver *trace_driver(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_functions);
    return is_usable ? &driver : NULL;
}
