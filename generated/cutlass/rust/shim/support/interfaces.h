// The C++ functions that the shim exports. The generator reads their signatures, and
// their comments, from this file.
#pragma once

#include <cutlass/library/library.h>

namespace cutlass {

/// The sizes and strides of a batch of planar-complex GEMMs. Strides count elements.
struct GemmPlanarComplexBatchedConfiguration {
  /// The sizes of one product: A is m by k, and B is k by n.
  gemm::GemmCoord problem_size;
  int64_t lda;               ///< Between the rows of A; its columns if column-major.
  int64_t ldb;               ///< Between the rows of B; its columns if column-major.
  int64_t ldc;               ///< Between the rows of C; its columns if column-major.
  int64_t ldd;               ///< Between the rows of D; its columns if column-major.
  int64_t imag_stride_A;     ///< From the real plane of A to its imaginary plane.
  int64_t imag_stride_B;     ///< From the real plane of B to its imaginary plane.
  int64_t imag_stride_C;     ///< From the real plane of C to its imaginary plane.
  int64_t imag_stride_D;     ///< From the real plane of D to its imaginary plane.
  int64_t batched_stride_A;  ///< From one A to the next; 0 uses one for all.
  int64_t batched_stride_B;  ///< From one B to the next; 0 uses one for all.
  int64_t batched_stride_C;  ///< From one C to the next; 0 uses one for all.
  int64_t batched_stride_D;  ///< From one D to the next.
};

}  // namespace cutlass

namespace cudnngen {

using cutlass::GemmPlanarComplexBatchedConfiguration;
using cutlass::library::GemmArguments;
using cutlass::library::GemmConfiguration;

struct Memory {
  /// Allocates memory on the current GPU, aligned for every kernel.
  static void device_allocate(void **memory, size_t bytes);

  /// Frees memory from `cutlass_device_allocate`.
  static void device_free(void *memory);

  /// Copies between host and GPU memory, in either direction, and waits for the copy.
  static void device_copy(void *to, void const *from, size_t bytes);

  /// Waits for the work on a stream. Null is the default stream.
  static void stream_synchronize(cudaStream_t stream);
};

template <class Gemm>
struct RealGemm {
  /// Gives the number of bytes of GPU memory that a run needs as its workspace.
  static void workspace_size(GemmConfiguration const *configuration, size_t *bytes);

  /// Checks sizes, strides, pointers and the current GPU as a run does.
  static void can_implement(GemmConfiguration const *configuration,
                            GemmArguments const *arguments);

  /// Starts D = alpha * A * B + beta * C on a stream.
  static void run(GemmConfiguration const *configuration,
                  GemmArguments const *arguments, void *workspace,
                  size_t workspace_bytes, cudaStream_t stream);
};

template <class Gemm>
struct PlanarGemm {
  /// Gives the number of bytes of GPU memory that a run needs as its workspace.
  static void workspace_size(GemmPlanarComplexBatchedConfiguration const *configuration,
                             int batch_count, size_t *bytes);

  /// Checks sizes, strides, pointers and the current GPU as a run does.
  static void can_implement(GemmPlanarComplexBatchedConfiguration const *configuration,
                            GemmArguments const *arguments, int batch_count);

  /// Starts D = alpha * A * B + beta * C for each of a batch, on a stream.
  static void run(GemmPlanarComplexBatchedConfiguration const *configuration,
                  GemmArguments const *arguments, int batch_count, void *workspace,
                  size_t workspace_bytes, cudaStream_t stream);
};

}  // namespace cudnngen
