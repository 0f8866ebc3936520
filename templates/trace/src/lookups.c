/* Gives the wrappers to programs that open the library and look its functions up by name.
 *
 * What RTLD_NEXT and RTLD_DEFAULT mean depends on who asks, which glibc tells from the return
 * address. So dlsym and dlvsym only choose a function and jump to it, and C cannot promise a jump.
 */
#include "support.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>

#if defined __GLIBC__ && defined __LP64__ && (defined __x86_64__ || defined __aarch64__)

/* Sanitizers and allocators call dlsym while they start, when libc's functions may not work. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

typedef void *plain_lookup(void *library, const char *symbol);
typedef void *versioned_lookup(void *library, const char *symbol, const char *version);
typedef int address_lookup(const void *address, Dl_info *place);
typedef int closer(void *library);

struct next {
    const char *symbol;
    void *function;
};

static struct next next_dlsym = {"dlsym", NULL}, next_dlvsym = {"dlvsym", NULL};
static struct next next_dladdr = {"dladdr", NULL}, next_dlclose = {"dlclose", NULL};

EARLY static bool are_equal(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

/* The loader has made these addresses absolute, except in an object that it cannot write to. */
EARLY static const void *table_of(const struct link_map *object, int tag)
{
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) {
            uintptr_t address = entry->d_un.d_ptr;
            return (const void *)(address < object->l_addr ? object->l_addr + address : address);
        }
    return NULL;
}

/* Searches the object's GNU hash table, as the loader would. */
EARLY static void *defined_in(const struct link_map *object, const char *symbol)
{
    const uint32_t *header = table_of(object, DT_GNU_HASH);
    const ElfW(Sym) *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    if (!header || !header[0] || !symbols || !names)
        return NULL;
    uint32_t bucket_count = header[0], first_hashed = header[1], filter_words = header[2];
    const uint32_t *buckets = header + 4 + 2 * filter_words, *chain = buckets + bucket_count;
    uint32_t hash = 5381;
    for (const char *letter = symbol; *letter; letter++)
        hash = 33 * hash + (unsigned char)*letter;
    for (uint32_t i = buckets[hash % bucket_count]; i; i = chain[i - first_hashed] & 1 ? 0 : i + 1)
        if (symbols[i].st_shndx != SHN_UNDEF && are_equal(names + symbols[i].st_name, symbol))
            return (void *)(object->l_addr + symbols[i].st_value);
    return NULL;
}

/* Another interposer's definition, or else glibc's. That precedes a tracer that was opened late. */
EARLY static void *next(struct next *known)
{
    void *found = __atomic_load_n(&known->function, __ATOMIC_RELAXED);
    if (found)
        return found;
    const struct link_map *own = _r_debug.r_map;
    while (own->l_ld != _DYNAMIC && own->l_next)
        own = own->l_next;
    for (const struct link_map *later = own->l_next; later && !found; later = later->l_next)
        found = defined_in(later, known->symbol);
    for (const struct link_map *earlier = own; earlier && !found; earlier = earlier->l_prev)
        found = earlier->l_ld == _DYNAMIC ? NULL : defined_in(earlier, known->symbol);
    __atomic_store_n(&known->function, found, __ATOMIC_RELAXED);
    return found;
}

void *trace_dlsym(void *library, const char *symbol)
{
    return ((plain_lookup *)next(&next_dlsym))(library, symbol);
}

EARLY static struct trace_function *wrapped(const char *symbol)
{
    for (struct trace_function *each = trace_functions; each->name; each++)
        if (are_equal(each->symbol, symbol))
            return each;
    return NULL;
}

static void *redirected(const char *symbol, void *found, const void *caller)
{
    int saved_errno = errno;
    void *given = found ? trace_in_place_of(wrapped(symbol), found, caller) : NULL;
    errno = saved_errno;
    return given;
}

static void *redirecting_dlsym(void *library, const char *symbol)
{
    return redirected(symbol, trace_dlsym(library, symbol), __builtin_return_address(0));
}

static void *redirecting_dlvsym(void *library, const char *symbol, const char *version)
{
    void *found = ((versioned_lookup *)next(&next_dlvsym))(library, symbol, version);
    return redirected(symbol, found, __builtin_return_address(0));
}

/* Without a handle, the usual order of search finds a wrapper where it should. */
EARLY static bool is_ours(const void *library, const char *symbol)
{
    return library != RTLD_NEXT && library != RTLD_DEFAULT && wrapped(symbol);
}

EARLY __attribute__((used)) void *trace_choose_dlsym(const void *library, const char *symbol)
{
    return is_ours(library, symbol) ? (void *)redirecting_dlsym : next(&next_dlsym);
}

EARLY __attribute__((used)) void *trace_choose_dlvsym(const void *library, const char *symbol)
{
    return is_ours(library, symbol) ? (void *)redirecting_dlvsym : next(&next_dlvsym);
}

/* Each keeps three arguments while it chooses. It starts with the mark of a branch's target. */
#ifdef __x86_64__
#define CHOOSE_AND_JUMP(chooser)                                                                 \
    "endbr64; push %rdi; push %rsi; push %rdx; .cfi_adjust_cfa_offset 24; call " chooser ";"     \
    "pop %rdx; pop %rsi; pop %rdi; .cfi_adjust_cfa_offset -24; jmp *%rax;"
#else
#define CHOOSE_AND_JUMP(chooser)                                                                 \
    "hint 34; stp x0, x1, [sp, -32]!; stp x2, x30, [sp, 16]; .cfi_def_cfa_offset 32;"            \
    ".cfi_offset x30, -8; bl " chooser "; mov x16, x0; ldp x2, x30, [sp, 16];"                   \
    "ldp x0, x1, [sp], 32; .cfi_def_cfa_offset 0; .cfi_restore x30; br x16;"
#endif

#define INTERPOSE(name)                                                                          \
    __asm__(".pushsection .text; .p2align 4; .globl " name "; .type " name ", %function;"        \
            name ": .cfi_startproc;" CHOOSE_AND_JUMP("trace_choose_" name) ".cfi_endproc;"       \
            ".size " name ", . - " name "; .popsection")

INTERPOSE("dlsym");
INTERPOSE("dlvsym");

/* Programs find the library's folder by asking where one of its functions lies. */
EARLY __attribute__((visibility("default"))) int dladdr(const void *address, Dl_info *place)
{
    for (struct trace_function *each = trace_functions; each->name; each++) {
        void *real = __atomic_load_n(&each->real, __ATOMIC_RELAXED);
        if (each->wrapper == address && real)
            address = real;
    }
    return ((address_lookup *)next(&next_dladdr))(address, place);
}

void trace_let_go(void *library)
{
    ((closer *)next(&next_dlclose))(library);
}

/* A program may try one copy of the library, close it, and open another. */
__attribute__((visibility("default"))) int dlclose(void *library)
{
    int status = ((closer *)next(&next_dlclose))(library);
    Dl_info place;
    for (struct trace_function *each = trace_functions; !status && each->name; each++) {
        void *real = __atomic_load_n(&each->real, __ATOMIC_RELAXED);
        if (real && !dladdr(real, &place))
            __atomic_store_n(&each->real, NULL, __ATOMIC_RELAXED);
    }
    return status;
}

#else

/* Nothing would tell us if the library were unloaded, so it stays open. */
void trace_let_go(void *library)
{
    (void)library;
}

void *trace_dlsym(void *library, const char *symbol)
{
    return dlsym(library, symbol);
}

#endif
