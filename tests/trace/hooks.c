/* All 19 hooks. Each prints what it is given, with sizes that it asks cuDNN for. */
#include <errno.h>
#include <stdio.h>

#include "fromCudnn.h"

static size_t tensor_bytes(cudnnTensorDescriptor_t desc)
{
    size_t bytes = 0;
    cudnnGetTensorSizeInBytes(desc, &bytes);
    return bytes;
}

static size_t filter_bytes(cudnnFilterDescriptor_t desc)
{
    size_t bytes = 0;
    cudnnGetFilterSizeInBytes(desc, &bytes);
    return bytes;
}

static size_t array_bytes(const cudnnTensorDescriptor_t *desc, int length)
{
    return length ? tensor_bytes(*desc) + array_bytes(desc + 1, length - 1) : 0;
}

#define SAY(format, ...) printf("%s " format "\n", __func__ + sizeof "fromCudnn" - 1, __VA_ARGS__)

/* A careless hook, which spoils errno and the last error. */
void fromCudnnApiName(const char *apiName)
{
    SAY("%s", apiName);
    cudnnGetTensorSizeInBytes(NULL, NULL);
    errno = EILSEQ;
}

#define DESCRIPTOR(Kind, bytes)                                                                  \
    void fromCudnnCreate##Kind##Desc(const cudnn##Kind##Descriptor_t *desc)                      \
    {                                                                                            \
        SAY("%p", (void *)*desc);                                                                \
    }                                                                                            \
    void fromCudnnSet##Kind##DescSize(const cudnn##Kind##Descriptor_t desc)                      \
    {                                                                                            \
        SAY("%p %zu", (void *)desc, bytes(desc));                                                \
    }                                                                                            \
    void fromCudnnDestroy##Kind##Desc(const cudnn##Kind##Descriptor_t desc)                      \
    {                                                                                            \
        SAY("%p %zu", (void *)desc, bytes(desc));                                                \
    }

#define ACCESS(Use)                                                                              \
    void fromCudnn##Use##Tensor(const cudnnTensorDescriptor_t desc, const void *tensor)          \
    {                                                                                            \
        SAY("%p %p %zu", (void *)desc, tensor, tensor_bytes(desc));                              \
    }                                                                                            \
    void fromCudnn##Use##Filter(const cudnnFilterDescriptor_t desc, const void *filter)          \
    {                                                                                            \
        SAY("%p %p %zu", (void *)desc, filter, filter_bytes(desc));                              \
    }                                                                                            \
    void fromCudnn##Use##TensorArray(const cudnnTensorDescriptor_t *desc, const void *tensor,    \
                                     const int length)                                           \
    {                                                                                            \
        SAY("%d %p %zu", length, tensor, array_bytes(desc, length));                             \
    }

DESCRIPTOR(Tensor, tensor_bytes)
DESCRIPTOR(Filter, filter_bytes)
ACCESS(Input)
ACCESS(Output)
ACCESS(InputOutput)

void fromCudnnWorkspace(const void *workspace, size_t bytes)
{
    SAY("%p %zu", workspace, bytes);
}

void fromCudnnSetFilter4dDesc(const cudnnFilterDescriptor_t filterDesc,
                              const cudnnDataType_t dataType, const cudnnTensorFormat_t format,
                              const int k, const int c, const int h, const int w)
{
    SAY("%p %d %d %d %d %d %d", (void *)filterDesc, dataType, format, k, c, h, w);
}

void fromCudnnSetFilterNdDesc(const cudnnFilterDescriptor_t filterDesc,
                              const cudnnDataType_t dataType, const cudnnTensorFormat_t format,
                              const int nbDims, const int filterDimA[])
{
    SAY("%p %d %d %d %d", (void *)filterDesc, dataType, format, nbDims, filterDimA[nbDims - 1]);
}
