/* A = Q R, with R in the upper triangle and Q's reflectors below it. */
#pragma once
#include "lapack/lapack.h"
#include "product.h"

/* Panels are halved down to single columns. */
INLINE index_t qr_panel_width(index_t steps, plan how) { return min(how.block * BLOCK_UNIT, halfway(max(2, steps))); }

INTERNAL void factor_qr(view a, scalar *tau) TYPED(factor_qr); /* for entries far from overflow */

/* For any entries. LQ is the QR of the transpose, with tau conjugated. */
INTERNAL void geqrf(orthogonal_form form, view a, scalar *tau) TYPED(geqrf);

/* A P = Q R, where each step takes the column with the most left in it. Declines fixed columns. */
INTERNAL index_t geqp3(view a, integers order, scalar *tau) TYPED(geqp3);

/* Least squares, for full rank and no more columns than rows. */
INTERNAL index_t gels(view a, view b, scalar *tau) TYPED(gels);
