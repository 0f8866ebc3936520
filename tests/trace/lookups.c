/* A program that looks functions up, and three libraries. A macro chooses which to compile. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define CALL(found) ((long (*)(void))(found))()

#if defined FIRST

/* If the tracer seemed to be asking, this would find itself. */
long position(void)
{
    void *next = dlsym(RTLD_NEXT, "position");
    static int depth;
    return depth++ ? 1 : CALL(next);
}

#elif defined SECOND

long position(void)
{
    return 2;
}

#elif defined PLUGIN

long hidden_from_others(void)
{
    return 7;
}

/* The plug-in is local, so the default search finds its names only for itself. */
long find_own(void)
{
    void *found = dlsym(RTLD_DEFAULT, "hidden_from_others");
    return found ? CALL(found) : 0;
}

#else

long position(void);

int main(int argc, char **argv)
{
    Dl_info place;
    void *library = dlopen(argv[1], RTLD_LAZY), *version = dlsym(library, "cudnnGetVersion");
    printf("dlsym %ld\n", CALL(version));
    printf("dlvsym %ld\n", CALL(dlvsym(library, "cudnnGetVersion", "libcudnn.so.9")));
    void *missing = dlsym(dlopen("libm.so.6", RTLD_LAZY), "cudnnCreate");
    printf("missing %d %d\n", !missing, strstr(dlerror(), "cudnnCreate") != NULL);
    printf("other version %d\n", !dlvsym(library, "cudnnGetVersion", "libcudnn.so.3"));
    dlsym(library, "cudnnGetVersion");
    printf("no error %d\n", !dlerror());
    dladdr(version, &place);
    printf("file %s\n", strrchr(place.dli_fname, '/') + 1);
    printf("next %ld\n", position());
    printf("next versioned %d\n", dlvsym(RTLD_NEXT, "pthread_create", "GLIBC_2.34") != NULL);
    printf("default %ld\n", CALL(dlsym(dlopen(argv[2], RTLD_LAZY), "find_own")));
}

#endif
