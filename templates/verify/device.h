/* The part of the CUDA driver that `verify --gpu` needs for device memory. */
#include <stddef.h>

typedef struct device_context *device_context_t;

int cuInit(unsigned flags);
int cuDevicePrimaryCtxRetain(device_context_t *context, int device);
int cuCtxSetCurrent(device_context_t context);
int cuMemAlloc_v2(void **device, size_t bytes);
int cuMemcpyHtoD_v2(void *device, const float *host, size_t bytes);
int cuMemcpyDtoH_v2(float *host, const void *device, size_t bytes);
