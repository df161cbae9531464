/* A Householder reflector is H = I - tau v v^H, where v has a 1 in the place of alpha. */
#pragma once
#include "reciprocal.h"
#include "strided.h"

/* Makes H^H (alpha, x) = (beta, 0), with beta real. Alpha becomes beta and x the rest of v. Returns tau. */
INTERNAL scalar make_reflector(scalar *alpha, strided x) TYPED(make_reflector);

typedef struct {
    scalar tau, scale; /* v is x times the scale */
    real beta;
} reflection;

/* Below this a sum of squares may have lost terms to underflow. */
INLINE bool is_safe_sum_of_squares(real squares) {
    return __builtin_isgreater(squares, REAL_MIN / REAL_EPSILON / REAL_EPSILON) &&
           __builtin_isless(squares, 1 / REAL_MIN);
}

INLINE real squared_modulus(scalar x) { return real_part(scalar_product(x, conjugate_if(true, x))); }

/* `squares` is the squared norm of alpha and x together. */
INLINE reflection reflection_for(scalar alpha, real squares) {
    const real beta = -REAL_FUNCTION(copysign)(square_root(squares), real_part(alpha));
    return (reflection){(beta - alpha) / beta, reciprocal(alpha - beta), beta};
}
