// A functor applied element by element, on the GPU.
#pragma once

#include <algorithm>

#include "device.h"
#include "functor.h"

namespace cudnngen {

constexpr unsigned kThreads = 256;
constexpr size_t kMostBlocks = size_t(1) << 30;

// `Array<half_t, 8>` asks for 4-byte alignment only, so it would move in four pieces.
// Where its address allows, it is moved as this, in one.
template <class T>
constexpr size_t kWidth =
    std::max(alignof(T), std::min<size_t>(sizeof(T) & ~(sizeof(T) - 1), 16));

template <class T>
struct alignas(kWidth<T>) Wide {
  T value;
};

template <class T>
bool is_wide(Each<T> const &operand) {
  return is_aligned(operand.values, kWidth<T>);
}

template <class T>
bool is_wide(Same<T> const &) {
  return true;
}

template <class T>
__device__ T load_wide(Each<T> const &operand, size_t index) {
  Wide<T> const wide = reinterpret_cast<Wide<T> const *>(operand.values)[index];
  return wide.value;
}

template <class T>
__device__ T load_wide(Same<T> const &operand, size_t) {
  return operand.value;
}

template <class T>
void check_reachable(Each<T> const &operand) {
  check_reachable(operand.name, operand.values);
}

template <class T>
void check_reachable(Same<T> const &) {}

template <class Functor, class Result, class... Operands>
__global__ void apply(Result *out, size_t n, bool wide, Operands... operands) {
  Functor functor{};
  size_t const first = size_t(blockIdx.x) * kThreads + threadIdx.x;
  size_t const step = size_t(gridDim.x) * kThreads;
  if (wide) {
#pragma unroll 1
    for (size_t index = first; index < n; index += step) {
      Wide<Result> const result{functor(load_wide(operands, index)...)};
      reinterpret_cast<Wide<Result> *>(out)[index] = result;
    }
  } else {
#pragma unroll 1
    for (size_t index = first; index < n; index += step) {
      out[index] = functor(operands[index]...);
    }
  }
}

template <class Functor, class Result, class... Operands>
void on_device(Result *out, size_t n, cudaStream_t stream, Operands... operands) {
  if (n == 0) {
    return;
  }
  (operands.check(), ...);
  check_pointer("out", out, alignof(Result));
  check_built_for_this_gpu();
  (check_reachable(operands), ...);
  check_reachable("out", out);
  bool const wide = (is_aligned(out, kWidth<Result>) && ... && is_wide(operands));
  unsigned const blocks = unsigned(std::min((n - 1) / kThreads + 1, kMostBlocks));
  apply<Functor><<<blocks, kThreads, 0, stream>>>(out, n, wide, operands...);
  check(cudaGetLastError());
}

}  // namespace cudnngen
