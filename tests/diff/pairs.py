"""Each kind of change, as a pair of declarations and the verdict that it must get.

All the pairs share one pair of headers, with `$` standing for each case's own prefix.
"""

ALL = "c rust java python"
SOURCE = f"breaking source {ALL}"
BINARY = f"breaking binary {ALL}"
BOTH = f"breaking source binary {ALL}"
STRICT = "breaking source c rust"

# Old, new, then each change as "entity: message [severity, what breaks, languages]".
CASES = {
    "function added": ("", "int $f(void);", "function: $f is added [compatible]"),
    "function removed": ("int $f(void);", "", f"function: $f is removed [{BOTH}]"),
    "function deprecated": (
        "int $f(void); int $g(void);",
        'GONE("use $g instead") int $f(void); int $g(void);',
        "function: $f is deprecated: use $g instead [warning]",
    ),
    "no longer deprecated": (
        'GONE("") int $f(void);',
        "int $f(void);",
        "function: $f is changed: is no longer deprecated [compatible]",
    ),
    "result": (
        "int $f(void);",
        "double $f(void);",
        f"function: $f is changed: the result was int, is now double [{BOTH}]",
    ),
    "parameter type": (
        "void $f(int a, int n);",
        "void $f(int a, int64_t n);",
        f"function: $f is changed: parameter 2, n, was int, is now int64_t [{BOTH}]",
    ),
    "parameter inserted": (
        "void $f(int a, int c);",
        "void $f(int a, float *b, int c);",
        f"function: $f is changed: parameter 2, float *b, is added [{BOTH}]",
    ),
    "parameter removed": (
        "void $f(int a, int b, int c);",
        "void $f(int a, int c);",
        f"function: $f is changed: parameter 2, int b, is removed [{BOTH}]",
    ),
    "parameter renamed": (
        "void $f(int a, int b);",
        "void $f(int a, int z);",
        "function: $f is changed: parameter 2, b, is renamed z [warning source python]",
    ),
    "parameters of one type swapped": (
        "void $f(int h, int w);",
        "void $f(int w, int h);",
        f"function: $f is changed: the order was (h, w), is now (w, h) [{BOTH}]",
    ),
    "takes const": (
        "void $f(int *p);",
        "void $f(const int *p);",
        "function: $f is changed: parameter 1, p, was int *, is now const int * "
        "[compatible]",
    ),
    "no longer takes const": (
        "void $f(const int *p);",
        "void $f(int *p);",
        "function: $f is changed: parameter 1, p, was const int *, is now int * "
        f"[{STRICT}]",
    ),
    "takes a deeper const": (
        "void $f(int **p);",
        "void $f(const int **p);",
        "function: $f is changed: parameter 1, p, was int **, is now const int ** "
        f"[{STRICT}]",
    ),
    "returns const": (
        "char *$f(void);",
        "const char *$f(void);",
        "function: $f is changed: the result was char *, is now const char * "
        f"[{STRICT}]",
    ),
    "signedness": (
        "void $f(int n);",
        "void $f(unsigned n);",
        "function: $f is changed: parameter 1, n, was int, is now unsigned int "
        f"[{STRICT}]",
    ),
    "signedness behind a pointer": (
        "void $f(int64_t *n);",
        "void $f(size_t *n);",
        "function: $f is changed: parameter 1, n, was int64_t *, is now size_t * "
        f"[{SOURCE}]",
    ),
    "another pointee": (
        "void $f(float *x);",
        "void $f(int *x);",
        f"function: $f is changed: parameter 1, x, was float *, is now int * [{BOTH}]",
    ),
    "a typed pointer": (
        "void $f(void *x);",
        "void $f(int *x);",
        f"function: $f is changed: parameter 1, x, was void *, is now int * [{SOURCE}]",
    ),
    "another handle": (
        "struct $a; struct $b; typedef struct $a *$h;",
        "struct $a; struct $b; typedef struct $b *$h;",
        "typedef: $h is changed: the type was struct $a *, is now struct $b * "
        f"[{BOTH}]",
    ),
    "callback parameter": (
        "void $f(void (*on)(int));",
        "void $f(void (*on)(double));",
        "function: $f is changed: parameter 1, on, was void (*)(int), "
        f"is now void (*)(double) [{BOTH}]",
    ),
    "symbol": (
        "int $f(void);",
        'int $f(void) __asm__("$g");',
        f"function: $f is changed: the symbol was $f, is now $g [{BINARY}]",
    ),
    "function becomes an alias": (
        "int $f(int a);",
        "int $f_v2(int a);\n#define $f $f_v2",
        f"function: $f is changed: the symbol was $f, is now $f_v2 [{BINARY}]",
        "function: $f_v2 is added [compatible]",
    ),
    "function becomes variadic": (
        "int $f(int a);",
        "int $f(int a, ...);",
        f"function: $f is changed: now takes variable arguments [{BOTH}]",
    ),
    "function can no longer be bound": (
        "int $f(int a);",
        "static inline int $f(int a) { return a; }",
        "function: $f is changed: can no longer be bound: it is static, so no library "
        "exports it [breaking source rust java python]",
    ),
    "variable removed": (
        "extern int $v;",
        "",
        f"variable: $v is removed [{BOTH}]",
    ),
    "skipped variable removed": (
        "static int $v;",
        "",
        "other: $v is removed [breaking source c]",
    ),
    "another kind": (
        "int $f(void);",
        "#define $f 3",
        f"function: $f is changed: its kind was function, is now constant [{BOTH}]",
    ),
    "typedef": (
        "typedef int $t; void $f($t n);",
        "typedef int64_t $t; void $f($t n);",
        f"function: $f is changed: parameter 1, n, was int, is now int64_t [{BOTH}]",
        f"typedef: $t is changed: the type was int, is now int64_t [{BOTH}]",
    ),
    "typedef removed": (
        "typedef int $t; void $f($t n);",
        "void $f(int n);",
        f"typedef: $t is removed [{SOURCE}]",
    ),
    "enum added": (
        "",
        "typedef enum { $A } $e;",
        "enum: $e is added [compatible]",
        "enumerator: $A is added [compatible]",
    ),
    "enumerator inserted": (
        "typedef enum { $A, $C } $e;",
        "typedef enum { $A, $B, $C } $e;",
        f"enumerator: $C is changed: the value was 1, is now 2 [{BINARY}]",
        "enumerator: $B is added [compatible]",
    ),
    "enumerator removed": (
        "typedef enum { $A, $B } $e;",
        "typedef enum { $A } $e;",
        f"enumerator: $B is removed [{BOTH}]",
    ),
    "enumerator deprecated for its twin": (
        "typedef enum { $A } $e;",
        'typedef enum { $B, $A GONE("") = $B } $e;',
        "enumerator: $A is deprecated: use $B [warning]",
        "enumerator: $B is added [compatible]",
    ),
    "enumerator moves to another enum": (
        "typedef enum { $A, $B } $e; typedef enum { $C } $f;",
        "typedef enum { $A } $e; typedef enum { $C, $B } $f;",
        f"enumerator: $B is changed: the type was $e, is now $f [{STRICT}]",
    ),
    "enumerator becomes a constant": (
        "typedef enum { $A, $B } $e;",
        "typedef enum { $A } $e;\n#define $B 1",
        "enumerator: $B is changed: the type was $e, is now int [warning]",
    ),
    "enum becomes a number": (
        "typedef enum { $A } $e;",
        "typedef unsigned $e; enum { $A };",
        f"enum: $e is changed: the type was an enum, is now unsigned int [{STRICT}]",
        "enumerator: $A is changed: the type was $e, is now int [warning]",
    ),
    "enum widens": (
        "typedef enum : int { $A } $e;",
        "typedef enum : short { $A } $e;",
        f"enum: $e is changed: the underlying type was int, is now short [{BOTH}]",
    ),
    "count sentinel": (
        "typedef enum { $A, $COUNT } $e;",
        "typedef enum { $A, $B, $COUNT } $e;",
        "enumerator: $COUNT is changed: the value was 1, is now 2 [warning]",
        "enumerator: $B is added [compatible]",
    ),
    "a count that is no sentinel": (
        "typedef enum { $CTA_COUNT = 1, $Z = 9 } $e;",
        "typedef enum { $CTA_COUNT = 2, $Z = 9 } $e;",
        f"enumerator: $CTA_COUNT is changed: the value was 1, is now 2 [{BINARY}]",
    ),
    "version macros": (
        "#define $MAJOR 1\n#define $MINOR 0\n#define $VERSION 100",
        "#define $MAJOR 2\n#define $MINOR 0\n#define $VERSION 200",
        "constant: $MAJOR is changed: the value was 1, is now 2 [compatible]",
        "constant: $VERSION is changed: the value was 100, is now 200 [compatible]",
    ),
    "a major that is no version": (
        "#define $ROW_MAJOR 1",
        "#define $ROW_MAJOR 2",
        f"constant: $ROW_MAJOR is changed: the value was 1, is now 2 [{BINARY}]",
    ),
    "float and string": (
        '#define $E 1e-5\n#define $S "a"',
        '#define $E 0.0\n#define $S "b"',
        f"constant: $E is changed: the value was 1e-05, is now 0.0 [{BINARY}]",
        f'constant: $S is changed: the value was "a", is now "b" [{BINARY}]',
    ),
    "macro body": (
        "#define $M(x) ((x) / 100)",
        "#define $M(x) ((x) / 1000)",
        f"macro: $M is changed: the body was (x / 100), is now (x / 1000) [{BINARY}]",
    ),
    "macro parameter renamed": (
        "#define $M(x) ((x) + 1)",
        "#define $M(y) ((y) + 1)",
        "macro: $M is changed: parameter 1, x, is renamed y [warning source python]",
    ),
    "field appended": (
        "typedef struct { int a; } $s;",
        "typedef struct { int a; double b; } $s;",
        "record: $s is changed: the size in bytes was 4, is now 16; "
        f"the alignment was 4, is now 8 [{BINARY}]",
        "field: $s.b is added: double at offset 8 [warning source rust]",
    ),
    "field renamed": (
        "typedef struct { int a; } $s;",
        "typedef struct { int b; } $s;",
        f"field: $s.a is removed: use b [{SOURCE}]",
        "field: $s.b is added: int at offset 0 [warning source rust]",
    ),
    "field retyped": (
        "typedef struct { int a; } $s;",
        "typedef struct { float a; } $s;",
        f"field: $s.a is changed: the type was int, is now float [{BOTH}]",
    ),
    "field deprecated": (
        "typedef struct { int a; } $s;",
        'typedef struct { int a GONE("ignored"); } $s;',
        "field: $s.a is deprecated: ignored [warning]",
    ),
    "fields swapped": (
        "typedef struct { int a, b; } $s;",
        "typedef struct { int b, a; } $s;",
        f"record: $s is changed: the order was (a, b), is now (b, a) [{BOTH}]",
        f"field: $s.a is changed: the offset was 0, is now 4 [{BINARY}]",
        f"field: $s.b is changed: the offset was 4, is now 0 [{BINARY}]",
    ),
    "packed": (
        "typedef struct { char a; int b; } $s;",
        "typedef struct __attribute__((packed)) { char a; int b; } $s;",
        "record: $s is changed: the size in bytes was 8, is now 5; "
        f"the alignment was 4, is now 1; fields have moved [{BINARY}]",
        f"field: $s.b is changed: the offset was 4, is now 1 [{BINARY}]",
    ),
    "within a struct without a name": (
        "typedef struct { struct { int x; } in; } $s;",
        "typedef struct { struct { float x; } in; } $s;",
        f"field: $s.in.x is changed: the type was int, is now float [{BOTH}]",
    ),
    "behind a renamed tag": (
        "typedef struct $a { int x; } *$h;",
        "typedef struct $b { float x; } *$h;",
        f"field: $h.x is changed: the type was int, is now float [{BOTH}]",
        "record: $a is changed: the tag is gone; its type remains "
        f"[warning source {ALL}]",
    ),
    "struct becomes opaque": (
        "struct $s { int a; };",
        "struct $s;",
        f"record: $s is changed: is now opaque [{BOTH}]",
    ),
    "bit-fields appear": (
        "struct $s { int a; };",
        "struct $s { int a : 3; };",
        "record: $s is changed: is now bound as storage "
        "[breaking source rust java python]",
        "field: $s.a is changed: it was no bit-field, is now 3 signed bits from bit 0 "
        f"[{BOTH}]",
    ),
    # None of these is a change.
    "top-level const": (
        "void $f(int a, int *p);",
        "void $f(const int a, int *const p);",
    ),
    "a comment": ("int $f(void);", "/** New. @deprecated */ int $f(void);"),
    "order of declarations": ("int $f(void), $g(void);", "int $g(void), $f(void);"),
    "array or pointer": ("void $f(int a[]);", "void $f(int *a);"),
    "int32_t": ("void $f(int a);", "void $f(int32_t a);"),
    "through a typedef": (
        "typedef int $t; void $f(int *a);",
        "typedef int $t; void $f($t *a);",
    ),
    "a named callback": (
        "typedef void (*$c)(int a); void $f(void (*on)(int));",
        "typedef void (*$c)(int b); void $f($c on);",
    ),
    "a tag is gained": (
        "typedef struct { int a; } $s; typedef enum { $A } $e; void $f($s *s, $e e);",
        "typedef struct $tag { int a; } $s; typedef enum $etag { $A } $e;"
        "void $f(struct $tag *s, enum $etag e);",
    ),
    "the typedef stands apart": (
        "typedef struct $tag { int a; } $s; void $f($s s);",
        "struct $tag { int a; }; typedef struct $tag $s; void $f($s s);",
    ),
    "wrapped in an anonymous struct": (
        "typedef struct { int a, b; } $s;",
        "typedef struct { int a; struct { int b; }; } $s;",
    ),
    "the same value": (
        '#define $A 16\n#define $N __builtin_nan("")',
        '#define $A (1 << 4)\n#define $N __builtin_nan("")',
    ),
}
