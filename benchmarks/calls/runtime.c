/* The calls of runtime.rs, from C. Each function makes `count` of one, and gives 0 for success. */
#include <cuda_runtime_api.h>

struct objects {
    cudaStream_t stream;
    cudaEvent_t event;
    cudaKernel_t kernel;
    void *buffer;
};

#define REPEAT(name, call)                                 \
    int name(struct objects it, int count) {               \
        int number = 1, failed = 0;                        \
        void *arguments[] = {&it.buffer, &number};         \
        dim3 one = {1, 1, 1};                              \
        while (count--) failed |= call;                    \
        return failed;                                     \
    }

REPEAT(get_device, cudaGetDevice(&number))
REPEAT(stream_query, cudaStreamQuery(it.stream))
REPEAT(event_record, cudaEventRecord(it.event, it.stream))
REPEAT(memset_async, cudaMemsetAsync(it.buffer, 0, 256, it.stream))
REPEAT(launch_kernel, cudaLaunchKernel(it.kernel, one, one, arguments, 0, it.stream))
