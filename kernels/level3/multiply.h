/* The product that all of level 3 reduces to. */
#pragma once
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

#define multiply_tiny TYPED(multiply_tiny)
#define multiply_planned TYPED(multiply_planned)
#define scale_and_add TYPED(scale_and_add)
INTERNAL void multiply_tiny(const product *p);    /* needs c.down = 1, no size 0, and alpha not 0 */
INTERNAL void multiply_planned(const product *p); /* needs c.down = 1 */

/* C = beta C + the addend, if there is one. Both are column-major. */
INTERNAL void scale_and_add(const view *c, part stored, index_t diagonal_row, scalar beta, const scalar *addend,
                            index_t addend_next);

INLINE void scale_part(view c, part stored, scalar beta) {
    if (c.down != 1) c = transposed(c), stored = flipped(stored);
    if (beta != 1) scale_and_add(&c, stored, 0, beta, NULL, 0);
}

/* Tiles of nearly equal height, since a low one has too few sums to hide their latency. */
INLINE index_t strided_height(index_t rows) {
    const index_t vectors = vectors_for(rows), usual = tuned.strided_vectors;
    if (vectors <= TALLEST) return vectors;
    return usual > 2 && (vectors <= 2 * (usual - 1) || vectors == 3 * (usual - 1)) ? usual - 1 : usual;
}

/* A, or the transpose of B, as the tiles read it. A tile that starts at row i finds its data at `at + i * start`. */
typedef struct {
    const scalar *at;
    index_t start, down, across;
} panels;

INLINE panels in_place(view a) { return (panels){a.at, a.down, a.down, a.across}; }

INLINE tile_job job_of(const product *p, index_t a_step, panels b, view c, index_t depth, scalar beta) {
    tile_job job;
    job.depth = depth, job.a_step = a_step;
    job.b_step = b.across, job.b_next = b.down, job.c_next = c.across;
    job.alpha = p->alpha, job.beta = beta;
    job.conjugate_a = p->a.conjugated, job.conjugate_b = p->b.conjugated, job.stored = p->stored;
    return job;
}

/* For a whole C that needs no fetching. */
INLINE void sweep_plainly(const tile_job *job, panels a, panels b, view c, index_t tile_rows, index_t tile_columns) {
    for (index_t j = 0; j < c.columns; j += tile_columns) {
        const index_t columns = min(tile_columns, c.columns - j);
        for (index_t i = 0; i < c.rows; i += tile_rows) {
            const index_t rows = min(tile_rows, c.rows - i);
            product_tiles.shapes[vectors_for(rows) - 1][columns - 1](job, a.at + i * a.start, b.at + j * b.start,
                                                                     c.at + i + j * c.across, rows);
        }
    }
}

INLINE bool is_tiny(index_t size) { return (uint64_t)size - 1 < (uint64_t)tuned.tiny_size; }

/* The product is copied for the calls, so that the quickest path need not put it in memory. */
INLINE void multiply(product p) {
    if (p.c.down != 1) p = transposed_product(p);
    const bool tiny = is_tiny(p.c.rows) && is_tiny(p.c.columns) && is_tiny(p.a.columns) && p.alpha != 0;
    if (tiny && p.stored == WHOLE && p.a.down == 1 && p.c.rows <= TALLEST * WIDTH) {
        const panels b = in_place(transposed(p.b));
        const tile_job job = job_of(&p, p.a.across, b, p.c, p.a.columns, p.beta);
        return sweep_plainly(&job, in_place(p.a), b, p.c, TALLEST * WIDTH,
                             product_tiles.widest[vectors_for(p.c.rows) - 1]);
    }
    (tiny ? multiply_tiny : multiply_planned)(&(product){p.a, p.b, p.c, p.alpha, p.beta, p.stored, p.diagonal_row});
}
