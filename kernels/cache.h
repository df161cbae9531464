/* The library knows the caches only through its tuned blocks. */
#pragma once
#include "tile.h"

/* Whether so many scalars are more than the second level of cache holds. */
INLINE bool outgrows_cache(index_t scalars) { return scalars > 3 * tuned.block_rows * tuned.block_depth; }
