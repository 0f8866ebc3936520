// Some of CUTLASS's headers, such as activation.h, use these CUDA functions even
// without nvcc. Code that really calls one on the host fails to link.
#pragma once

#ifndef __CUDACC__
#include <cuda_fp16.h>

int __dp4a(int, int, int);
unsigned __dp4a(unsigned, unsigned, unsigned);
unsigned __byte_perm(unsigned, unsigned, unsigned);
__half2 __hfma2(__half2, __half2, __half2);
#endif
