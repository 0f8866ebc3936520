/* cuDNN's descriptors of the sequences that go through a recurrent network. */
#include <stdlib.h>

#include "trace.h"
#include "traced_api.h"

struct sequences {
    cudnnDataType_t data_type;
    cudnnRNNDataLayout_t order;
    int longest, count, width;
};

static bool ask(const void *descriptor, struct sequences *all, int capacity, int *lengths)
{
    double padding; /* The getter insists on a place for it. */
    return !cudnnGetRNNDataDescriptor((cudnnRNNDataDescriptor_t)descriptor, &all->data_type,
                                      &all->order, &all->longest, &all->count, &all->width,
                                      capacity, lengths, &padding);
}

/* Packed sequences have a row for each of their steps and none for padding. */
static int64_t packed_rows(const void *descriptor, struct sequences all)
{
    int *lengths = calloc((size_t)all.count, sizeof *lengths);
    int64_t rows = 0;
    if (lengths && ask(descriptor, &all, all.count, lengths))
        for (int i = 0; i < all.count; i++)
            rows += lengths[i];
    free(lengths);
    return rows;
}

bool trace_describe_rnn_data(const void *descriptor, struct trace_layout *layout)
{
    struct sequences all;
    if (!ask(descriptor, &all, 0, NULL))
        return false;
    int64_t rows = (int64_t)all.longest * all.count;
    if (all.order == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED) {
        rows = packed_rows(descriptor, all);
        *layout = (struct trace_layout){.rank = 2, .shape = {rows, all.width}};
    } else if (all.order == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED) {
        *layout = (struct trace_layout){.rank = 3, .shape = {all.count, all.longest, all.width}};
    } else {
        *layout = (struct trace_layout){.rank = 3, .shape = {all.longest, all.count, all.width}};
    }
    layout->data_type = all.data_type;
    layout->bytes = trace_bytes_of(all.data_type, rows * all.width);
    return rows > 0;
}
