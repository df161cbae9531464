/* The product that all of level 3 reduces to, and the limits of the ways to run one. */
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

/* For operands that the tiles read where they lie. A job that was returned would have its other fields cleared. */
INLINE void start_job(tile_job *job, view a, view b, view c, scalar alpha, scalar beta, part stored) {
    job->depth = a.columns, job->a_step = a.across, job->more = job->c_ahead = 0;
    job->b_step = b.down, job->b_next = b.across, job->c_next = c.across;
    job->alpha = alpha, job->beta = beta, job->stored = stored;
    job->conjugate_a = PARTS == 2 && a.conjugated, job->conjugate_b = PARTS == 2 && b.conjugated;
}

constexpr int DIRECT_SCALARS = 1024; /* that a direct plan may copy to the stack */

/* The heights of tile that are worth a plan. One vector loads more than it computes. */
INLINE index_t most_height(index_t rows) { return min(TALLEST, vectors_for(rows)); }
INLINE index_t least_height(index_t rows) { return min(2, most_height(rows)); }

/* A few rows beyond the last whole vector cost as much as a vector of them. */
INLINE bool has_odd_rows(index_t rows) { return rows > WIDTH && ((rows - 1) & (WIDTH - 1)) < WIDTH / 2; }

/* In vectors: the tallest split tile of so many columns, or 0. */
INLINE index_t split_height(index_t columns) {
    index_t height = TALLEST;
    while (height > 0 && split_tiles.widest[height - 1] < columns) height--;
    return height;
}

INLINE bool fits_split_tile(index_t rows, index_t columns) { return vectors_for(rows) <= split_height(columns); }
