/* Takes the tracer's place, and so stands in for the calls of cuDNN that need a GPU.
   It notes what it is given, and cudnnGetErrorString(-1) hands the notes over. */
#include <cudnn.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define REAL(function) \
    ((__typeof__(&function))dlsym(dlopen("libcudnn.so.9", RTLD_NOW | RTLD_NOLOAD), #function))

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char notes[4096], handed[sizeof notes];

static cudnnStatus_t note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    pthread_mutex_lock(&lock);
    size_t used = strlen(notes);
    vsnprintf(notes + used, sizeof notes - used, format, values);
    pthread_mutex_unlock(&lock);
    va_end(values);
    return CUDNN_STATUS_SUCCESS;
}

const char *cudnnGetErrorString(cudnnStatus_t status) {
    if ((int)status != -1) return REAL(cudnnGetErrorString)(status);
    pthread_mutex_lock(&lock);
    strcpy(handed, notes);
    notes[0] = 0;
    pthread_mutex_unlock(&lock);
    return handed;
}

/* The bytes that malloc has given out. */
size_t cudnnGetCudartVersion(void) { return mallinfo2().uordblks; }

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) { return note("~handle "); }

cudnnStatus_t cudnnDestroyRNNDescriptor(cudnnRNNDescriptor_t rnn) {
    note("~rnn ");
    return REAL(cudnnDestroyRNNDescriptor)(rnn);
}

cudnnStatus_t cudnnDestroyDropoutDescriptor(cudnnDropoutDescriptor_t dropout) {
    note("~dropout ");
    return REAL(cudnnDestroyDropoutDescriptor)(dropout);
}

cudnnStatus_t cudnnSetDropoutDescriptor(
    cudnnDropoutDescriptor_t dropout, cudnnHandle_t handle, float rate, void *states, size_t bytes,
    unsigned long long seed) {
    return note("%p %zu %llu ", states, bytes, seed);
}

/* Reads alpha at the width that NVIDIA documents. */
cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, cudnnTensorDescriptor_t desc, void *y, const void *alpha) {
    cudnnDataType_t type;
    int rank, dimensions[8], strides[8];
    REAL(cudnnGetTensorNdDescriptor)(desc, 8, &type, &rank, dimensions, strides);
    return note("%p %.9f ", y, type == CUDNN_DATA_DOUBLE ? *(const double *)alpha : *(const float *)alpha);
}

/* Fails with the status that it is given. */
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) { return (cudnnStatus_t)(size_t)stream; }

/* Counts more results than it has room for, with algorithms that no header lists. */
cudnnStatus_t cudnnFindConvolutionForwardAlgorithm(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t w, cudnnConvolutionDescriptor_t conv,
    cudnnTensorDescriptor_t y, int room, int *count, cudnnConvolutionFwdAlgoPerf_t *results) {
    for (int index = 0; index < room; index++) {
        results[index] = (cudnnConvolutionFwdAlgoPerf_t){.algo = 70 + index, .time = 0.5f, .memory = 5ull << 32};
    }
    *count = room + 1;
    return CUDNN_STATUS_SUCCESS;
}

/* Calls back in mid-call, while its handle is in use. */
cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream) {
    unsigned mask;
    void *data;
    cudnnCallback_t callback;
    REAL(cudnnGetCallback)(&mask, &data, &callback);
    callback(CUDNN_SEV_INFO, data, NULL, "one\0two\0");
    return note("returned ");
}
