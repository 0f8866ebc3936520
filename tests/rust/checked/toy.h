/* A library that is not cuDNN, with names that Rust or the generated code would mind. */
#include <stddef.h>
#include <stdint.h>

typedef enum { TOY_STATUS_OK, TOY_STATUS_BUSY, TOY_STATUS_OTHER } toyStatus_t;
typedef enum { TOY_DATA_HALF, TOY_DATA_BRAIN, TOY_DATA_BYTE, TOY_DATA_ODD = 7 } toyData_t;
typedef enum { TOY_TYPE_HANDLE, TOY_TYPE_BOOLEAN, TOY_TYPE_INT64 } toyType_t;
typedef enum { TOY_ATTR_HANDLE, TOY_ATTR_WIDE, TOY_ATTR_SELF } toyAttr_t;
typedef struct toyContext *toyHandle_t;
typedef struct toyNode *toyNode_t;
typedef struct toyBox *toyBox_t;
typedef struct toyLid *toyLid_t;

toyStatus_t toyCreate(toyHandle_t *handle);
toyStatus_t toyDestroy(toyHandle_t handle);
toyStatus_t toyGetTurn(toyHandle_t handle, int *count);

toyStatus_t toyCreateNode(toyNode_t *node);
toyStatus_t toyDestroyNode(toyNode_t node);
toyStatus_t toySetAttribute(toyNode_t node, toyAttr_t name, toyType_t type, int64_t count,
                            const void *values);
toyStatus_t toyGetAttribute(toyNode_t node, toyAttr_t name, toyType_t type, int64_t capacity,
                            int64_t *count, void *values);

toyStatus_t toyCreateBox(toyBox_t *box);
toyStatus_t toyDestroyBox(toyBox_t box);
toyStatus_t toyCreateLid(toyLid_t *lid);
toyStatus_t toyDestroyLid(toyLid_t lid);
toyStatus_t toySetBoxLid(toyBox_t box, toyLid_t lid);
toyStatus_t toySetLidSize(toyLid_t self, int call);

/** Gives [back] the <bits> of a `fill`, as *they* are. */
toyStatus_t toyGetBits(unsigned *outcome);
toyStatus_t toySetFill(toyData_t dataType, const void *fill);
toyStatus_t toyGetMatch(int type, const char *values, int *in, int *sys);
toyStatus_t toyGetMissing(int *value);
