/* The level 3 routines as the fronts call them: arguments checked, and transposes and layout folded into views. */
#pragma once
#include "solve.h"

INLINE void gemm(scalar alpha, view a, view b, scalar beta, view c) {
    multiply((product){a, b, c, alpha, beta, WHOLE, 0});
}

INLINE void syrk(part stored, scalar alpha, view a, scalar beta, view c) {
    multiply((product){a, transposed(a), c, alpha, beta, stored, 0});
}

#if PARTS == 2
INLINE void herk(part stored, real alpha, view a, real beta, view c) {
    if (beta == 1 && (alpha == 0 || a.columns == 0)) return;
    multiply((product){a, adjoint(a), c, alpha, beta, stored, 0});
    for (index_t j = 0; j < c.rows; j++) *element(c, j, j) = real_part(*element(c, j, j));
}
#endif

INLINE void trsm(bool left, scalar alpha, triangle t, view b) {
    if (left) t = transposed_triangle(t), b = transposed(b); /* T X = B is X^T T^T = B^T */
    solve_right(&t, &b, alpha);
}
