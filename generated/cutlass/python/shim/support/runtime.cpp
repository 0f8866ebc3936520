#include "runtime.h"

#include <cstdio>

namespace cudnngen {

Status report(char const *function, Status status, char const *message) noexcept {
  std::snprintf(last_error, sizeof last_error, "%s: %s", function, message);
  return status;
}

}  // namespace cudnngen
