/* Stands in for cuDNN's main file. Like cuDNN, it opens other files by bare name. */

size_t cudnnGetVersion(void) { return VERSION; }

size_t cudnnGetCudartVersion(void) { return 77010; } /* No real cuBLASLt has this version. */

void cudnnOfALaterRelease(void) {}

void __exported__(void) {}

/* Says which copy the engines come from, or 0 if they are not found. */
int cudnnCreate(void **handle)
{
    void *engines = OPEN("cudnn_heuristic", "9");
    return engines ? ((int (*)(void))FIND(engines, "number"))() : 0;
}

int cudnnBackendCreateDescriptor(int kind, void **descriptor)
{
    const int heuristics = 4;
    if (kind == heuristics && !OPEN("cublasLt", "77"))
        abort();
    *descriptor = descriptor;
    return 0;
}

/* Says whether NVRTC is found. */
int cudnnBackendFinalize(void *descriptor) { return OPEN("nvrtc", "770_0") != NULL; }

int cudnnBackendDestroyDescriptor(void *descriptor) { return 0; }
