/* Nanoseconds for one cudnnSetTensor4dDescriptor: the least of many short rounds. */
#include <cudnn.h>
#include <stdio.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(void) {
    enum { ROUNDS = 200, CALLS = 20000 };
    cudnnTensorDescriptor_t tensor;
    int failed = cudnnCreateTensorDescriptor(&tensor);
    double least = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int call = 0; call < CALLS; call++)
            failed |= cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 2, 3, 4, 5);
        double each = (now() - start) / CALLS;
        if (each < least) least = each;
    }
    printf("%f\n", least);
    return failed != 0;
}
