// What every exported function is made of: failures become a status and a message.
#pragma once

#include <cutlass/cutlass.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <sstream>
#include <string>

#define CUDNNGEN_EXPORT extern "C" __attribute__((visibility("default")))

namespace cudnngen {

using cutlass::Status;

struct Failure {
  Status status;
  std::string message;
};

template <class... Parts>
[[noreturn]] void fail(Status status, Parts const &...parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw Failure{status, message.str()};
}

// Of fixed size, so that reporting a failure cannot itself fail.
inline thread_local char last_error[512];

Status report(char const *function, Status status, char const *message) noexcept;

template <class CStatus, class Body>
CStatus guarded(char const *function, Body body) noexcept {
  Status status = Status::kSuccess;
  try {
    body();
  } catch (Failure const &failure) {
    status = report(function, failure.status, failure.message.c_str());
  } catch (std::exception const &error) {
    status = report(function, Status::kErrorInternal, error.what());
  } catch (...) {
    status = report(function, Status::kErrorInternal, "an unknown C++ exception");
  }
  return static_cast<CStatus>(status);
}

// A C value as its C++ twin. layout.cpp asserts that the two are laid out alike.
template <class To, class From>
To as(From const &from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void *>(&to), &from, sizeof to);
  return to;
}

inline bool is_aligned(void const *pointer, size_t bytes) {
  return reinterpret_cast<uintptr_t>(pointer) % bytes == 0;
}

inline void check_pointer(char const *name, void const *pointer, size_t alignment = 1) {
  if (!pointer) {
    fail(Status::kErrorInvalidProblem, name, " is null");
  }
  if (!is_aligned(pointer, alignment)) {
    fail(Status::kErrorMisalignedOperand, name, " is at ", pointer,
         ", which is not a multiple of ", alignment, " bytes");
  }
}

template <class T>
T const &required(char const *name, T const *pointer) {
  check_pointer(name, pointer, alignof(T));
  return *pointer;
}

}  // namespace cudnngen
