/* cuDNN's tensor descriptors: reading the program's, and making temporary ones for hooks. */
#include "trace.h"
#include "traced_api.h"

#define MOST_DIMENSIONS 8
#define FEWEST_DIMENSIONS 3

bool trace_describe_tensor(const void *descriptor, struct trace_layout *layout)
{
    cudnnTensorDescriptor_t tensor = (cudnnTensorDescriptor_t)descriptor;
    cudnnDataType_t data_type;
    int rank, shape[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
    size_t bytes;
    if (cudnnGetTensorNdDescriptor(tensor, MOST_DIMENSIONS, &data_type, &rank, shape, strides) ||
        rank > MOST_DIMENSIONS || cudnnGetTensorSizeInBytes(tensor, &bytes))
        return false;
    layout->bytes = (int64_t)bytes;
    layout->data_type = data_type;
    layout->rank = rank;
    layout->has_strides = true;
    for (int i = 0; i < rank; i++) {
        layout->shape[i] = shape[i];
        layout->strides[i] = strides[i];
    }
    return true;
}

static bool set_layout(cudnnTensorDescriptor_t tensor, const struct trace_layout *layout)
{
    int rank = layout->rank < FEWEST_DIMENSIONS ? FEWEST_DIMENSIONS : layout->rank;
    int shape[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
    int64_t packed = 1;
    size_t bytes;
    if (rank > MOST_DIMENSIONS)
        return false;
    for (int i = rank - 1; i >= 0; i--) {
        int64_t length = i < layout->rank ? layout->shape[i] : 1;
        int64_t stride = i < layout->rank && layout->has_strides ? layout->strides[i] : packed;
        if (length > INT_MAX || stride > INT_MAX)
            return false;
        shape[i] = (int)length;
        strides[i] = (int)stride;
        packed = length * stride;
    }
    return !cudnnSetTensorNdDescriptor(tensor, layout->data_type, rank, shape, strides) &&
           !cudnnGetTensorSizeInBytes(tensor, &bytes) && (int64_t)bytes == layout->bytes;
}

/* Null unless a hook that asks it for its size would get the true one. */
void *trace_create_stand_in(const struct trace_layout *layout)
{
    cudnnTensorDescriptor_t tensor;
    if (cudnnCreateTensorDescriptor(&tensor))
        return NULL;
    if (set_layout(tensor, layout))
        return tensor;
    cudnnDestroyTensorDescriptor(tensor);
    return NULL;
}

void trace_destroy_stand_in(void *descriptor)
{
    cudnnDestroyTensorDescriptor(descriptor);
}
