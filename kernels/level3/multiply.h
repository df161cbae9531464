/* Finds a product's plan, and runs it. */
#pragma once
#include "cache.h"
#include "plan/planner.h"
#include "tiling.h"

typedef void product_method(const product *p, plan how);
INTERNAL extern product_method *const product_methods[METHODS] TYPED(product_methods);

/* C -= A B on this thread, with each element summed in one run of k, however C is cut up. */
INTERNAL void subtract_product_of(const view *a, const view *b, const view *c, part stored, index_t diagonal_row)
    TYPED(subtract_product_of);

INLINE bool are_tiny(index_t m, index_t n, index_t k) {
    if (((uint64_t)(m - 1) | (uint64_t)(n - 1) | (uint64_t)(k - 1)) >= TINY) return false;
    if (m < 1 || m > TINY || n < 1 || n > TINY || k < 1 || k > TINY) unreachable(); /* spares the planner's branches */
    return true;
}

INLINE unsigned layout_of_operands(view a, view b) {
    return (a.down != 1 ? IS_A_BY_ROWS : 0) | (b.down != 1 ? IS_B_BY_ROWS : 0);
}

/* A product is never copied whole here, since the compiler would do that through memory. */
INLINE void multiply(product p) {
    const bool kept = p.c.down == 1, whole = p.stored == WHOLE;
    const view a = kept ? p.a : transposed(p.b), b = kept ? p.b : transposed(p.a), c = kept ? p.c : transposed(p.c);
    plan how = {};
    if (are_tiny(c.rows, c.columns, a.columns) && p.alpha != 0) {
        how = plan_for(OP_PRODUCT, layout_of_operands(a, b) | (whole ? 0 : IS_TRIANGLE), whole ? c.rows : 1, c.columns,
                       a.columns);
        const bool one_row = how.way == DIRECT && a.down == 1 && c.rows <= how.height * WIDTH;
        const index_t height = vectors_for(c.rows) - 1;
        if (one_row && (whole || (height < TALLEST && c.columns <= diagonal_tiles.widest[height]))) {
            tile_job job;
            start_job(&job, a, b, c, p.alpha, p.beta, kept ? p.stored : flipped(p.stored));
            if (whole) return sweep_across(&job, a.at, b.at, c);
            job.diagonal_row = kept ? p.diagonal_row : -p.diagonal_row;
            return diagonal_tiles.shapes[height][c.columns - 1](&job, a.at, b.at, c.at, c.rows);
        }
    }
    product_methods[how.way](&(product){a, b, c, p.alpha, p.beta, kept ? p.stored : flipped(p.stored),
                                        kept ? p.diagonal_row : -p.diagonal_row},
                             how);
}
