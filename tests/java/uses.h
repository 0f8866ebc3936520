/* A library of the user's own, which builds on cuDNN. */
#include <cudnn.h>

typedef struct { cudnnTensorDescriptor_t tensor; cudnnConvolutionFwdAlgoPerf_t best; } layer_t;

size_t layer_bytes(const layer_t *layer); /* of its tensor, plus best.memory */
size_t all_bytes(const cudnnTensorDescriptor_t *tensors, int count);
cudnnStatus_t make_tensor(cudnnTensorDescriptor_t *tensor, cudnnDataType_t type); /* 2x3x4x5 */
void warn(cudnnCallback_t callback);
