/* Prints the nanoseconds of one cheap call, the least of several rounds. */
#include <stdio.h>
#include <time.h>

#include "traced_api.h"

#define ROUNDS 9
#define CALLS 20000

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(void)
{
    cudnnTensorDescriptor_t tensor;
    double least = 1e9;
    if (cudnnCreateTensorDescriptor(&tensor))
        return 1;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < CALLS; i++)
            if (cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5))
                return 1;
        double each = (now() - start) / CALLS;
        least = each < least ? each : least;
    }
    printf("%f\n", least);
    return 0;
}
