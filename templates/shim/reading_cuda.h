// Lets libclang, which is given no CUDA front end, read the headers of CUTLASS's GEMMs.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

// Read before it can take this for nvcc, and ask for types that only nvcc has.
#include <cutlass/arch/wmma.h>

#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)

void __syncthreads();
void __syncwarp(unsigned mask = 0xffffffff);
void __threadfence();
