/* Sound bindings of these were once taken for wrong. */
typedef void cb(int, ...);
typedef cb cb2;
typedef cb2 cb3;
int take(cb2 *, cb3 *);

#define PRAGMA(text) _Pragma(#text)
#define JOIN(a, b) a##b
#define QUIET PRAGMA(GCC diagnostic push)
#define WARNED PRAGMA(GCC warning "old") 4
#define PASTED JOIN(_Pra, gma)("GCC diagnostic push") 3
int retired(int);
#define retired PRAGMA(GCC diagnostic push) retired

/* Clang has this built-in, and GCC has not. */
#define CAN_ASSUME __has_builtin(__builtin_assume)
#define HAS(name) __has_builtin(name)
#if HAS(__builtin_assume)
#define WITH_ASSUME 1
#define ASSUME_LEVEL 2
#else
#define WITHOUT_ASSUME PRAGMA(GCC warning "slow") 1
#define ASSUME_LEVEL 0
#endif
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#define PLAIN 7
