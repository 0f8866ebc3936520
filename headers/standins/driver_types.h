/* All that cuDNN takes from the CUDA runtime, so that no toolkit is needed to read it. */
#ifndef __DRIVER_TYPES_H__ /* CUDA's guard: its header may sit beside the one being read. */
#define __DRIVER_TYPES_H__
#include <stddef.h>
typedef struct CUstream_st *cudaStream_t;
typedef struct CUgraph_st *cudaGraph_t;
#endif
