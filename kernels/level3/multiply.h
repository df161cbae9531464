/* The product that all of level 3 reduces to. */
#pragma once
#include "runtime/scheduler.h"
#include "tile.h"
#include "view.h"

/* C = alpha A B + beta C on the stored part of C. Each view has one unit stride. With beta = 0, C is not read. */
typedef struct {
    view a, b, c;
    scalar alpha, beta;
    part stored;
    index_t diagonal_row; /* where the diagonal that bounds the stored part crosses column 0; 0 for a whole call */
} product;

/* C^T = alpha B^T A^T + beta C^T */
INLINE product transposed_product(product p) {
    return (product){transposed(p.b), transposed(p.a),   transposed(p.c), p.alpha,
                     p.beta,          flipped(p.stored), -p.diagonal_row};
}

/* The product that gives one block of C. */
INLINE product block_of_product(product p, index_t row, index_t column, index_t rows, index_t columns) {
    p.a = rows_from(p.a, row, rows), p.b = columns_from(p.b, column, columns);
    p.c = block(p.c, row, column, p.a.rows, p.b.columns);
    p.diagonal_row += column - row;
    return p;
}

/* In vector multiply-adds, counting the time that it takes to read the operands. */
INLINE double work_of(index_t m, index_t n, index_t k) {
    return ((double)m * (double)n * ((double)k * PARTS + 4) + 4 * (double)k * (double)(m + n)) / WIDTH;
}

INTERNAL void multiply_tiny(const product *p)
    TYPED(multiply_tiny); /* needs c.down = 1, no size 0, alpha not 0, and a small A */
INTERNAL void multiply_few_rows(const product *p)
    TYPED(multiply_few_rows); /* likewise, with a tiny B; it may sum in another order */
INTERNAL void multiply_planned(const product *p) TYPED(multiply_planned); /* needs c.down = 1 */

/* C = beta C + the addend, if there is one. Both are column-major. */
INTERNAL void scale_and_add(const view *c, part stored, index_t diagonal_row, scalar beta, const scalar *addend,
                            index_t addend_next) TYPED(scale_and_add);

INLINE void scale_part(view c, part stored, scalar beta) {
    if (c.down != 1) c = transposed(c), stored = flipped(stored);
    if (beta != 1) scale_and_add(&c, stored, 0, beta, nullptr, 0);
}

/* Tiles of nearly equal height, since a low one has too few sums to hide their latency. */
INLINE index_t strided_height(index_t rows) {
    const index_t vectors = vectors_for(rows), usual = tuned.strided_vectors;
    if (vectors <= TALLEST) return vectors;
    return usual > 2 && (vectors <= 2 * (usual - 1) || vectors == 3 * (usual - 1)) ? usual - 1 : usual;
}

/* For operands that the tiles read where they lie. */
INLINE tile_job job_of(view a, view b, view c, scalar alpha, scalar beta, part stored) {
    tile_job job;
    job.depth = a.columns, job.a_step = a.across, job.more = 0;
    job.b_step = b.down, job.b_next = b.across, job.c_next = c.across;
    job.alpha = alpha, job.beta = beta;
    job.conjugate_a = a.conjugated, job.conjugate_b = b.conjugated, job.stored = stored;
    return job;
}

/* For a whole C that is one tile high, with B in place. */
INLINE void sweep_one_row(tile_job *job, const scalar *a, view b, view c) {
    const index_t height = vectors_for(c.rows), widest = product_tiles.widest[height - 1];
    index_t j = 0;
    if (c.columns >= widest) {
        const index_t count = c.columns < 2 * widest ? 1 : c.columns / widest;
        job->more = count - 1, j = count * widest;
        product_tiles.shapes[height - 1][widest - 1](job, a, b.at, c.at, c.rows);
    }
    if (j < c.columns)
        product_tiles.shapes[height - 1][c.columns - j - 1](job, a, element(b, 0, j), element(c, 0, j), c.rows);
}

INLINE bool is_tiny(index_t size) { return (uint64_t)size - 1 < (uint64_t)tuned.tiny_size; }

/* Vectors down C's columns would be partly empty, for long enough that another direction may pay. */
INLINE bool wastes_lanes(view a, view b) {
    return a.rows > 0 && 4 * a.rows < 3 * WIDTH && b.rows >= 2 * MOST_COLUMNS &&
           (a.down != 1 || b.columns >= MOST_COLUMNS);
}

/* A product is never copied whole here, since the compiler would do that through memory. */
INLINE void multiply(product p) {
    const bool kept = p.c.down == 1;
    const view a = kept ? p.a : transposed(p.b), b = kept ? p.b : transposed(p.a), c = kept ? p.c : transposed(p.c);
    const bool tiny_b = is_tiny(b.rows) && is_tiny(b.columns) && p.alpha != 0;
    const bool few_rows = tiny_b && wastes_lanes(a, b);
    if (tiny_b && !few_rows && p.stored == WHOLE && a.down == 1 && c.rows > 0 && c.rows <= TALLEST * WIDTH) {
        tile_job job = job_of(a, b, c, p.alpha, p.beta, WHOLE);
        return sweep_one_row(&job, a.at, b, c);
    }
    void (*run)(const product *) = tiny_b && is_tiny(c.rows) ? multiply_tiny : multiply_planned;
    (few_rows ? multiply_few_rows : run)(&(product){a, b, c, p.alpha, p.beta, kept ? p.stored : flipped(p.stored),
                                                    kept ? p.diagonal_row : -p.diagonal_row});
}
