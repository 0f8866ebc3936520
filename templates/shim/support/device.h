// Checks on the GPU and its memory, made before a kernel can go wrong on them.
#pragma once

#include <cuda_runtime.h>

#include "runtime.h"

namespace cudnngen {

inline Status status_of(cudaError_t error) {
  switch (error) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return Status::kErrorArchMismatch;
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
      return Status::kErrorInsufficientDriver;
    case cudaErrorNoDevice:
      return Status::kErrorNotSupported;
    case cudaErrorMemoryAllocation:
      return Status::kErrorMemoryAllocation;
    default:
      return Status::kErrorInternal;
  }
}

inline void check(cudaError_t error) {
  if (error == cudaSuccess) {
    return;
  }
  cudaGetLastError();  // Or the next launch would report it as its own.
  if (int driver = 0; cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) {
    fail(Status::kErrorInsufficientDriver, "this machine has no NVIDIA GPU driver");
  }
  fail(status_of(error), cudaGetErrorString(error), " (", cudaGetErrorName(error), ")");
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_device()));
  return value;
}

inline int compute_capability() {
  return 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
         attribute(cudaDevAttrComputeCapabilityMinor);
}

// A kernel that touches host memory breaks the process's whole CUDA context.
inline void check_reachable(char const *name, void const *pointer) {
  cudaPointerAttributes attributes;
  check(cudaPointerGetAttributes(&attributes, pointer));
  if (attributes.type == cudaMemoryTypeUnregistered &&
      !attribute(cudaDevAttrPageableMemoryAccess)) {
    fail(Status::kErrorInvalidProblem, name, " is not in memory that the GPU can reach");
  }
}

// `static`: each file is compiled for architectures of its own.
static __global__ void witness() {}

// Fails unless the calling file holds code that the current GPU can run.
[[maybe_unused]] static void check_built_for_this_gpu() {
  int const capability = compute_capability();
  cudaFuncAttributes attributes;
  cudaError_t const error = cudaFuncGetAttributes(&attributes, witness);
  if (status_of(error) == Status::kErrorArchMismatch) {
    cudaGetLastError();
    fail(Status::kErrorArchMismatch, "it was not built for this GPU, an sm_", capability,
         "; build again with ", capability, " in CUTLASS_NVCC_ARCHS");
  }
  check(error);
}

}  // namespace cudnngen
