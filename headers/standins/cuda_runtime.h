#pragma once
#include <driver_types.h>
#include <library_types.h>
