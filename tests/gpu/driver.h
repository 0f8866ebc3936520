/* The little of the CUDA driver that a program needs to own device memory. */
#include <stddef.h>

typedef struct driver_context *driver_context_t;

int cuInit(unsigned flags);
int cuDeviceGetName(char *name, int capacity, int device);
int cuDriverGetVersion(int *version);
int cuDevicePrimaryCtxRetain(driver_context_t *context, int device);
int cuCtxSetCurrent(driver_context_t context);
int cuCtxSynchronize(void);
int cuMemAlloc_v2(void **device, size_t bytes);
int cuMemFree_v2(void *device);
int cuMemcpyHtoD_v2(void *device, const void *host, size_t bytes);
int cuMemcpyDtoH_v2(void *host, const void *device, size_t bytes);
