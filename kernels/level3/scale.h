#pragma once
#include "product.h"

/* C = beta C + the addend, if there is one. Both are column-major. */
INTERNAL void scale_and_add(const view *c, part stored, index_t diagonal_row, scalar beta, const scalar *addend,
                            index_t addend_next) TYPED(scale_and_add);

INLINE void scale_part(view c, part stored, scalar beta) {
    if (c.down != 1) c = transposed(c), stored = flipped(stored);
    if (beta != 1) scale_and_add(&c, stored, 0, beta, nullptr, 0);
}
