/* How a mock opens another file by bare name. */
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>
#define OPEN(stem, version) (void *)LoadLibraryA(stem "64_" version ".dll")
#define FIND(library, name) (void *)GetProcAddress(library, name)
#else
#include <dlfcn.h>
#define OPEN(stem, version) dlopen("lib" stem ".so." version, RTLD_NOW)
#define FIND(library, name) dlsym(library, name)
#endif
