/* What the blocked factorisations share. Their arithmetic is fixed by the panel width, which depends on the shape
 * alone; how an update is cut into tasks depends on the threads, and changes no bit. */
#pragma once
#include "lapack.h"
#include "level3/plan.h"
#include "runtime/graph.h"

/* Wide enough for fast updates, and narrow enough for panels to overlap them. */
INLINE index_t panel_width(index_t order, index_t panels) {
    const index_t tile = tuned.tile_vectors * WIDTH, wanted = max(6 * MOST_COLUMNS, order / panels);
    const index_t most = tuned.widest_panel < tile ? tuned.widest_panel : round_down(tuned.widest_panel, tile);
    return min(most, round_down(wanted + tile / 2, tile));
}

/* C -= A B on this thread, with each element summed in one run of k. */
INLINE void subtract_product_of(view a, view b, view c, part stored, index_t diagonal_row) {
    if (c.rows == 0 || c.columns == 0) return;
    const product given = {a, b, c, -1, 1, stored, diagonal_row}, p = c.down == 1 ? given : transposed_product(given);
    if (is_tiny(c.rows) && is_tiny(c.columns) && is_tiny(a.columns)) multiply_tiny(&p);
    else
        multiply_blocks(&p, &(plan){.depth = even_piece(a.columns, LARGEST_block_depth, 1),
                                    .streams_a = streams(p.a, p.c.columns / 2)});
}

/* LU fills two triangles, and Cholesky one. */
INLINE crew crew_for_factoring(index_t m, index_t n, int triangles) {
    const index_t least = min(m, n);
    return crew_for(work_of(max(m, n), least, least) * triangles / 8, tuned.thread_factor_work);
}
