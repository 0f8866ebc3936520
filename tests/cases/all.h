/* Every case that can be bound, so that each language builds them once. */
#include "awkward.h"
#include "comments.h"
#include "enums.h"
#include "functions.h"
#include "macros.h"
#include "records.h"
