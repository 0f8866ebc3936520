// Enough of CUDA's runtime for a program that has no other CUDA binding.
#pragma once

#include "device.h"
#include "interfaces.h"

namespace cudnngen {

inline void Memory::device_allocate(void **memory, size_t bytes) {
  check_pointer("memory", memory);
  *memory = nullptr;
  check(cudaMalloc(memory, bytes));
}

inline void Memory::device_free(void *memory) { check(cudaFree(memory)); }

inline void Memory::device_copy(void *to, void const *from, size_t bytes) {
  if (bytes == 0) {
    return;
  }
  check_pointer("to", to);
  check_pointer("from", from);
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  // cudaMemcpy may return before a copy to the GPU has arrived.
  check(cudaStreamSynchronize(nullptr));
}

inline void Memory::stream_synchronize(cudaStream_t stream) {
  check(cudaStreamSynchronize(stream));
}

}  // namespace cudnngen
