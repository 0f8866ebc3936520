/* The little of the CUDA driver that timing needs. Each function returns 0 if it succeeds. */
#ifndef CUDNNGEN_DRIVER_H
#define CUDNNGEN_DRIVER_H

#include "support.h"

#define DRIVER_NOT_READY 600
#define DRIVER_RELAXED_CAPTURE 2
#define DRIVER_LEGACY_STREAM ((void *)1) /* The null stream, by another name. */

struct driver {
    int (*cuThreadExchangeStreamCaptureMode)(int *mode);
    int (*cuStreamIsCapturing)(void *stream, int *status);
    int (*cuStreamGetCtx)(void *stream, void **context);
    int (*cuCtxPushCurrent_v2)(void *context);
    int (*cuCtxPopCurrent_v2)(void **context);
    int (*cuCtxGetDevice)(int *device);
    int (*cuCtxGetId)(void *context, unsigned long long *id); /* Null before CUDA 12. */
    int (*cuEventCreate)(void **event, unsigned flags);
    int (*cuEventRecord)(void *event, void *stream);
    int (*cuEventQuery)(void *event);
    int (*cuEventElapsedTime)(float *milliseconds, void *start, void *stop);
};

/* Null, after one warning, if the program has not loaded a driver that has these. */
const struct driver *trace_driver(void);

#endif
