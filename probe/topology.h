/* What hwloc declares: cores, their kinds, and the caches above the fastest. */
#pragma once
#include "json.h"

/* Keeps this process and its children on the fastest kind of core that they may use. */
void bind_to_fastest_cores(void);
void write_topology(json *out, const char *key);
