/* The types alone. GCC's own file is built into GCC, so clang cannot read it. */
#pragma once
#include <stdint.h>
typedef __fp16 float16_t;
typedef float float32_t;
typedef double float64_t;
typedef uint8_t poly8_t;
typedef uint16_t poly16_t;
typedef uint64_t poly64_t;

#define __STANDIN_VECTOR(element, lanes) \
    typedef element##_t element##x##lanes##_t \
        __attribute__((vector_size(lanes * sizeof(element##_t)))); \
    typedef struct { element##x##lanes##_t val[2]; } element##x##lanes##x2_t; \
    typedef struct { element##x##lanes##_t val[3]; } element##x##lanes##x3_t; \
    typedef struct { element##x##lanes##_t val[4]; } element##x##lanes##x4_t;
__STANDIN_VECTOR(int8, 8) __STANDIN_VECTOR(int8, 16)
__STANDIN_VECTOR(int16, 4) __STANDIN_VECTOR(int16, 8)
__STANDIN_VECTOR(int32, 2) __STANDIN_VECTOR(int32, 4)
__STANDIN_VECTOR(int64, 1) __STANDIN_VECTOR(int64, 2)
__STANDIN_VECTOR(uint8, 8) __STANDIN_VECTOR(uint8, 16)
__STANDIN_VECTOR(uint16, 4) __STANDIN_VECTOR(uint16, 8)
__STANDIN_VECTOR(uint32, 2) __STANDIN_VECTOR(uint32, 4)
__STANDIN_VECTOR(uint64, 1) __STANDIN_VECTOR(uint64, 2)
__STANDIN_VECTOR(float16, 4) __STANDIN_VECTOR(float16, 8)
__STANDIN_VECTOR(float32, 2) __STANDIN_VECTOR(float32, 4)
__STANDIN_VECTOR(float64, 1) __STANDIN_VECTOR(float64, 2)
__STANDIN_VECTOR(poly8, 8) __STANDIN_VECTOR(poly8, 16)
__STANDIN_VECTOR(poly16, 4) __STANDIN_VECTOR(poly16, 8)
__STANDIN_VECTOR(poly64, 1) __STANDIN_VECTOR(poly64, 2)
