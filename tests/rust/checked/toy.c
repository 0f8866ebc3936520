#include "toy.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct toyContext { atomic_int users; int count; };
struct toyNode { toyHandle_t handle; };

#define OWNED(Name, type) \
    toyStatus_t toyCreate##Name(type *made) { *made = calloc(1, 64); return TOY_STATUS_OK; } \
    toyStatus_t toyDestroy##Name(type made) { free(memset(made, -1, 64)); return TOY_STATUS_OK; }

OWNED(, toyHandle_t)
OWNED(Node, toyNode_t)
OWNED(Box, toyBox_t)
OWNED(Lid, toyLid_t)

/* Fails if another thread is using the handle. */
toyStatus_t toyGetTurn(toyHandle_t handle, int *count) {
    int others = handle->users++;
    usleep(100);
    *count = ++handle->count;
    handle->users--;
    return others ? TOY_STATUS_BUSY : TOY_STATUS_OK;
}

toyStatus_t toySetAttribute(toyNode_t node, toyAttr_t name, toyType_t type, int64_t count,
                            const void *values) {
    node->handle = *(const toyHandle_t *)values;
    return TOY_STATUS_OK;
}

/* It ignores the tag, and claims more values than it has room for. */
toyStatus_t toyGetAttribute(toyNode_t node, toyAttr_t name, toyType_t type, int64_t capacity,
                            int64_t *count, void *values) {
    int turn;
    if (name == TOY_ATTR_WIDE) {
        *count = 100000 + capacity;
        if (capacity) memset(values, 7, capacity * sizeof(int64_t));
        return TOY_STATUS_OK;
    }
    *count = 1;
    if (capacity) *(void **)values = name == TOY_ATTR_SELF ? (void *)node : node->handle;
    return toyGetTurn(node->handle, &turn);
}

toyStatus_t toySetBoxLid(toyBox_t box, toyLid_t lid) { return TOY_STATUS_OK; }
toyStatus_t toySetLidSize(toyLid_t self, int call) { return call; }

static unsigned bits;

toyStatus_t toyGetBits(unsigned *outcome) { *outcome = bits; return TOY_STATUS_OK; }

toyStatus_t toySetFill(toyData_t dataType, const void *fill) {
    bits = *(const unsigned *)fill;
    return TOY_STATUS_OK;
}

toyStatus_t toyGetMatch(int type, const char *values, int *in, int *sys) {
    *in = type + strlen(values);
    return TOY_STATUS_OK;
}
