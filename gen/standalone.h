/* Runs one block through the tiles. gen/standalone.py copies this into a stand-alone kernel. */

constexpr int TILE_ROWS = TALLEST * WIDTH;

INLINE index_t block_size(index_t whole, index_t number) { return min(BLOCK, whole - number * BLOCK); }

/* C += alpha A B, where B has two strides. In a diagonal block only the lower triangle is touched. */
INLINE void multiply_block(const tile_family *tiles, tile_job job, index_t m, index_t n, const scalar *a,
                           const scalar *b, scalar *c) {
    for (index_t j = 0, width = tiles->widest[min(TALLEST, vectors_for(m)) - 1]; j < n; j += width)
        for (index_t i = job.stored == LOWER ? j : 0; i < m; i += TILE_ROWS) {
            const index_t rows = min(TILE_ROWS, m - i);
            job.diagonal_row = j - i;
            tiles->shapes[vectors_for(rows) - 1][min(width, n - j) - 1](&job, a + i, b + j * job.b_next,
                                                                        c + i + j * job.c_next, rows);
        }
}

/* X = X T^-1 for an upper triangle T. */
INLINE void solve_block(const tile_family *tiles, index_t m, index_t n, const scalar *t, index_t ldt, scalar *x,
                        index_t ldx) {
    scalar reciprocals[BLOCK];
    for (index_t j = 0; j < n; j++) reciprocals[j] = reciprocal(t[j + j * ldt]);
    tile_job job = {.a_step = ldx, .b_step = 1, .b_next = ldt, .c_next = ldx, .alpha = 1};
    for (index_t i = 0; i < m; i += TILE_ROWS) {
        const index_t rows = min(TILE_ROWS, m - i), width = tiles->widest[vectors_for(rows) - 1];
        for (index_t j = 0; j < n; j += width) {
            job.depth = j, job.diagonal = reciprocals + j;
            tiles->shapes[vectors_for(rows) - 1][min(width, n - j) - 1](&job, x + i, t + j * ldt, x + i + j * ldx,
                                                                        rows);
        }
    }
}
