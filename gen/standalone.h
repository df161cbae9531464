/* Runs one block as the library's direct plans do. gen/standalone.py copies this into a stand-alone kernel. */
#include "level3/tiling.h"

INLINE index_t block_size(index_t whole, index_t number) { return min(BLOCK, whole - number * BLOCK); }

INLINE view block_of(const scalar *a, index_t leading, index_t rows, index_t columns, index_t i, index_t j) {
    return column_major(a + BLOCK * (i + j * leading), block_size(rows, i), block_size(columns, j), leading);
}

/* C += alpha A B */
INLINE void multiply_block(scalar alpha, view a, view b, view c, part stored) {
    tile_job job;
    start_job(&job, a, b, c, alpha, 1, stored);
    sweep_in_place(&job, a, b, c, TALLEST, 0);
}

/* X = X T^-1 for an upper triangle T. */
INLINE void solve_block(view t, view x) {
    scalar reciprocals[BLOCK];
    for (index_t j = 0; j < t.rows; j++) reciprocals[j] = reciprocal(*element(t, j, j));
    tile_job job;
    start_job(&job, x, t, x, 1, 1, WHOLE);
    for (index_t i = 0; i < x.rows; i += TALLEST * WIDTH)
        solve_columns(&job, rows_from(x, i, TALLEST * WIDTH), t, (span){0, x.columns}, reciprocals);
}
