// The shapes of C++ that CUTLASS's library.h has had, and some that it has not.
#pragma once

#include <cstdint>
#include <vector>

#include "vendor/coord.hpp"

#define SHAPES_LIMIT 3

namespace demo::library {

/// How a matrix is stored.
enum class Layout { kUnknown, kRowMajor = 5, /** Columns first. */ kColumnMajor };
enum class Provider { kUnknown = -1, kHost };
enum class Small : std::uint8_t { kLow, kHigh = 200 };
enum class Huge : std::uint64_t { kTop = ~0ULL };
enum class Byte : unsigned char {};
enum Plain { first, second };

/// As in CUTLASS 2.0.0.
struct GemmPlanarComplexBatchedConfiguration {
  /// The sizes.
  gemm::GemmCoord problem_size;
  int64_t lda, ldb, ldc, ldd;
  int64_t imag_stride_A, imag_stride_B, imag_stride_C, imag_stride_D;
  int64_t batched_stride_A, batched_stride_B, batched_stride_C, batched_stride_D;
};
using Batched = GemmPlanarComplexBatchedConfiguration;

struct Defaults {
  int count{1};
  int lengths[3];
  short steps[3] = {4, -5};
  float scale = 0.1;
  double zero = -0.0;
  bool enabled = true;
  Layout layout = Layout::kColumnMajor;
  Small small{Small::kHigh};
  char const *label = "a \"label\"\n";
  char code[4] = "ab";
  void *memory{nullptr};
  gemm::GemmCoord tile{8, 16, 32};
  gemm::Coord<2> filled{7};
  std::size_t bytes = sizeof(double) << 32;
  int twice = count * 2;
};

struct Description {
  char const *name;
  Provider provider;
  Description(char const *name = "unknown", Provider provider = Provider::kUnknown)
      : name(name), provider(provider) {}
  bool is_known() const { return provider != Provider::kUnknown; }
};

// Its first member lies in the padding at the end of its base.
struct Derived : Description {
  int tucked;
  Defaults nested[2];
  Derived(int tucked = 9) : Description("derived"), tucked(tucked) {
    this->nested[1].count = tucked + 1;
  }
};

struct Pod {
  double wide;
  char narrow;
};
struct Tag {};

// Here the padding stays, and `narrow` hides the base's.
struct Padded : Tag, Pod {
  char narrow = 3;
};

struct Delegating {
  int value, untouched;
  Delegating() : Delegating(2.75) {}
  explicit Delegating(double real) : value(real), untouched() {}
};

struct alignas(16) Aligned {
  char before;
  alignas(8) char after;
};

#pragma pack(push, 1)
struct Packed {
  char tag = 1;
  std::int32_t value = 2;
};
#pragma pack(pop)

struct Variant {
  enum class Kind { kNumber = 1, kText } kind = Kind::kText;
  union {
    int number;
    char const *text;
  };
  struct {
    int x = 4, y;
  } point;
  int (*callback)(int, Variant *);
};

struct Branching {
  int value;
  Branching(int seed = 1) {
    if (seed) value = 5;
  }
};

struct Strided {
  std::vector<int64_t> strides;
};
struct HoldsStrided {
  Strided inner;
};
struct PointsToStrided {
  Strided *inner;
  std::vector<int> *more;
};
struct Operation {
  virtual int run() = 0;
};
struct Owning {
  int *memory;
  ~Owning() { delete memory; }
};
struct Referring {
  int &value;
};
struct Flags {
  int a : 1;
};
struct Shared : virtual Pod {};
struct FromTemplate {
  gemm::Boxed<int> boxed;
};

template <class T>
struct Pair {
  T a, b;
};
constexpr int kLimit = 4;
int launch(Defaults const &);

}  // namespace demo::library

// C and C++ give these the same names.
typedef struct {
  int id;
} Global;
typedef struct Hidden *Handle;
