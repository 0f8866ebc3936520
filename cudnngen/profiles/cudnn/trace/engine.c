/* Asks one of cuDNN's engine configurations for its engine and knobs. */
#include "trace.h"
#include "traced_api.h"

typedef cudnnBackendDescriptor_t descriptor;

static bool get_one(descriptor source, cudnnBackendAttributeName_t name,
                    cudnnBackendAttributeType_t type, void *value)
{
    int64_t count = 0;
    return !cudnnBackendGetAttribute(source, name, type, 1, &count, value) && count == 1;
}

static bool read_index(descriptor configuration, int64_t *index)
{
    descriptor engine;
    if (cudnnBackendCreateDescriptor(CUDNN_BACKEND_ENGINE_DESCRIPTOR, &engine))
        return false;
    descriptor filled = engine;
    bool is_known =
        get_one(configuration, CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR,
                &filled) &&
        get_one(filled, CUDNN_ATTR_ENGINE_GLOBAL_INDEX, CUDNN_TYPE_INT64, index);
    cudnnBackendDestroyDescriptor(engine);
    return is_known;
}

static void add_knob(struct trace_engine *engine, descriptor choice)
{
    cudnnBackendKnobType_t type;
    int64_t value;
    if (get_one(choice, CUDNN_ATTR_KNOB_CHOICE_KNOB_TYPE, CUDNN_TYPE_KNOB_TYPE, &type) &&
        get_one(choice, CUDNN_ATTR_KNOB_CHOICE_KNOB_VALUE, CUDNN_TYPE_INT64, &value))
        engine->knobs[engine->knob_count++] =
            (struct trace_knob){trace_enumerator(CUDNN_TYPE_KNOB_TYPE, type), value};
}

/* cuDNN counts no knobs unless it is given room for them. */
static void read_knobs(descriptor configuration, struct trace_engine *engine)
{
    descriptor choices[TRACE_MAX_KNOBS], filled[TRACE_MAX_KNOBS];
    int64_t room = 0, count = 0;
    for (; room < TRACE_MAX_KNOBS; room++) {
        if (cudnnBackendCreateDescriptor(CUDNN_BACKEND_KNOB_CHOICE_DESCRIPTOR, choices + room))
            break;
        filled[room] = choices[room];
    }
    if (cudnnBackendGetAttribute(configuration, CUDNN_ATTR_ENGINECFG_KNOB_CHOICES,
                                 CUDNN_TYPE_BACKEND_DESCRIPTOR, room, &count, filled))
        count = 0;
    for (int64_t i = 0; i < room; i++) {
        if (i < count)
            add_knob(engine, filled[i]);
        cudnnBackendDestroyDescriptor(choices[i]);
    }
}

void trace_describe_engine(void *configuration, struct trace_engine *engine)
{
    engine->is_known = read_index(configuration, &engine->index);
    if (engine->is_known)
        read_knobs(configuration, engine);
}
