/* Names that Rust, its derives or the generated crate also use, and awkward values. */
#include <stddef.h>

typedef unsigned char u8;
typedef short i32, usize, str, f64, c_int, c_void, CStr, String, Result, Default, Debug;
typedef short core, std, libloading, support, layout, functions, constants, types;
typedef long long bool;
typedef struct { u8 Self, self, self_, super, crate, _, gen; size_t type; } Option;
typedef struct { int self; } loader;
typedef union { int bytes; float fn; } LoadError;
typedef enum { None, Some, Ok, Err, Self, crate, self, super, _, match, e, f } state;
typedef enum { name, value, fmt, clone, SYMBOL, linked } other;
typedef enum { hash } move;
typedef void nothing;
typedef const int fixed;
typedef int (*callback)(int state, int None, Option *in);

/**
 * @brief Gives a number.
 * @param[in] seed Where to start.
 * @retval Ok Always.
 * @since 1.2
 * @deprecated Soon.
 * @see bind, types, loader, match, macros, nowhere
 */
int load(int seed);
int is_available(int state, int other, int None, int f, int SYMBOL, int linked);
nothing bind(fixed *from, int *to);
int macros(callback call);
/** Unlike c_name, which is also a macro of the crate. */
int c_name(void);
int loop(int _, int foo, int _foo);

/**
 * See <https://example.com/a_b> or https://example.com/c, a[0], [load], ![x](y) and <b>.
 *
 * 1. _one_ *two* `three` ``four & &amp; #5 ~~six~~ | --seven
 *
 * - a
 *
 * ===
 *
 * [^note]: is_available!is_available
 *
 * @code
 * ```
 * panic!("not a doctest");
 * @endcode
 */
__attribute__((deprecated("a \"quoted\" [link], <b> and \\"))) int old(void);

#define NO_CALLBACK ((callback)0)
#define IGNORE ((callback)1) /* skipped */
#define NO_POINTER ((void *)0)
#define WIDE_LONG 5000000000L
#define WIDE_SIZE ((size_t)-1)
#define HIGH_CHAR ((char)-56)
#define LOWEST (-2147483647 - 1)
#define PI 3.14159265358979323846
#define LARGEST_FLOAT 3.402823466e38f
#define NOT_A_NUMBER (0.0f / 0.0f)
#define TEXT "a\tb"
#define YES ((_Bool)2)
#define FIRST(state, other) (state)
#define SQUARE(x) ((x) * (x) + 0U)
#define NEGATE(x) (-(x) - -1)
#define LOGIC(a, b) (!(a) + ((a) < (b) == (b) > 0) * 2 + (((a) || (b)) << 2))
#define NARROW(x) ((signed char)(x) < (char)1 ? (_Bool)(x) : (short)((x) * 300) % 7)
#define ROTATE(x, n) ((unsigned)(x) << ((n) & 31) | (unsigned)(x) >> (-(n) & 31))
#define AS_STATE(x) ((state)((x) & 3))
