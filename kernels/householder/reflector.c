#include "reflector.h"

#include <math.h>

#include "level1/level1.h"

/* Scaling by a power of two is exact, and changes neither tau nor v. */
COLD static scalar make_scaled_reflector(scalar *alpha, strided x) {
    const real norm = euclidean_norm(ONE(x));
    if (norm == 0 && imaginary_part(*alpha) == 0) return 0;
    const real size = REAL_FUNCTION(fmax)(norm, size_of(*alpha)), far = 1 / REAL_FUNCTION(sqrt)(REAL_MIN);
    const real scale = isless(size, 1 / far / REAL_EPSILON)      ? far * 2 / REAL_EPSILON
                       : isgreater(size, far * REAL_EPSILON / 2) ? REAL_EPSILON / far
                                                                 : 1;
    scal_by_real(ONE(x), scale);
    const real tail = euclidean_norm(ONE(x));
    const reflection h = reflection_for(*alpha * scale, squared_modulus(*alpha * scale) + tail * tail);
    scal(ONE(x), h.scale);
    *alpha = h.beta / scale;
    return h.tau;
}

scalar make_reflector(scalar *alpha, strided x) {
    const real tail = real_part(dot_product(TWO(x, x), true)), squares = tail + squared_modulus(*alpha);
    if (!is_safe_sum_of_squares(tail) || !is_safe_sum_of_squares(squares)) return make_scaled_reflector(alpha, x);
    const reflection h = reflection_for(*alpha, squares);
    scal(ONE(x), h.scale);
    *alpha = h.beta;
    return h.tau;
}
