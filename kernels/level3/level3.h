/* The level 3 routines as the entry points call them: arguments checked, and transposes and layout folded into views.
 */
#pragma once
#include "batch.h"
#include "multiply.h"
#include "symmetric.h"
#include "triangular.h"

INLINE product general_product(scalar alpha, view a, view b, scalar beta, view c) {
    return (product){a, b, c, alpha, beta, WHOLE, 0};
}

INLINE void gemm(scalar alpha, view a, view b, scalar beta, view c) { multiply(general_product(alpha, a, b, beta, c)); }

INLINE void gemmt(part stored, scalar alpha, view a, view b, scalar beta, view c) {
    multiply((product){a, b, c, alpha, beta, stored, 0});
}

INLINE void symm(bool left, part stored, bool hermitian, scalar alpha, view a, view b, scalar beta, view c) {
    multiply_symmetric(
        &(product){left ? a : transposed(a), left ? b : transposed(b), left ? c : transposed(c), alpha, beta, WHOLE, 0},
        left ? stored : flipped(stored), hermitian);
}

/* C = alpha A B* + beta C, and if `twice`, + alpha* B A*. The star conjugates only when Hermitian. */
INLINE void rank_update(part stored, bool hermitian, bool twice, scalar alpha, view a, view b, scalar beta, view c) {
    if (beta == 1 && (alpha == 0 || a.columns == 0)) return;
    const view b_star = reflection_of(b, hermitian);
    if (!twice) gemmt(stored, alpha, a, b_star, beta, c);
    else if (c.down == 1) multiply_both_ways(&(product){a, b_star, c, alpha, beta, stored, 0}, hermitian);
    else
        multiply_both_ways(
            &(product){transposed(b_star), transposed(a), transposed(c), alpha, beta, flipped(stored), 0}, hermitian);
    for (index_t j = 0; hermitian && j < c.rows; j++) *element(c, j, j) = real_part(*element(c, j, j));
}

INLINE void apply_triangle(action what, bool left, scalar alpha, triangle t, view b) {
    if (left) apply_left(what, t, b, alpha);
    else apply_right(what, b, t, alpha);
}
