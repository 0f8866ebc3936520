/* A user's library, with a function for each key and rule of a format 1 profile. */
#include <stddef.h>
#include <stdint.h>

#include "stream.h"

#define ACME_MAJOR 2
#define ACME_MINOR 3
#define ACME_PATCH 4
#define ACME_NAME "acme\xff"
#define ACME_HUGE (1.0 / 0.0)
#define ACME_PICK(a, b) ((a) > 0 ? -(b) : (unsigned char)(b) + 1)
#ifdef ACME_EXTRAS
#define ACME_EXTRA 7
#endif

typedef enum {
    ACME_STATUS_SUCCESS,
    ACME_STATUS_BAD_INPUT = 100,
    ACME_STATUS_BAD_INPUT_SHAPE,
    ACME_STATUS_INTERNAL_ERROR = 200
} acmeStatus_t;
typedef enum { ACME_DATA_FLOAT, ACME_DATA_DOUBLE, ACME_DATA_NIBBLE } acmeDataType_t;
typedef enum { ACME_FAST, ACME_EXACT } acmeQuality_t;
typedef enum { ACME_KIND_LEAF_NODE, ACME_KIND_TREE_NODE } acmeKind_t;
typedef enum { ACME_ATTR_LEAF_SIZE, ACME_ATTR_TREE_ROOT } acmeAttribute_t;
typedef enum {
    ACME_TYPE_INT64,
    ACME_TYPE_DATA_TYPE,
    ACME_TYPE_EFFORT,
    ACME_TYPE_NODE
} acmeTag_t;
typedef struct {
    int count;
    float times[2];
    union { int code; float ratio; } detail;
} acmeReport_t;
struct acmeSpare;
typedef struct acmeContext *acmeHandle_t;
typedef struct acmeGrid *acmeGridDescriptor_t;
typedef struct acmeNoise *acmeNoiseDescriptor_t;
typedef struct acmePlan *acmePlan_t;
typedef struct acmeNode *acmeNode_t;
typedef void (*acmeLogger_t)(int level, void *udata, const char *text);

size_t acmeGetVersion(void);
const char *acmeGetErrorString(acmeStatus_t status);
void acmeGetLastError(char *message, size_t room);
acmeStatus_t acmeSetLogger(void *udata, acmeLogger_t logger);
acmeStatus_t acmeGetReport(acmeReport_t *report, struct acmeSpare *spare);
#define acmeVersion acmeGetVersion

acmeStatus_t acmeCreate(acmeHandle_t *handle);
acmeStatus_t acmeDestroy(acmeHandle_t handle);
acmeStatus_t acmeSetStream(acmeHandle_t handle, cudaStream_t stream);

acmeStatus_t acmeCreateGridDescriptor(acmeGridDescriptor_t *grid);
acmeStatus_t acmeDestroyGridDescriptor(acmeGridDescriptor_t grid);
acmeStatus_t acmeSetGridDescriptor(acmeGridDescriptor_t grid, acmeDataType_t dataType, int nbDims,
                                   const int dims[], const int gaps[], void *fill);
acmeStatus_t acmeGetGridDescriptor(const acmeGridDescriptor_t grid, int nbDimsRequested,
                                   acmeDataType_t *dataType, int *nbDims, int dims[]);
acmeStatus_t acmeGetGridBytes(const acmeGridDescriptor_t grid, size_t *size);
acmeStatus_t acmeGetHalfGrid(const acmeGridDescriptor_t whole, acmeGridDescriptor_t half);
acmeStatus_t acmeDeriveGrid(acmeGridDescriptor_t derived, const acmeGridDescriptor_t from);
acmeStatus_t acmeFindQuality(acmeHandle_t handle, int requestedCount, int *returnedCount,
                             acmeQuality_t results[]);

acmeStatus_t acmeCreateNoiseDescriptor(acmeNoiseDescriptor_t *noise);
acmeStatus_t acmeDestroyNoiseDescriptor(acmeNoiseDescriptor_t noise);
acmeStatus_t acmeSetNoiseDescriptor(acmeNoiseDescriptor_t noise, acmeHandle_t handle,
                                    acmeGridDescriptor_t grid, void *states,
                                    size_t statesSizeInBytes);
acmeStatus_t acmeGetNoiseGrid(acmeNoiseDescriptor_t noise, acmeGridDescriptor_t *grid);

acmeStatus_t acmeCreatePlan(acmePlan_t *plan);
acmeStatus_t acmeDestroyPlan(acmePlan_t plan);
acmeStatus_t acmeMakePlan(acmePlan_t plan, const acmeGridDescriptor_t grid);
acmeStatus_t acmeRunPlan(acmeHandle_t handle, const acmePlan_t plan);
/**
 * @brief Times a plan.
 * @param[in] rounds How often.
 * @return Success.
 * @since 2.1
 */
acmeStatus_t acmeTunePlan(const acmePlan_t plan, int rounds);
acmeStatus_t acmeResetAll(int level);
acmeStatus_t acmeInternal(void);

acmeStatus_t acmeCreateNode(acmeKind_t kind, acmeNode_t *node);
acmeStatus_t acmeDestroyNode(acmeNode_t node);
acmeStatus_t acmeFinalizeNode(acmeNode_t node);
acmeStatus_t acmeRunNodes(acmeHandle_t handle, acmeNode_t plan, acmeNode_t pack);
acmeStatus_t acmeSetAttribute(acmeNode_t node, acmeAttribute_t name, acmeTag_t tag, int64_t count,
                              const void *values);
acmeStatus_t acmeGetAttribute(acmeNode_t node, acmeAttribute_t name, acmeTag_t tag,
                              int64_t capacity, int64_t *count, void *values);

acmeStatus_t acmeRgb2Gray(acmeHandle_t handle, const void *alpha, const acmeGridDescriptor_t xDesc,
                          const void *x, void *workSpace, size_t workSpaceSizeInBytes,
                          const void *beta, const acmeGridDescriptor_t yDesc, void *y);
acmeStatus_t acmeBlur(acmeHandle_t handle, const void *gain, const void *betaEdges,
                      const acmeGridDescriptor_t xDesc, void *x, void *mask, void *total,
                      void *edges, void *table, const int *devOffsets);
acmeStatus_t acmeAlign(acmeHandle_t handle, const acmeGridDescriptor_t xDesc, const void *x,
                       const int labels[], const int labelLengths[]);
__attribute__((deprecated("use acmeBlur"))) acmeStatus_t acmeSmooth(acmeHandle_t handle);
