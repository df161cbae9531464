/* The one loop nest of GEMM: cuts blocks for the caches, and packs those that the plan says. */
#pragma once
#include "product.h"

/* The steps of k in a block, which order the sums. So they follow from the whole call. */
INLINE index_t depth_for(plan how, index_t k) {
    constexpr index_t DEEPEST_DOTS = (16 << 10) / sizeof(scalar) - WIDTH; /* two rows fit the stack */
    if (how.way == BLOCKED_DOTS) return even_piece(k, min(tuned.dot_depth, DEEPEST_DOTS), WIDTH);
    return even_piece(k, how.options & STREAM ? tuned.stream_depth : tuned.block_depth, 1);
}

/* On one thread. Needs c.down = 1. So many threads share the last cache. */
INTERNAL void multiply_blocks(const product *piece, plan how, index_t depth, int sharers) TYPED(multiply_blocks);

INLINE bool has_best_tile(plan how, index_t depth) {
    return how.height == tuned.tile_vectors && depth >= 2 * FETCH_RUN && !(how.options & (ACROSS | FETCH));
}

/* The columns in each of B's packed panels. */
INLINE index_t packed_width(plan how, index_t depth) {
    return how.options & PACK_A && has_best_tile(how, depth) ? tuned.tile_columns
                                                             : product_tiles.widest[how.height - 1];
}

/* For one block of k, whose B is packed already. */
INTERNAL void multiply_by_packed(const product *piece, plan how, index_t depth, const scalar *b)
    TYPED(multiply_by_packed);
