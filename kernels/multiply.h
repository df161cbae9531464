/* The product that all of level 3 reduces to. */
#pragma once
#include "tile.h"
#include "view.h"

/* C = alpha A B + beta C on the stored part of C. Each view has one unit stride. With beta = 0, C is not read. */
typedef struct {
    view a, b, c;
    scalar alpha, beta;
    part stored;
    index_t diagonal_row; /* where the diagonal that bounds the stored part crosses column 0 */
} product;

INLINE part flipped(part stored) { return stored == WHOLE ? WHOLE : stored == LOWER ? UPPER : LOWER; }

/* C^T = alpha B^T A^T + beta C^T */
INLINE product transposed_product(product p) {
    return (product){transposed(p.b), transposed(p.a),   transposed(p.c), p.alpha,
                     p.beta,          flipped(p.stored), -p.diagonal_row};
}

#define multiply_down_columns TYPED(multiply_down_columns)
#define scale_part TYPED(scale_part)
INTERNAL void multiply_down_columns(const product *p); /* needs c.down = 1 */
INTERNAL void scale_part(const view *c, part stored, scalar beta);

INLINE void multiply(product p) {
    if (p.c.down != 1) p = transposed_product(p);
    multiply_down_columns(&p);
}
