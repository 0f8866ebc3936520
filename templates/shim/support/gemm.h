// One way to call CUTLASS's families of GEMM, each of which has arguments of its own.
#pragma once

#include <algorithm>
#include <optional>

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
  return static_cast<char const *>(operand.data) + bytes;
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

  std::optional<Arguments> arguments_;  // None for an empty problem.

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

 public:
  Launch(Problem const &problem, GemmArguments const &arguments) {
    check_sizes(problem);
    if (problem.is_empty()) {
      return;
    }
    if (problem.split_k_slices > 1 && !splits_k()) {
      fail(Status::kErrorNotSupported, "split_k_slices is ", problem.split_k_slices,
           ", but this GEMM cannot split k");
    }
    check_operands<T>(problem);
    typename T::Scaling scaling{};
    set_scaling<T>(scaling, arguments);
    check_gpu<T>(problem);
    check_shared_memory(sizeof(typename G::GemmKernel::SharedStorage));
    arguments_ = translate(problem, scaling);
    if (Status status = G::can_implement(*arguments_); status != Status::kSuccess) {
      fail(status, "CUTLASS refuses this problem: ",
           cutlass::cutlassGetStatusString(status));
    }
  }

  size_t workspace_size() const {
    return arguments_ ? G::get_workspace_size(*arguments_) : 0;
  }

  void run(void *workspace, size_t workspace_bytes, cudaStream_t stream) const {
    if (!arguments_) {
      return;
    }
    if (size_t const needed = workspace_size()) {
      if (!workspace || workspace_bytes < needed) {
        fail(Status::kErrorWorkspaceNull, "it needs a workspace of ", needed,
             " bytes, and was given ", workspace ? workspace_bytes : 0);
      }
      check_pointer("workspace", workspace, 16);
      check_reachable("workspace", workspace);
    }
    Status const status = start<G>(*arguments_, workspace, stream);
    if (status != Status::kSuccess) {
      check(cudaGetLastError());
      fail(status, "the kernel did not start: ", cutlass::cutlassGetStatusString(status));
    }
  }
};

template <class G>
Launch<G> prepare(GemmConfiguration const *configuration,
                  GemmArguments const *arguments) {
  auto const &c = required("configuration", configuration);
  auto const &x = required("arguments", arguments);
  Problem const problem{c.problem_size,
                        {"A", x.A, "lda", c.lda},
                        {"B", x.B, "ldb", c.ldb},
                        {"C", x.C, "ldc", c.ldc},
                        {"D", x.D, "ldd", c.ldd},
                        c.split_k_slices};
  return {problem, x};
}

template <class G>
Launch<G> prepare(GemmPlanarComplexBatchedConfiguration const *configuration,
                  GemmArguments const *arguments, int batch_count) {
  auto const &c = required("configuration", configuration);
  auto const &x = required("arguments", arguments);
  Problem const problem{c.problem_size,
                        {"A", x.A, "lda", c.lda, c.imag_stride_A, c.batched_stride_A},
                        {"B", x.B, "ldb", c.ldb, c.imag_stride_B, c.batched_stride_B},
                        {"C", x.C, "ldc", c.ldc, c.imag_stride_C, c.batched_stride_C},
                        {"D", x.D, "ldd", c.ldd, c.imag_stride_D, c.batched_stride_D},
                        1,
                        batch_count};
  bool const overlaps = !c.imag_stride_D || (batch_count > 1 && !c.batched_stride_D);
  if (overlaps && !problem.is_empty()) {
    fail(Status::kErrorInvalidLayout, c.imag_stride_D ? "batched" : "imag",
         "_stride_D is 0, so results would overwrite each other");
  }
  return {problem, x};
}

template <class G>
void RealGemm<G>::workspace_size(GemmConfiguration const *configuration,
                                 GemmArguments const *arguments, size_t *bytes) {
  check_pointer("bytes", bytes);
  *bytes = prepare<G>(configuration, arguments).workspace_size();
}

template <class G>
void RealGemm<G>::can_implement(GemmConfiguration const *configuration,
                                GemmArguments const *arguments) {
  prepare<G>(configuration, arguments);
}

template <class G>
void RealGemm<G>::run(GemmConfiguration const *configuration,
                      GemmArguments const *arguments, void *workspace,
                      size_t workspace_bytes, cudaStream_t stream) {
  prepare<G>(configuration, arguments).run(workspace, workspace_bytes, stream);
}

template <class G>
void PlanarGemm<G>::workspace_size(
    GemmPlanarComplexBatchedConfiguration const *configuration,
    GemmArguments const *arguments, int batch_count, size_t *bytes) {
  check_pointer("bytes", bytes);
  *bytes = prepare<G>(configuration, arguments, batch_count).workspace_size();
}

template <class G>
void PlanarGemm<G>::can_implement(
    GemmPlanarComplexBatchedConfiguration const *configuration,
    GemmArguments const *arguments, int batch_count) {
  prepare<G>(configuration, arguments, batch_count);
}

template <class G>
void PlanarGemm<G>::run(GemmPlanarComplexBatchedConfiguration const *configuration,
                        GemmArguments const *arguments, int batch_count,
                        void *workspace, size_t workspace_bytes, cudaStream_t stream) {
  prepare<G>(configuration, arguments, batch_count)
      .run(workspace, workspace_bytes, stream);
}

}  // namespace cudnngen
