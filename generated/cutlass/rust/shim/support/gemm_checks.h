// CUTLASS's own can_implement lets through strides, sizes and pointers on which its
// kernels fault or give wrong results. These checks come first, and say what is wrong.
#pragma once

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "device.h"
#include "gemm_traits.h"
#include "interfaces.h"

namespace cudnngen {

struct Extent {
  char const *name;
  int size;
};

// One matrix of a problem. Those of a real GEMM have one plane and no batch.
struct Operand {
  char const *name;
  void const *data;
  char const *ld_name;
  int64_t ld;
  int64_t imag_stride = 0;
  int64_t batched_stride = 0;
};

struct Problem {
  cutlass::gemm::GemmCoord size;
  Operand a, b, c, d;
  int split_k_slices = 1;
  int batch_count = 1;
  int planes = 1;

  bool is_empty() const { return size.m() == 0 || size.n() == 0 || batch_count == 0; }
};

template <class... Name>
void check_multiple(int64_t value, int alignment, Name... name) {
  if (value % alignment != 0) {
    fail(Status::kErrorMisalignedOperand, name..., " is ", value,
         ", which is not a multiple of ", alignment);
  }
}

template <class Matrix>
void check_operand(Operand const &operand, Extent rows, Extent columns) {
  Extent const line = Matrix::kRowMajor ? columns : rows;
  int const alignment = Matrix::kAlignment;
  check_pointer(operand.name, operand.data, (alignment * Matrix::kBits + 7) / 8);
  if (operand.ld < line.size || operand.ld > INT_MAX) {
    fail(Status::kErrorInvalidLayout, operand.ld_name, " is ", operand.ld, ", but ",
         operand.name, " is ", Matrix::kRowMajor ? "row" : "column",
         "-major, so it must be from ", line.name, " (", line.size, ") to ", INT_MAX);
  }
  check_multiple(operand.ld, alignment, operand.ld_name);
  check_multiple(line.size, alignment, line.name);
  check_multiple(operand.imag_stride, alignment, "imag_stride_", operand.name);
  check_multiple(operand.batched_stride, alignment, "batched_stride_", operand.name);
}

inline void check_sizes(Problem const &problem) {
  auto const size = problem.size;
  if (size.m() < 0 || size.n() < 0 || size.k() < (problem.is_empty() ? 0 : 1)) {
    fail(Status::kErrorInvalidProblem, "the problem is ", size.m(), " x ", size.n(),
         " x ", size.k(), "; m and n must not be negative, and k must be positive");
  }
  for (Extent count : {Extent{"batch_count", problem.batch_count},
                       Extent{"split_k_slices", problem.split_k_slices}}) {
    if (count.size < 0 || count.size > USHRT_MAX) {
      fail(Status::kErrorInvalidProblem, count.name, " is ", count.size,
           ", but it must be from 0 to ", USHRT_MAX);
    }
  }
}

// Results must not overlap: each stride of D must exceed what the shorter ones span.
template <class Matrix>
void check_no_overlap(Problem const &problem) {
  struct Axis {
    int64_t stride, count;
    char const *name;
  };
  Operand const &d = problem.d;
  int const m = problem.size.m(), n = problem.size.n();
  Axis axes[] = {{d.ld, Matrix::kRowMajor ? m : n, "ldd"},
                 {std::abs(d.imag_stride), problem.planes, "imag_stride_D"},
                 {std::abs(d.batched_stride), problem.batch_count, "batched_stride_D"}};
  std::stable_sort(axes, axes + 3, [](Axis x, Axis y) { return x.stride < y.stride; });
  int64_t span = Matrix::kRowMajor ? n : m;
  for (Axis const &axis : axes) {
    if (axis.count > 1 && axis.stride < span) {
      fail(Status::kErrorInvalidLayout, axis.name, " is ", axis.stride, ", but below ",
           span, " results would overwrite each other");
    }
    span += axis.stride * (axis.count - 1);
  }
}

template <class Traits>
bool alike(Operand const &c, Operand const &d) {
  return std::is_same_v<typename Traits::C, typename Traits::D> && c.ld == d.ld &&
         c.imag_stride == d.imag_stride && c.batched_stride == d.batched_stride;
}

template <class Traits>
void check_operands(Problem const &problem) {
  Extent const m{"m", problem.size.m()}, n{"n", problem.size.n()};
  Extent const k{"k", problem.size.k()};
  check_operand<typename Traits::A>(problem.a, m, k);
  check_operand<typename Traits::B>(problem.b, k, n);
  check_operand<typename Traits::D>(problem.d, m, n);
  if (problem.c.data) {
    check_operand<typename Traits::C>(problem.c, m, n);
  }
  check_no_overlap<typename Traits::D>(problem);
  if (problem.d.data == problem.a.data || problem.d.data == problem.b.data) {
    fail(Status::kErrorInvalidProblem, "D may be C, but it may not be A or B");
  }
  if (problem.c.data == problem.d.data && !alike<Traits>(problem.c, problem.d)) {
    fail(Status::kErrorInvalidLayout, "D is C, so their layouts must be the same");
  }
}

template <class Traits>
void check_gpu(size_t shared_bytes) {
  int const needed = Traits::kArchitecture, found = compute_capability();
  if (Traits::kExactArchitecture ? found != needed : found < needed) {
    fail(Status::kErrorArchMismatch, "it needs an sm_", needed, " GPU",
         Traits::kExactArchitecture ? "" : " or a later one", ", and this is an sm_",
         found);
  }
  check_built_for_this_gpu();
  size_t const most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  if (shared_bytes > most) {
    fail(Status::kErrorNotSupported, "it needs ", shared_bytes, " bytes of shared ",
         "memory, and this GPU has ", most, "; give it a smaller tile or fewer stages");
  }
}

inline void check_reachable(Problem const &problem) {
  for (Operand const &operand : {problem.a, problem.b, problem.c, problem.d}) {
    if (operand.data) {
      check_reachable(operand.name, operand.data);
    }
  }
}

inline void check_workspace(void const *workspace, size_t given, size_t needed) {
  if (needed == 0) {
    return;
  }
  if (!workspace || given < needed) {
    fail(Status::kErrorWorkspaceNull, "it needs a workspace of ", needed,
         " bytes, and was given ", workspace ? given : 0);
  }
  check_pointer("workspace", workspace, 16);
  check_reachable("workspace", workspace);
}

template <class Traits>
void set_scaling(typename Traits::Scaling &scaling, GemmArguments const &arguments) {
  using Scalar = typename Traits::Scalar;
  using Mode = cutlass::library::ScalarPointerMode;
  bool const has_source = Traits::kReadsC && arguments.C;
  check_pointer("alpha", arguments.alpha);
  check_pointer("beta", arguments.beta);
  if (arguments.pointer_mode == Mode::kHost) {
    std::memcpy(static_cast<void *>(&scaling.alpha), arguments.alpha, sizeof(Scalar));
    std::memcpy(static_cast<void *>(&scaling.beta), arguments.beta, sizeof(Scalar));
    if (!has_source && scaling.beta != Scalar(0)) {
      fail(Status::kErrorInvalidProblem, "there is no C, so beta must be 0");
    }
  } else if (arguments.pointer_mode == Mode::kDevice) {
    if (!has_source) {
      fail(Status::kErrorInvalidProblem, "there is no C, so beta must be 0 on the host");
    }
    check_pointer("alpha", arguments.alpha, alignof(Scalar));
    check_pointer("beta", arguments.beta, alignof(Scalar));
    check_reachable("alpha", arguments.alpha);
    check_reachable("beta", arguments.beta);
    scaling.alpha_ptr = static_cast<Scalar const *>(arguments.alpha);
    scaling.beta_ptr = static_cast<Scalar const *>(arguments.beta);
  } else {
    fail(Status::kErrorInvalidProblem, "pointer_mode is neither kHost nor kDevice");
  }
}

}  // namespace cudnngen
