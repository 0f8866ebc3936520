/* Read before a header, so that it takes the branches that it takes for GCC. */
#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __clang_version__
#undef __llvm__

/* GCC has these types built in, and glibc counts on that. */
#if __GNUC__ >= 7
#define _Float32 float
#define _Float64 double
#define _Float32x double
#define _Float64x long double
#if defined __FLOAT128__ || defined __SIZEOF_FLOAT128__
#define _Float128 __float128
#else
#define _Float128 long double
#endif
#endif
#if defined __x86_64__ || defined __i386__
#define __float80 long double
#define __builtin_sysv_va_list __builtin_va_list
#endif
#ifdef __aarch64__
#define __Float32x4_t float __attribute__((vector_size(16)))
#define __Float64x2_t double __attribute__((vector_size(16)))
#endif

/* With glibc, but not with musl, GCC makes the fast integers as wide as a pointer. */
#if defined __linux__ && !__has_include(<bits/alltypes.h>)
#undef __INT_FAST16_TYPE__
#define __INT_FAST16_TYPE__ __INTPTR_TYPE__
#undef __INT_FAST16_MAX__
#define __INT_FAST16_MAX__ __INTPTR_MAX__
#undef __UINT_FAST16_TYPE__
#define __UINT_FAST16_TYPE__ __UINTPTR_TYPE__
#undef __UINT_FAST16_MAX__
#define __UINT_FAST16_MAX__ __UINTPTR_MAX__
#undef __INT_FAST32_TYPE__
#define __INT_FAST32_TYPE__ __INTPTR_TYPE__
#undef __INT_FAST32_MAX__
#define __INT_FAST32_MAX__ __INTPTR_MAX__
#undef __UINT_FAST32_TYPE__
#define __UINT_FAST32_TYPE__ __UINTPTR_TYPE__
#undef __UINT_FAST32_MAX__
#define __UINT_FAST32_MAX__ __UINTPTR_MAX__
#endif

/* clang would ignore this attribute, which changes what a struct's bytes mean. */
#define scalar_storage_order(order) annotate("scalar_storage_order " order)
#define __scalar_storage_order__(order) scalar_storage_order(order)

#if __STDC_HOSTED__ && __has_include(<stdc-predef.h>)
#include <stdc-predef.h>
#endif
