/* The standard suite, whose families are those of docs/performance.md. */
#pragma once
#include <stdint.h>

#include "compare.h"

void run_suite(comparison *c, uint64_t seed);
