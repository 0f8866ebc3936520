/* A user's C, which builds on the tracer's headers. */
#include "trace.h"
#include "traced_api.h"

bool trace_describe_tensor(const void *descriptor, struct trace_layout *layout)
{
    size_t bytes;
    if (acmeGetGridBytes((acmeGridDescriptor_t)descriptor, &bytes))
        return false;
    layout->bytes = bytes;
    layout->rank = 0;
    return true;
}
