/* The library knows the caches only through its tuned blocks. */
#pragma once
#include "tile.h"
#include "view.h"

/* No processor of ours has a smaller first level. */
constexpr index_t FIRST_CACHE_SCALARS = (32 << 10) / sizeof(scalar);

INLINE index_t second_cache_scalars(void) { return 3 * tuned.block_rows * tuned.block_depth; }
INLINE bool outgrows_cache(index_t scalars) { return scalars > second_cache_scalars(); }
INLINE bool is_distant(view a) { return outgrows_cache(magnitude(a.rows * a.down) + magnitude(a.columns * a.across)); }

/* Its lines share a few sets of a cache, or it is a thin slice of something large. */
INLINE bool is_awkward(view a) {
    const index_t stride = magnitude(a.down == 1 ? a.across : a.down), run = a.down == 1 ? a.rows : a.columns;
    if (a.rows * a.columns < FIRST_CACHE_SCALARS / 4) return false;
    return stride * (index_t)sizeof(scalar) % (8 * CACHE_LINE) == 0 || (stride >= 4 * run && is_distant(a));
}
