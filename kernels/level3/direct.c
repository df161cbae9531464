#include "direct.h"

#include "copy.h"
#include "sweep.h"
#include "totals.h"

INLINE void run_in_place(const product *p, view a, view b, view c, index_t height) {
    tile_job job;
    start_job(&job, a, b, c, p->alpha, p->beta, p->stored);
    sweep_in_place(&job, a, b, c, height, p->diagonal_row);
}

void multiply_direct(const product *p, plan how) {
    alignas(vector) scalar copy[DIRECT_SCALARS];
    view a = p->a;
    if (a.down != 1) {
        a.at = copy, a.down = 1, a.across = vectors_for(a.rows) * WIDTH;
        transpose_to_padded(p->a.at, p->a.down, copy, a.across, a.columns, a.rows);
    }
    run_in_place(p, a, p->b, p->c, how.height);
}

void multiply_direct_transposed(const product *p, plan how) {
    alignas(vector) scalar copy[DIRECT_SCALARS];
    const view c = column_major(copy, p->c.columns, p->c.rows, vectors_for(p->c.columns) * WIDTH);
    if (p->beta != 0) transpose_to_padded(p->c.at, p->c.across, copy, c.across, p->c.rows, p->c.columns);
    run_in_place(p, transposed(p->b), transposed(p->a), c, how.height);
    copy_transposing(copy, c.across, p->c.at, p->c.across, c.rows, c.columns);
}

void multiply_direct_dots(const product *p, plan) {
    alignas(vector) scalar copy[DIRECT_SCALARS];
    const index_t k = p->a.columns;
    panels a = in_place(p->a);
    if (p->a.down == 1 && p->a.across != 1) {
        a = (panels){copy, vectors_for(k) * WIDTH, vectors_for(k) * WIDTH, 1};
        transpose_to_padded(p->a.at, p->a.across, copy, a.down, p->c.rows, k);
    }
    const tiling t = {.rows = TALLEST, .columns = dot_tiles.widest[TALLEST - 1], .dots = true};
    sweep(p, a, in_place(transposed(p->b)), p->c, t, k, p->beta, p->diagonal_row, (region){});
}

void multiply_in_split_tiles(const product *p) {
    const index_t m = p->c.rows, n = p->c.columns, tile_rows = split_height(n) * WIDTH;
    const index_t run = SINGLE ? 2 * LONGEST_CHAIN : p->a.columns; /* the tile has two chains or more */
    tile_job job;
    start_job(&job, p->a, p->b, p->c, p->alpha, p->beta, p->stored);
    for (index_t k = 0; k < p->a.columns; k += run, job.beta = 1)
        for (index_t i = 0, rows; i < m; i += rows) {
            rows = m - i <= tile_rows || m - i >= tile_rows + WIDTH || tile_rows == WIDTH ? min(tile_rows, m - i)
                                                                                          : tile_rows - WIDTH;
            job.depth = min(run, p->a.columns - k), job.diagonal_row = p->diagonal_row - i;
            split_tiles.shapes[vectors_for(rows) - 1][n - 1](&job, element(p->a, i, k), element(p->b, k, 0),
                                                             p->c.at + i, rows);
        }
}
