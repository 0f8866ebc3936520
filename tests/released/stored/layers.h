/* A header that builds on other bindings. */
#include <layer_sizes.h>

BASE_STATUS layersRun(BASE_HANDLE handle, layer_size_t size);
int layersHidden(void);
