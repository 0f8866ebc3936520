#include "uses.h"

size_t all_bytes(const cudnnTensorDescriptor_t *tensors, int count) {
    size_t bytes = 0;
    if (count) cudnnGetTensorSizeInBytes(*tensors, &bytes);
    return count ? bytes + all_bytes(tensors + 1, count - 1) : 0;
}
size_t layer_bytes(const layer_t *layer) { return all_bytes(&layer->tensor, 1) + layer->best.memory; }
cudnnStatus_t make_tensor(cudnnTensorDescriptor_t *tensor, cudnnDataType_t type) {
    cudnnCreateTensorDescriptor(tensor);
    return cudnnSetTensor4dDescriptor(*tensor, CUDNN_TENSOR_NCHW, type, 2, 3, 4, 5);
}
void warn(cudnnCallback_t callback) {
    callback(CUDNN_SEV_WARNING, NULL, &(cudnnDebug_t){.pid = 42}, "careful");
}
