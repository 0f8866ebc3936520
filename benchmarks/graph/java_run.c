/* A round of runs from C, so that Java crosses into it only once. */

#include "rust_run.c"

struct round {
    cudnnHandle_t handle;
    cudnnBackendDescriptor_t plan;
    void *workspace;
    int64_t uids[4];
    void *addresses[2][4];
};

int run_round(struct round *round, int64_t runs, int64_t asks_driver) {
    int failed = 0;
    for (int64_t at = 0; at < runs; at++)
        failed |= run(round->handle, round->plan, round->uids, round->addresses[at % 2], 4, round->workspace, asks_driver);
    return failed;
}
