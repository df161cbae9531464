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

INLINE index_t strided_height(index_t rows) { return tile_height(rows, tuned.strided_vectors); }

INLINE bool is_tiny(index_t size) { return (uint64_t)size - 1 < (uint64_t)tuned.tiny_size; }

INLINE void multiply(product p) {
    if (p.c.down != 1) p = transposed_product(p);
    if (is_tiny(p.c.rows) && is_tiny(p.c.columns) && is_tiny(p.a.columns) && p.alpha != 0) multiply_tiny(&p);
    else multiply_planned(&p);
}
