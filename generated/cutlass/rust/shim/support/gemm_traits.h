// What a GEMM type says about itself. The generator reads this too, to choose the
// interface and to refuse a type that the shim could not drive.
#pragma once

#include <cutlass/layout/matrix.h>
#include <cutlass/numeric_types.h>

#include <type_traits>
#include <utility>

namespace cudnngen {

enum class Family { kUnknown, kClassic, kUniversal, kPlanar, kCollective };

template <class Void, template <class> class Member, class T>
struct Detect : std::false_type {};

template <template <class> class Member, class T>
struct Detect<std::void_t<Member<T>>, Member, T> : std::true_type {};

template <template <class> class Member, class T>
constexpr bool has = Detect<void, Member, T>::value;

template <class G> using SplitK = decltype(G::Arguments::split_k_slices);
template <class G> using Gather = decltype(G::Arguments::gather_A_indices);
template <class G> using GatherPointer = decltype(G::Arguments::ptr_gather_A_indices);
template <class G> using Planes = decltype(G::Arguments::batch_stride_A_imag);
template <class G> using Mainloop = decltype(G::Arguments::mainloop);
template <class G> using Alignment = decltype(G::kAlignmentA);

template <class G>
constexpr Family family_of = has<Mainloop, G>                   ? Family::kCollective
                             : has<Planes, G>                   ? Family::kPlanar
                             : has<GatherPointer, G>            ? Family::kUniversal
                             : has<SplitK, G> && has<Gather, G> ? Family::kClassic
                                                                : Family::kUnknown;

template <class Element_, class Layout, int Alignment>
struct Matrix {
  using Element = Element_;
  static constexpr bool kRowMajor = std::is_same_v<Layout, cutlass::layout::RowMajor>;
  static constexpr int kBits = cutlass::sizeof_bits<Element>::value;
  static constexpr int kAlignment = Alignment;  // In elements.

  static_assert(kRowMajor || std::is_same_v<Layout, cutlass::layout::ColumnMajor>,
                "each matrix must be row-major or column-major");
};

template <class G, Family = family_of<G>>
struct Traits {
  // GemmUniversalBase leaves these to its kernel.
  using Described = std::conditional_t<has<Alignment, G>, G, typename G::GemmKernel>;
  using A = Matrix<typename G::ElementA, typename G::LayoutA, Described::kAlignmentA>;
  using B = Matrix<typename G::ElementB, typename G::LayoutB, Described::kAlignmentB>;
  using C = Matrix<typename G::ElementC, typename G::LayoutC, Described::kAlignmentC>;
  using D = C;
  using Scaling = typename G::EpilogueOutputOp::Params;
  using Scalar = decltype(Scaling::alpha);
  static constexpr int kArchitecture = Described::ArchTag::kMinComputeCapability;
  static constexpr bool kExactArchitecture = false;
  static constexpr bool kReadsC = true;
};

template <class G>
struct Traits<G, Family::kCollective> {
  static constexpr bool kReadsC = !std::is_void_v<typename G::ElementC>;
  using A = Matrix<typename G::ElementA, typename G::LayoutA, G::kAlignmentA>;
  using B = Matrix<typename G::ElementB, typename G::LayoutB, G::kAlignmentB>;
  using D = Matrix<typename G::ElementD, typename G::LayoutD, G::kAlignmentD>;
  using C = std::conditional_t<
      kReadsC, Matrix<typename G::ElementC, typename G::LayoutC, G::kAlignmentC>, D>;
  using Scaling = decltype(std::declval<typename G::Arguments>().epilogue.thread);
  using Scalar = decltype(Scaling::alpha);
  static constexpr int kArchitecture = G::ArchTag::kMinComputeCapability;
  // From Hopper on, these kernels use instructions that no other generation has.
  static constexpr bool kExactArchitecture = kArchitecture >= 90;

  static_assert(sizeof(typename G::GemmKernel::ProblemShape) <= 4 * sizeof(int) &&
                    std::is_same_v<decltype(G::CollectiveMainloop::Arguments::ptr_A),
                                   typename G::ElementA const *>,
                "grouped and pointer-array GEMMs are not supported");
};

template <class G>
struct Traits<G, Family::kUnknown> {
  static_assert(family_of<G> != Family::kUnknown,
                "it is no device::Gemm, device::GemmUniversal, planar-complex GEMM "
                "or GemmUniversalAdapter of a collective kernel");
};

}  // namespace cudnngen
