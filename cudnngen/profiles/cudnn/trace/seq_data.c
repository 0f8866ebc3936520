/* cuDNN's descriptors of the sequences that go through multi-head attention. */
#include "trace.h"
#include "traced_api.h"

#define AXES 4

bool trace_describe_seq_data(const void *descriptor, struct trace_layout *layout)
{
    cudnnDataType_t data_type;
    cudnnSeqDataAxis_t order[AXES];
    int rank, lengths[AXES];
    int64_t elements = 1;
    if (cudnnGetSeqDataDescriptor((cudnnSeqDataDescriptor_t)descriptor, &data_type, &rank, AXES,
                                  lengths, order, NULL, 0, NULL, NULL) ||
        rank != AXES)
        return false;
    for (int i = 0; i < AXES; i++)
        elements *= layout->shape[i] = lengths[order[i]];
    layout->bytes = trace_bytes_of(data_type, elements);
    layout->data_type = data_type;
    layout->rank = AXES;
    return true;
}
