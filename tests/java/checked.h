/* Names that Java or the checked layer has a use for, and types that cuDNN lacks. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { TOY_STATUS_SUCCESS, TOY_STATUS_RUNTIME = 100 } toyStatus_t;
typedef enum { LISTED, TOY_FIRST = 0, native = -1 } toyString_t;
typedef enum { TOY_HUGE = 1ull << 40 } toyWide_t;
typedef struct toyCall *toyCall_t;
typedef struct toyList *toyList_t;
typedef struct { short hashCode; bool raw; toyString_t toRaw; double values[2]; const float *data; } toyValues_t;
typedef struct { toyValues_t inner; } toyOuter_t;
typedef void (*toyListener_t)(void *data, const char *function, long call);

toyStatus_t toyCreateCall(toyCall_t *call);
void toyDestroyCall(toyCall_t call);
toyStatus_t toyCreateList(toyList_t *list, const char *name, int nbDims, const short dims[]);
toyStatus_t toyDestroyList(toyList_t list);

void toySetList(toyCall_t call, toyList_t toy, toyWide_t package, uint8_t nbDims, const int64_t index[]);
toyStatus_t toySetFlags(toyCall_t call, int nbDims, const bool flags[]);
toyStatus_t toySetValues(toyCall_t call, const toyValues_t *values);
toyStatus_t toyGetClass(toyCall_t call, bool *wait, long *toString, toyWide_t *wide);
toyStatus_t toyGetOuter(toyCall_t call, toyOuter_t *outer);
toyStatus_t toySetListener(toyListener_t function, void *data, short level);
toyStatus_t toySetErrorListener(toyListener_t listener, void *data);
toyString_t toyNew(size_t size);
