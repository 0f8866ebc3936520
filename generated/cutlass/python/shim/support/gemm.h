// One way to call CUTLASS's families of GEMM, each of which has arguments of its own.
#pragma once

#include <algorithm>

#include <cute/container/tuple.hpp>

#include "gemm_checks.h"

namespace cudnngen {

template <class Matrix>
auto *elements(Operand const &operand) {
  return static_cast<typename Matrix::Element *>(const_cast<void *>(operand.data));
}

template <class Matrix>
void const *imaginary(Operand const &operand) {
  int64_t const bytes = operand.imag_stride * Matrix::kBits / 8;
  return operand.data ? static_cast<char const *>(operand.data) + bytes : nullptr;
}

// In a CuTe stride the contiguous mode is a compile-time 1, and the other an integer.
template <class Stride>
void set_stride(Stride &stride, int64_t ld) {
  if constexpr (std::is_integral_v<std::decay_t<decltype(cute::get<0>(stride))>>) {
    cute::get<0>(stride) = ld;
  } else {
    cute::get<1>(stride) = ld;
  }
}

template <class G>
using Transposed = typename G::UnderlyingArguments;

template <class G>
class Launch {
  using T = Traits<G>;
  using A = typename T::A;
  using B = typename T::B;
  using C = typename T::C;
  using D = typename T::D;
  using Arguments = typename G::Arguments;
  using Mode = cutlass::gemm::GemmUniversalMode;

  static Arguments translate(Problem const &p, typename T::Scaling const &scaling) {
    // Without a C, beta is 0 and nothing is read, but some kernels want an address.
    Operand const &a = p.a, &b = p.b, &c = p.c.data ? p.c : p.d, &d = p.d;
    int const slices = std::max(p.split_k_slices, 1);
    if constexpr (family_of<G> == Family::kClassic) {
      return Arguments(p.size, {elements<A>(a), a.ld}, {elements<B>(b), b.ld},
                       {elements<C>(c), c.ld}, {elements<D>(d), d.ld}, scaling, slices);
    } else if constexpr (family_of<G> == Family::kUniversal) {
      return Arguments(Mode::kGemm, p.size, slices, scaling, a.data, b.data, c.data,
                       elements<D>(d), 0, 0, 0, 0, a.ld, b.ld, c.ld, d.ld);
    } else if constexpr (family_of<G> == Family::kPlanar) {
      return Arguments(Mode::kBatched, p.size, p.batch_count, scaling,  //
                       a.data, imaginary<A>(a), b.data, imaginary<B>(b),  //
                       c.data, imaginary<C>(c),                           //
                       elements<D>(d), const_cast<void *>(imaginary<D>(d)),
                       a.ld, a.ld, b.ld, b.ld, c.ld, c.ld, d.ld, d.ld,
                       a.batched_stride, a.batched_stride,  //
                       b.batched_stride, b.batched_stride,  //
                       c.batched_stride, c.batched_stride,  //
                       d.batched_stride, d.batched_stride);
    } else {
      Arguments arguments{};
      arguments.mode = Mode::kGemm;
      cute::get<0>(arguments.problem_shape) = p.size.m();
      cute::get<1>(arguments.problem_shape) = p.size.n();
      cute::get<2>(arguments.problem_shape) = p.size.k();
      if constexpr (cute::tuple_size<decltype(arguments.problem_shape)>::value == 4) {
        cute::get<3>(arguments.problem_shape) = 1;
      }
      arguments.mainloop.ptr_A = elements<A>(a);
      arguments.mainloop.ptr_B = elements<B>(b);
      arguments.epilogue.ptr_C = T::kReadsC ? elements<C>(c) : nullptr;
      arguments.epilogue.ptr_D = elements<D>(d);
      set_stride(arguments.mainloop.dA, a.ld);
      set_stride(arguments.mainloop.dB, b.ld);
      set_stride(arguments.epilogue.dC, c.ld);
      set_stride(arguments.epilogue.dD, d.ld);
      arguments.epilogue.thread = scaling;
      arguments.hw_info.device_id = current_device();
      arguments.hw_info.sm_count = attribute(cudaDevAttrMultiProcessorCount);
      return arguments;
    }
  }

  static constexpr bool splits_k() {
    if constexpr (family_of<G> == Family::kClassic) {
      return G::kSplitKSerial;
    } else {
      return family_of<G> == Family::kUniversal;
    }
  }

  template <class Gemm>
  static Status start(typename Gemm::Arguments const &arguments, void *workspace,
                      cudaStream_t stream) {
    // A column-major device::Gemm would clear its workspace on the wrong stream.
    if constexpr (has<Transposed, Gemm>) {
      return start<typename Gemm::UnderlyingOperator>(
          Gemm::to_underlying_arguments(arguments), workspace, stream);
    } else {
      Gemm gemm;
      Status const status = gemm.initialize(arguments, workspace, stream);
      return status == Status::kSuccess ? gemm.run(stream) : status;
    }
  }

  static void check_problem(Problem const &problem) {
    check_sizes(problem);
    if (problem.split_k_slices > 1 && !splits_k()) {
      fail(Status::kErrorNotSupported, "split_k_slices is ", problem.split_k_slices,
           ", but this GEMM cannot split k");
    }
  }

  static Arguments checked(Problem const &problem, GemmArguments const &given) {
    check_operands<T>(problem);
    typename T::Scaling scaling{};
    set_scaling<T>(scaling, given);
    check_gpu<T>(sizeof(typename G::GemmKernel::SharedStorage));
    check_reachable(problem);
    Arguments const arguments = translate(problem, scaling);
    if (Status status = G::can_implement(arguments); status != Status::kSuccess) {
      fail(status, "CUTLASS refuses this problem: ", cutlassGetStatusString(status));
    }
    return arguments;
  }

 public:
  static size_t workspace_size(Problem const &problem) {
    check_problem(problem);
    if (problem.is_empty()) {
      return 0;
    }
    check_gpu<T>(sizeof(typename G::GemmKernel::SharedStorage));
    return G::get_workspace_size(translate(problem, {}));
  }

  static void can_implement(Problem const &problem, GemmArguments const &given) {
    check_problem(problem);
    if (!problem.is_empty()) {
      checked(problem, given);
    }
  }

  static void run(Problem const &problem, GemmArguments const &given, void *workspace,
                  size_t workspace_bytes, cudaStream_t stream) {
    check_problem(problem);
    if (problem.is_empty()) {
      return;
    }
    Arguments const arguments = checked(problem, given);
    check_workspace(workspace, workspace_bytes, G::get_workspace_size(arguments));
    Status const status = start<G>(arguments, workspace, stream);
    if (status != Status::kSuccess) {
      check(cudaGetLastError());
      fail(status, "the kernel did not start: ", cutlassGetStatusString(status));
    }
  }
};

inline Problem problem_of(GemmConfiguration const *configuration,
                          GemmArguments const &x) {
  auto const &c = required("configuration", configuration);
  return {c.problem_size,
          {"A", x.A, "lda", c.lda},
          {"B", x.B, "ldb", c.ldb},
          {"C", x.C, "ldc", c.ldc},
          {"D", x.D, "ldd", c.ldd},
          c.split_k_slices};
}

inline Problem problem_of(GemmPlanarComplexBatchedConfiguration const *configuration,
                          GemmArguments const &x, int batch_count) {
  auto const &c = required("configuration", configuration);
  return {c.problem_size,
          {"A", x.A, "lda", c.lda, c.imag_stride_A, c.batched_stride_A},
          {"B", x.B, "ldb", c.ldb, c.imag_stride_B, c.batched_stride_B},
          {"C", x.C, "ldc", c.ldc, c.imag_stride_C, c.batched_stride_C},
          {"D", x.D, "ldd", c.ldd, c.imag_stride_D, c.batched_stride_D},
          /* split_k_slices */ 1,
          batch_count,
          /* planes */ 2};
}

template <class G>
void RealGemm<G>::workspace_size(GemmConfiguration const *configuration, size_t *bytes) {
  check_pointer("bytes", bytes);
  *bytes = Launch<G>::workspace_size(problem_of(configuration, {}));
}

template <class G>
void RealGemm<G>::can_implement(GemmConfiguration const *configuration,
                                GemmArguments const *arguments) {
  auto const &given = required("arguments", arguments);
  Launch<G>::can_implement(problem_of(configuration, given), given);
}

template <class G>
void RealGemm<G>::run(GemmConfiguration const *configuration,
                      GemmArguments const *arguments, void *workspace,
                      size_t workspace_bytes, cudaStream_t stream) {
  auto const &given = required("arguments", arguments);
  Launch<G>::run(problem_of(configuration, given), given, workspace, workspace_bytes,
                 stream);
}

template <class G>
void PlanarGemm<G>::workspace_size(
    GemmPlanarComplexBatchedConfiguration const *configuration, int batch_count,
    size_t *bytes) {
  check_pointer("bytes", bytes);
  *bytes = Launch<G>::workspace_size(problem_of(configuration, {}, batch_count));
}

template <class G>
void PlanarGemm<G>::can_implement(
    GemmPlanarComplexBatchedConfiguration const *configuration,
    GemmArguments const *arguments, int batch_count) {
  auto const &given = required("arguments", arguments);
  Launch<G>::can_implement(problem_of(configuration, given, batch_count), given);
}

template <class G>
void PlanarGemm<G>::run(GemmPlanarComplexBatchedConfiguration const *configuration,
                        GemmArguments const *arguments, int batch_count,
                        void *workspace, size_t workspace_bytes, cudaStream_t stream) {
  auto const &given = required("arguments", arguments);
  Launch<G>::run(problem_of(configuration, given, batch_count), given, workspace,
                 workspace_bytes, stream);
}

}  // namespace cudnngen
