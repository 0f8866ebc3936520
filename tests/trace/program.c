/* Scenarios for the tracer, chosen by the first argument. Device addresses are made up. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "traced_api.h"

#define AT(address) ((void *)address)
#define INTS(...) ((int[]){__VA_ARGS__})
#define THREADS 4

void graphs(void), misfit_operation(void);

static char **arguments;
static int repeats;

static cudnnTensorDescriptor_t tensor(cudnnDataType_t type, int n)
{
    cudnnTensorDescriptor_t made;
    if (cudnnCreateTensorDescriptor(&made) ||
        cudnnSetTensor4dDescriptor(made, CUDNN_TENSOR_NCHW, type, n, 3, 4, 5))
        abort();
    return made;
}

static void convolution(void)
{
    float one = 1, zero = 0, half = 0.5;
    cudnnTensorDescriptor_t x = tensor(CUDNN_DATA_FLOAT, 2), y = tensor(CUDNN_DATA_FLOAT, 1);
    cudnnFilterDescriptor_t w;
    cudnnCreateFilterDescriptor(&w);
    cudnnSetFilterNdDescriptor(w, CUDNN_DATA_HALF, CUDNN_TENSOR_NHWC, 4, INTS(1, 2, 3, 7));
    cudnnSetFilter4dDescriptor(w, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 6, 3, 2, 1);
    errno = ERANGE;
    cudnnConvolutionForward(NULL, &one, x, AT(0x100), w, AT(0x200), NULL, 1, AT(0x300), 64, &zero,
                            y, AT(0x400));
    cudnnConvolutionForward(NULL, &one, x, AT(0x100), w, AT(0x200), NULL, 99, NULL, 0, &half, y,
                            AT(0x400));
    cudnnConvolutionBackwardFilter(NULL, &one, x, AT(0x100), y, AT(0x400), NULL, 0, NULL, 0, &zero,
                                   w, AT(0x500));
    cudnnTransformFilter(NULL, NULL, &one, w, AT(0x200), &one, w, AT(0x500));
    cudnnDeriveBNTensorDescriptor(y, x, CUDNN_BATCHNORM_SPATIAL);
    cudnnSetTensor4dDescriptor(y, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 3, 4, 5);
    cudnnDestroyFilterDescriptor(w);
    cudnnDestroyTensorDescriptor(y);
    cudnnDestroyTensorDescriptor(x);
}

/* As floats, the first halves of these doubles are zero. */
static void factors(void)
{
    double betas[] = {1, 0, -0.0, 0.1, 1e-5, -1.0 / 3, 1e300, 5e-324, INFINITY, NAN};
    cudnnTensorDescriptor_t x = tensor(CUDNN_DATA_DOUBLE, 2);
    for (size_t i = 0; i < sizeof betas / sizeof *betas; i++)
        cudnnAddTensor(NULL, betas, x, AT(0x100), betas + i, x, AT(0x200));
    cudnnAddTensor(NULL, NULL, NULL, AT(0x100), NULL, x, NULL);
    cudnnDestroyTensorDescriptor(x);
}

static void arrays(void)
{
    cudnnTensorDescriptor_t x = tensor(CUDNN_DATA_FLOAT, 2);
    cudnnBackendDescriptor_t backend;
    int type, rank, shape[8], strides[8];
    int64_t count, read[8];
    cudnnSetTensorNdDescriptor(x, CUDNN_DATA_HALF, 3, INTS(2, 3, 4), INTS(100, 10, 1));
    cudnnGetTensorNdDescriptor(x, 8, &type, &rank, shape, strides);
    cudnnScaleTensor(NULL, x, AT(0x100), &(float){0.1f});
    cudnnSetTensorNdDescriptor(x, CUDNN_DATA_HALF, 1000, INTS(2, 3, 4), INTS(100, 10, 1));
    cudnnGetErrorString(CUDNN_STATUS_BAD_PARAM);
    cudnnBackendCreateDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR, &backend);
    cudnnBackendSetAttribute(backend, CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, 2,
                             (int64_t[]){1, INT64_C(1) << 33});
    cudnnBackendSetAttribute(backend, CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, 1, &type);
    cudnnBackendGetAttribute(backend, CUDNN_ATTR_TENSOR_STRIDES, CUDNN_TYPE_FLOAT, 8, &count, read);
    cudnnBackendDestroyDescriptor(backend);
    cudnnDestroyTensorDescriptor(x);
}

static void sequences(void)
{
    cudnnRNNDataDescriptor_t data;
    cudnnSeqDataDescriptor_t queries;
    cudnnCreateRNNDataDescriptor(&data);
    for (int layout = 0; layout < 3; layout++) {
        cudnnSetRNNDataDescriptor(data, CUDNN_DATA_FLOAT, layout, 5, 3, 7, INTS(5, 3, 2), NULL);
        cudnnRNNForward(NULL, NULL, 0, NULL, data, AT(0x100), data, NULL, NULL, NULL, NULL, NULL,
                        NULL, NULL, 12, AT(0x200), 0, NULL, 0, NULL);
    }
    cudnnDestroyRNNDataDescriptor(data);
    cudnnCreateSeqDataDescriptor(&queries);
    cudnnSetSeqDataDescriptor(queries, CUDNN_DATA_HALF, 4, INTS(5, 2, 1, 7), INTS(1, 2, 0, 3), 2,
                              INTS(5, 3), NULL);
    cudnnMultiHeadAttnForward(NULL, NULL, 0, NULL, NULL, AT(0x300), NULL, queries, AT(0x100), NULL,
                              NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, 0, NULL, 0, NULL);
    cudnnDestroySeqDataDescriptor(queries);
}

static void misfits(void)
{
    cudnnTensorDescriptor_t x = tensor(CUDNN_DATA_HALF, 2);
    cudnnFilterDescriptor_t w;
    cudnnConvolutionDescriptor_t convolve;
    int shape[4];
    cudnnCreateFilterDescriptor(&w);
    cudnnCreateConvolutionDescriptor(&convolve);
    for (int channels = 4; channels < 4 + repeats; channels++) {
        cudnnSetFilter4dDescriptor(w, CUDNN_DATA_HALF, CUDNN_TENSOR_NCHW, 6, channels, 2, 1);
        cudnnGetConvolutionNdForwardOutputDim(convolve, x, w, 4, shape);
    }
    misfit_operation();
}

/* Neither option changes a shape. The last descriptor is new, and may have the same address. */
static void options(void)
{
    float one = 1;
    cudnnTensorDescriptor_t x = tensor(CUDNN_DATA_FLOAT, 2);
    cudnnConvolutionDescriptor_t convolve;
    cudnnCreateConvolutionDescriptor(&convolve);
    cudnnSetConvolutionMathType(convolve, CUDNN_FMA_MATH);
    for (int i = 0; i < 6; i++) {
        int spread = INTS(1, 6, 1, -1, 1, 1)[i]; /* cuDNN refuses -1, and keeps what it had. */
        if (i == 5) {
            cudnnDestroyConvolutionDescriptor(convolve);
            cudnnCreateConvolutionDescriptor(&convolve);
        }
        cudnnSetConvolution2dDescriptor(convolve, spread, 0, 1, 1, spread, 1,
                                        CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
        cudnnConvolutionForward(NULL, &one, x, AT(0x100), NULL, NULL, convolve, 0, NULL, 0, &one, x,
                                AT(0x400));
    }
    cudnnConvolutionBackwardFilter(NULL, &one, x, NULL, x, NULL, convolve, 0, NULL, 0, &one, NULL,
                                   NULL);
}

static void say_last_error(size_t capacity)
{
    char message[200] = "untouched";
    cudnnGetLastErrorString(message, capacity);
    fprintf(stderr, "[%s]\n", message);
}

static void errors(void)
{
    cudnnTensorDescriptor_t x = tensor(CUDNN_DATA_FLOAT, 2);
    say_last_error(200);
    cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 3, 4, 5);
    cudnnDestroyTensorDescriptor(tensor(CUDNN_DATA_FLOAT, 2));
    say_last_error(200);
    say_last_error(200);
    cudnnSetTensor4dDescriptor(x, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 3, 4, 5);
    cudnnSetTensor(NULL, x, AT(0x100), &(float){0});
    say_last_error(6);
    say_last_error(200);
    errno = ERANGE;
    cudnnDestroyTensorDescriptor(x);
    fprintf(stderr, "errno %d\n", errno);
}

/* Three calls each time, of which the second tells the times apart. */
static void *churn(void *unused)
{
    for (int n = 1; n <= repeats; n++)
        cudnnDestroyTensorDescriptor(tensor(CUDNN_DATA_FLOAT, n));
    return unused;
}

static void *plan_graphs(void *unused)
{
    for (int n = 0; n < repeats; n++)
        graphs();
    return unused;
}

static void in_threads(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    /* cuDNN's own first calls are not what is being tested for races. */
    cudnnDestroyTensorDescriptor(tensor(CUDNN_DATA_FLOAT, 1));
    for (int i = 0; i < THREADS; i++)
        pthread_create(threads + i, NULL, work, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void threads(void)
{
    in_threads(churn);
}

static void graph_threads(void)
{
    in_threads(plan_graphs);
}

static void plain(void)
{
    churn(NULL);
}

/* Children start while lines are waiting. They leave without running exit handlers. */
static void children(void)
{
    churn(NULL);
    for (int i = 0; i < 3; i++) {
        if (fork())
            continue;
        if (i == 0 && chdir("/") == 0)
            execl("/proc/self/exe", "program", "plain", arguments[2], NULL);
        churn(NULL);
        _exit(0);
    }
    churn(NULL);
    while (wait(NULL) > 0)
        ;
}

static void killed(void)
{
    churn(NULL);
    raise(SIGKILL);
}

static void killed_later(void)
{
    churn(NULL);
    sleep(1);
    raise(SIGKILL);
}

static void limited(void)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
    churn(NULL);
}

static void closes_all(void)
{
    churn(NULL);
    for (int descriptor = 3; descriptor < 100; descriptor++)
        close(descriptor);
    open("own", O_WRONLY | O_CREAT, 0666);
    churn(NULL);
}

#define SCENARIO(name)                                                                           \
    if (strcmp(argv[1], #name) == 0)                                                             \
    return name(), 0

int main(int argc, char **argv)
{
    arguments = argv;
    repeats = argc > 2 ? atoi(argv[2]) : 1;
    SCENARIO(convolution);
    SCENARIO(factors);
    SCENARIO(arrays);
    SCENARIO(sequences);
    SCENARIO(misfits);
    SCENARIO(options);
    SCENARIO(errors);
    SCENARIO(graphs);
    SCENARIO(threads);
    SCENARIO(graph_threads);
    SCENARIO(plain);
    SCENARIO(children);
    SCENARIO(killed);
    SCENARIO(killed_later);
    SCENARIO(limited);
    SCENARIO(closes_all);
    return 2;
}
