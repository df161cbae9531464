/* The one loop nest of GEMM: cuts blocks for the caches, and packs those that the plan says. */
#pragma once
#include "product.h"

/* The steps of k in a block, which order the sums. So they follow from the whole call. */
INLINE index_t depth_for(plan how, index_t k) {
    constexpr index_t DEEPEST_DOTS = (16 << 10) / sizeof(scalar) - WIDTH; /* two rows fit the stack */
    if (how.way == BLOCKED_DOTS) return even_piece(k, min(tuned.dot_depth, DEEPEST_DOTS), WIDTH);
    return even_piece(k, how.options & STREAM ? tuned.stream_depth : tuned.block_depth, 1);
}

/* On one thread. Needs c.down = 1. */
INTERNAL void multiply_blocks(const product *piece, plan how, index_t depth) TYPED(multiply_blocks);
