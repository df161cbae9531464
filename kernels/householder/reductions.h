/* The two-sided reductions, for matrices that fit a working copy. Larger ones are declined. The reference reduces those
 * in blocks, and hands the last part back. */
#pragma once
#include "auxiliary/auxiliary.h"
#include "lapack/lapack.h"

INTERNAL index_t tridiagonalize(part stored, view a, real *d, real *e, scalar *tau) TYPED(tridiagonalize);
INTERNAL index_t bidiagonalize(view a, real *d, real *e, scalar *left_tau, scalar *right_tau) TYPED(bidiagonalize);

/* Only the rows and columns in `active` are not yet triangular. */
INTERNAL index_t reduce_to_hessenberg(view a, span active, scalar *tau) TYPED(reduce_to_hessenberg);
