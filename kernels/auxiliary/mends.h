/* Where the reference goes wrong, and needs only help. */
#pragma once
#include "spectral/routines.h"

/* Bisection can lose a value that is asked for by number. Then this finds them all, and picks. */
INTERNAL index_t stebz(char order, selection wanted, int n, real tolerance, const real *d, const real *e, int *found,
                       int *blocks, real *values, int *block_of, int *ends, real *work, int *integer_work) TYPED(stebz);

/* For a matrix that is not finite, balancing does nothing, and the QR iteration fails at once. */
INTERNAL index_t skip_balancing(view a, integers first, integers last, real *scales) TYPED(skip_balancing);
INTERNAL index_t skip_iteration(view h, index_t last, scalar *values, scalar *more_values) TYPED(skip_iteration);

/* A size in single precision may have been rounded down. */
INLINE void round_size_up(real *size) {
    if (*size >= 1 / REAL_EPSILON) *size = REAL_FUNCTION(nextafter)(*size, __builtin_inff());
}
