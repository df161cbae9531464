/* The reference's helpers that its drivers spend time in. */
#pragma once
#include "level3/scale.h"
#include "reciprocal.h"

/* What a routine returns, having changed nothing, to leave the call to the reference's code. */
constexpr index_t DECLINED = INT64_MIN;

/* Of the absolute values of the real and imaginary parts. NaN is the largest. Needs down = 1. */
INTERNAL real largest_part(view a, part stored) TYPED(largest_part);

/* LAPACK's max norm. Declines what needs care, which for Hermitian matrices is any part on the diagonal not real. */
INTERNAL real largest_modulus(view a, part stored, bool hermitian) TYPED(largest_modulus);

/* Whether products and sums of squares of such entries are far from both ends of the range. */
INLINE bool needs_no_scaling(real largest) {
    return __builtin_isgreater(largest, SMALLEST_SAFE / REAL_EPSILON) &&
           __builtin_isless(largest, LARGEST_SAFE * REAL_EPSILON);
}

/* Sets the diagonal, and the given part of the rest. */
INTERNAL void fill(view a, part stored, scalar rest, scalar diagonal) TYPED(fill);

INTERNAL void copy_part(view from, part stored, view to) TYPED(copy_part);

/* A = A to / from, unless that ratio is near an end of the range. */
INTERNAL index_t rescale(view a, real from, real to) TYPED(rescale);

/* Columns j and j + 1 become c[j] x + s[j] y and c[j] y - s[j] x, for each j in turn, in either direction. */
INTERNAL void rotate_neighbours(view a, const real *c, const real *s, bool backward) TYPED(rotate_neighbours);

/* The squares of x are added to scale^2 squares. */
INTERNAL index_t add_squares(index_t n, const scalar *x, index_t step, real *scale, real *squares) TYPED(add_squares);

typedef struct {
    real c, s, r;
} rotation;

/* c f + s g = r and c g = s f, with c not negative, as LAPACK has it. */
INLINE rotation rotation_for(real f, real g) {
    const real squares = f * f + g * g;
    const real length = __builtin_expect(squares > REAL_MIN / REAL_EPSILON && squares < 1 / REAL_MIN, true)
                            ? square_root(squares)
                            : REAL_FUNCTION(hypot)(f, g);
    const real r = REAL_FUNCTION(copysign)(length, f);
    return length == 0 ? (rotation){1, 0, 0} : (rotation){f / r, g / r, r};
}
