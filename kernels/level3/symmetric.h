#pragma once
#include "copy.h"
#include "product.h"
#include "runtime/scratch.h"

/* Of the copies that some plans make. */
INLINE index_t square_bytes(index_t order) { return padded(order) * round_up(order, WIDTH) * (index_t)sizeof(scalar); }
INLINE index_t side_by_side_bytes(index_t n, index_t k) { return 3 * padded(n) * k * (index_t)sizeof(scalar); }

/* The product, for an A of which only one triangle is stored. */
INTERNAL void multiply_symmetric(const product *p, part stored, bool hermitian) TYPED(multiply_symmetric);

/* The product and its reflection, added to one triangle of a column-major C. */
INTERNAL void multiply_both_ways(const product *p, bool hermitian) TYPED(multiply_both_ways);
