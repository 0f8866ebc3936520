/* cuDNN's filter descriptors. */
#include "trace.h"
#include "traced_api.h"

#define MOST_DIMENSIONS 8

bool trace_describe_filter(const void *descriptor, struct trace_layout *layout)
{
    cudnnFilterDescriptor_t filter = (cudnnFilterDescriptor_t)descriptor;
    cudnnDataType_t data_type;
    cudnnTensorFormat_t format;
    int rank, shape[MOST_DIMENSIONS];
    size_t bytes;
    if (cudnnGetFilterNdDescriptor(filter, MOST_DIMENSIONS, &data_type, &format, &rank, shape) ||
        rank > MOST_DIMENSIONS || cudnnGetFilterSizeInBytes(filter, &bytes))
        return false;
    layout->bytes = (int64_t)bytes;
    layout->data_type = data_type;
    layout->rank = rank;
    for (int i = 0; i < rank; i++)
        layout->shape[i] = shape[i];
    return true;
}
