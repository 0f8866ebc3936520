#pragma once
namespace own {
struct Twice {
  int operator()(int n) const { return 2 * n; }
};
}
