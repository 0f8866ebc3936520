// A functor applied element by element, on the host.
#pragma once

#include "runtime.h"

namespace cudnngen {

// An operand with a value for each element.
template <class T>
struct Each {
  char const *name;
  T const *values;

  void check() const { check_pointer(name, values, alignof(T)); }
  CUTLASS_HOST_DEVICE T const &operator[](size_t index) const { return values[index]; }
};

// An operand with one value for all of them.
template <class T>
struct Same {
  T value;

  void check() const {}
  CUTLASS_HOST_DEVICE T const &operator[](size_t) const { return value; }
};

template <class Functor, class Result, class... Operands>
void on_host(Result *out, size_t n, Operands... operands) {
  if (n == 0) {
    return;
  }
  (operands.check(), ...);
  check_pointer("out", out, alignof(Result));
  Functor functor{};
  for (size_t index = 0; index < n; ++index) {
    out[index] = functor(operands[index]...);
  }
}

}  // namespace cudnngen
