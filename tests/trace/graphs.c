/* Graphs, built as frameworks build them. Tensor N lies at the address N * 0x100. */
#include "traced_api.h"

typedef cudnnBackendDescriptor_t descriptor;

#define SET(target, name, tag, type, ...)                                                        \
    cudnnBackendSetAttribute(target, CUDNN_ATTR_##name, CUDNN_TYPE_##tag,                        \
                             sizeof(type[]){__VA_ARGS__} / sizeof(type), (type[]){__VA_ARGS__})
#define NUMBERS(target, name, ...) SET(target, name, INT64, int64_t, __VA_ARGS__)
#define LINK(target, name, ...) SET(target, name, BACKEND_DESCRIPTOR, descriptor, __VA_ARGS__)
#define NEW(type) temporary(CUDNN_BACKEND_##type##_DESCRIPTOR)

static __thread descriptor temporaries[32];
static __thread int count;

static descriptor temporary(cudnnBackendDescriptorType_t type)
{
    cudnnBackendCreateDescriptor(type, temporaries + count);
    return temporaries[count++];
}

static void destroy_temporaries(void)
{
    while (count)
        cudnnBackendDestroyDescriptor(temporaries[--count]);
}

/* Half precision, with a gap after each row. */
static descriptor tensor(int64_t id)
{
    descriptor made = NEW(TENSOR);
    NUMBERS(made, TENSOR_UNIQUE_ID, id);
    SET(made, TENSOR_DATA_TYPE, DATA_TYPE, int, CUDNN_DATA_HALF);
    NUMBERS(made, TENSOR_DIMENSIONS, 1, id, 4);
    NUMBERS(made, TENSOR_STRIDES, 1000, 10, 1);
    return made;
}

static descriptor plan_for(descriptor configuration)
{
    descriptor plan, cache = NEW(KERNEL_CACHE);
    cudnnBackendCreateDescriptor(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR, &plan);
    if (configuration)
        LINK(plan, EXECUTION_PLAN_ENGINE_CONFIG, configuration);
    LINK(plan, EXECUTION_PLAN_KERNEL_CACHE, cache);
    destroy_temporaries();
    return plan;
}

static descriptor by_heuristics(descriptor graph)
{
    descriptor heuristics = NEW(ENGINEHEUR), results[] = {NEW(ENGINECFG), NEW(ENGINECFG)};
    int64_t found;
    LINK(heuristics, ENGINEHEUR_OPERATION_GRAPH, graph);
    cudnnBackendGetAttribute(heuristics, CUDNN_ATTR_ENGINEHEUR_RESULTS,
                             CUDNN_TYPE_BACKEND_DESCRIPTOR, 2, &found, results);
    return plan_for(results[1]);
}

static descriptor by_engine(descriptor operation)
{
    descriptor graph = NEW(OPERATIONGRAPH), engine = NEW(ENGINE), configuration = NEW(ENGINECFG);
    LINK(graph, OPERATIONGRAPH_OPS, operation);
    LINK(engine, ENGINE_OPERATION_GRAPH, graph);
    LINK(configuration, ENGINECFG_ENGINE, engine);
    return plan_for(configuration);
}

static void execute(descriptor plan, int64_t reshaped)
{
    descriptor pack = NEW(VARIANT_PACK);
    NUMBERS(pack, VARIANT_PACK_UNIQUE_IDS, 3, 1, 2, 4);
    SET(pack, VARIANT_PACK_DATA_POINTERS, VOID_PTR, intptr_t, 0x300, 0x100, 0x200, 0x400);
    SET(pack, VARIANT_PACK_WORKSPACE, VOID_PTR, intptr_t, 0x900);
    if (reshaped)
        NUMBERS(pack, VARIANT_PACK_OVERRIDE_UNIQUE_IDS, reshaped);
    cudnnBackendExecute(NULL, plan, pack);
    cudnnBackendDestroyDescriptor(plan);
    destroy_temporaries();
}

static descriptor fused(void)
{
    descriptor convolve = NEW(OPERATION_CONVOLUTION_FORWARD), scale = NEW(OPERATION_POINTWISE);
    descriptor between = tensor(5), factor = tensor(4), graph = NEW(OPERATIONGRAPH);
    SET(between, TENSOR_IS_VIRTUAL, BOOLEAN, bool, true);
    SET(factor, TENSOR_IS_BY_VALUE, BOOLEAN, bool, true);
    LINK(convolve, OPERATION_CONVOLUTION_FORWARD_X, tensor(1));
    LINK(convolve, OPERATION_CONVOLUTION_FORWARD_W, tensor(2));
    LINK(convolve, OPERATION_CONVOLUTION_FORWARD_Y, tensor(1)); /* Replaced below. */
    LINK(convolve, OPERATION_CONVOLUTION_FORWARD_Y, between);
    LINK(scale, OPERATION_POINTWISE_XDESC, between);
    LINK(scale, OPERATION_POINTWISE_BDESC, factor);
    LINK(scale, OPERATION_POINTWISE_YDESC, tensor(3));
    LINK(graph, OPERATIONGRAPH_OPS, convolve, scale);
    return by_heuristics(graph);
}

static descriptor blended(void)
{
    descriptor convolve = NEW(OPERATION_CONVOLUTION_BACKWARD_DATA), huge = tensor(2);
    NUMBERS(huge, TENSOR_STRIDES, 1, INT64_C(1) << 32, 1);
    LINK(convolve, OPERATION_CONVOLUTION_BWD_DATA_DY, tensor(1));
    LINK(convolve, OPERATION_CONVOLUTION_BWD_DATA_W, huge);
    LINK(convolve, OPERATION_CONVOLUTION_BWD_DATA_DX, tensor(3));
    SET(convolve, OPERATION_CONVOLUTION_BWD_DATA_BETA, DOUBLE, double, 1);
    return by_engine(convolve);
}

static descriptor normalization(cudnnBackendNormFwdPhase_t phase)
{
    descriptor normalize = NEW(OPERATION_NORM_FORWARD), ragged = tensor(1);
    LINK(ragged, TENSOR_RAGGED_OFFSET_DESC, tensor(4));
    LINK(normalize, OPERATION_NORM_FWD_XDESC, ragged);
    LINK(normalize, OPERATION_NORM_FWD_MEAN_DESC, tensor(2));
    LINK(normalize, OPERATION_NORM_FWD_YDESC, tensor(3));
    SET(normalize, OPERATION_NORM_FWD_PHASE, NORM_FWD_PHASE, int, phase);
    return by_engine(normalize);
}

/* For the real library, which refuses it. */
void misfit_operation(void)
{
    descriptor activate = NEW(OPERATION_POINTWISE), how = NEW(POINTWISE), x = tensor(1);
    descriptor y = tensor(2);
    SET(y, TENSOR_IS_VIRTUAL, BOOLEAN, bool, true);
    SET(how, POINTWISE_MODE, POINTWISE_MODE, int, CUDNN_POINTWISE_ADD);
    SET(how, POINTWISE_MATH_PREC, DATA_TYPE, int, CUDNN_DATA_FLOAT);
    cudnnBackendFinalize(x); /* It has no alignment. */
    NUMBERS(x, TENSOR_BYTE_ALIGNMENT, 16);
    NUMBERS(y, TENSOR_BYTE_ALIGNMENT, 16);
    cudnnBackendFinalize(x), cudnnBackendFinalize(y), cudnnBackendFinalize(how);
    LINK(activate, OPERATION_POINTWISE_PW_DESCRIPTOR, how);
    LINK(activate, OPERATION_POINTWISE_XDESC, x);
    LINK(activate, OPERATION_POINTWISE_YDESC, y);
    cudnnBackendFinalize(activate); /* It has nothing to add. */
    destroy_temporaries();
}

void graphs(void)
{
    execute(fused(), 0);
    execute(blended(), 0);
    execute(normalization(CUDNN_NORM_FWD_TRAINING), 0);
    execute(normalization(CUDNN_NORM_FWD_INFERENCE), 3);
    execute(plan_for(NULL), 0); /* As if read from JSON. */
}
