/* One run of a plan from C, with the calls that Rust's Plan::run makes. */

#include <cuda.h>
#include <cudnn.h>
#include <stdbool.h>

static int ask_driver(void **addresses, int64_t count) {
    CUpointer_attribute questions[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    int device, answers[3];
    void *slots[] = {&answers[0], &answers[1], &answers[2]};
    int failed = cuCtxGetDevice(&device);
    for (int64_t at = 0; at < count; at++)
        failed |= cuPointerGetAttributes(3, questions, slots, (CUdeviceptr)addresses[at]);
    return failed;
}

int run(cudnnHandle_t handle, cudnnBackendDescriptor_t plan, int64_t *uids, void **addresses, int64_t count,
        void *workspace, bool asks_driver) {
    cudnnBackendDescriptor_t pack;
    int failed = asks_driver && ask_driver(addresses, count);
    failed |= cudnnBackendCreateDescriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR, &pack);
    failed |= cudnnBackendSetAttribute(pack, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, CUDNN_TYPE_INT64, count, uids);
    failed |= cudnnBackendSetAttribute(pack, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, count, addresses);
    failed |= cudnnBackendSetAttribute(pack, CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, 1, &workspace);
    failed |= cudnnBackendFinalize(pack);
    failed |= cudnnBackendExecute(handle, plan, pack);
    return failed | cudnnBackendDestroyDescriptor(pack);
}
