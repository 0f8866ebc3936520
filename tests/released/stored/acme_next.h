/* A later acme.h, with a change of each kind. */
#include <stddef.h>

#define ACME_MAJOR 3
#define ACME_MINOR 0
#define ACME_PATCH 0
#define ACME_EXTRA 8

typedef enum { ACME_STATUS_SUCCESS, ACME_STATUS_BAD_INPUT = 50 } acmeStatus_t;
typedef struct { long count; } acmeReport_t;

__attribute__((deprecated)) size_t acmeGetVersion(void);
acmeStatus_t acmeResetAll(int depth);
acmeStatus_t acmeLaunch(void);
int acmeLog(const char *format, ...);
