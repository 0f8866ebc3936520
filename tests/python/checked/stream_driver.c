/* A driver that notes its calls. A stream's context is its address without the low byte. */
#include <cuda.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define EVENT ((CUevent)0x7000000000e)
#define PRIMARY ((CUcontext)0x100)
#define NOTE(...) (sprintf(notes + strlen(notes), __VA_ARGS__), CUDA_SUCCESS)

char notes[4096];
CUcontext contexts[8]; /* The first is the thread's own, if it has one. */
int depth, events;
CUstream capturing[2], broken;

static uintptr_t number(void *handle) { return (uintptr_t)handle; }

static CUcontext context_of(CUstream stream) {
    int is_default = stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
    return is_default ? contexts[depth] : (CUcontext)(number(stream) & ~0xfful);
}

CUresult cuGetErrorName(CUresult status, const char **name) {
    *name = status == CUDA_ERROR_INVALID_HANDLE ? "CUDA_ERROR_INVALID_HANDLE" : NULL;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    *context = PRIMARY;
    return device ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = contexts[depth];
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    if (!context) return CUDA_ERROR_INVALID_CONTEXT;
    contexts[++depth] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    *context = contexts[depth--];
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    *context = context_of(stream);
    return *context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
    if (stream == CU_STREAM_LEGACY && capturing[0]) return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    *status = stream == capturing[0] || stream == capturing[1];
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    if (flags != CU_EVENT_DISABLE_TIMING) return CUDA_ERROR_INVALID_VALUE;
    *event = EVENT;
    events++;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
    events -= event == EVENT;
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    if (event != EVENT || stream == broken) return CUDA_ERROR_INVALID_HANDLE;
    return NOTE("record %lx in %lx\n", number(stream), number(contexts[depth]));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    if (event != EVENT || flags) return CUDA_ERROR_INVALID_HANDLE;
    return NOTE("wait %lx in %lx\n", number(stream), number(contexts[depth]));
}

CUresult cuStreamSynchronize(CUstream stream) {
    return NOTE("synchronize %lx in %lx\n", number(stream), number(contexts[depth]));
}
