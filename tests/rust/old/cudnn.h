/* Our own header, in the style of cuDNN 3: one file, no tags, aliased enumerators. */
#define CUDNN_MAJOR 3
#define CUDNN_MINOR 0
#define CUDNN_PATCHLEVEL 07
#define CUDNN_VERSION (CUDNN_MAJOR * 1000 + CUDNN_MINOR * 100 + CUDNN_PATCHLEVEL)
#define CUDNNWINAPI

#include "driver_types.h"
#include <cuda_runtime.h>

struct cudnnContext;
typedef struct cudnnContext *cudnnHandle_t;
typedef struct cudnnTensorStruct *cudnnTensorDescriptor_t;

typedef enum { CUDNN_STATUS_SUCCESS = 0, CUDNN_STATUS_BAD_PARAM = 3 } cudnnStatus_t;
typedef enum { CUDNN_ADD_IMAGE = 0, CUDNN_ADD_SAME_HW = 0, CUDNN_ADD_SAME_C = 2 } cudnnAddMode_t;
typedef enum { CUDNN_CONVOLUTION_FWD_ALGO_GEMM = 2 } cudnnConvolutionFwdAlgo_t;
typedef enum { CUDNN_LRN_CROSS_CHANNEL_DIM1 = 0, } cudnnLRNMode_t;

typedef struct {
    cudnnConvolutionFwdAlgo_t algo;
    cudnnStatus_t status;
    float time;
    size_t memory;
} cudnnConvolutionFwdAlgoPerf_t;

size_t CUDNNWINAPI cudnnGetVersion(void);
cudnnStatus_t CUDNNWINAPI cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream);
cudnnStatus_t CUDNNWINAPI cudnnAddTensor(cudnnAddMode_t mode, const cudnnTensorDescriptor_t to);
#define cudnnAddTensor_v2 cudnnAddTensor
