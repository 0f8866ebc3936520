// The baseline: CUTLASS called from C++, with no shim, and initialised only once.
// Each line of input is a number of GEMMs; each of output, the seconds that they took.
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <vector>

#include "gemm_type.h"

constexpr int kSize = 4096;
constexpr size_t kCount = size_t(kSize) * kSize, kBytes = 2 * kCount;

void require(bool holds) {
  if (!holds) {
    std::cerr << "error: " << cudaGetErrorString(cudaGetLastError()) << "\n";
    std::exit(1);
  }
}

int main(int, char **argv) {
  std::vector<char> host(2 * kBytes);
  require(bool(std::ifstream(argv[1], std::ios::binary).read(host.data(), host.size())));
  cutlass::half_t *a;
  require(cudaMalloc(&a, 3 * kBytes) == cudaSuccess);
  require(cudaMemcpy(a, host.data(), host.size(), cudaMemcpyDefault) == cudaSuccess);
  cutlass::half_t *b = a + kCount, *d = b + kCount;
  int64_t const ld = kSize;
  Gemm::Arguments const arguments{
      cutlass::gemm::GemmUniversalMode::kGemm,
      {kSize, kSize, kSize, 1},
      {a, {ld, {}, 0}, b, {{}, ld, 0}},
      {{1, 0}, d, {ld, {}, 0}, d, {ld, {}, 0}}};
  Gemm gemm;
  require(gemm.initialize(arguments) == cutlass::Status::kSuccess);
  for (int count; std::cin >> count;) {
    auto const start = std::chrono::steady_clock::now();
    while (count--) {
      require(gemm.run() == cutlass::Status::kSuccess);
    }
    require(cudaStreamSynchronize(nullptr) == cudaSuccess);
    std::chrono::duration<double> const took = std::chrono::steady_clock::now() - start;
    std::cout << took.count() << std::endl;
  }
  require(cudaMemcpy(host.data(), d, kBytes, cudaMemcpyDefault) == cudaSuccess);
  std::ofstream(argv[2], std::ios::binary).write(host.data(), kBytes);
}
