/* Makes plane rotations, plain and modified. */
#include <math.h>

#include "level1.h"

#if PARTS == 1
/* a becomes r, and b the one number from which c and s can be rebuilt. */
void rotg(scalar *a, scalar *b, real *c, scalar *s) {
    if (*b == 0) {
        *c = 1, *s = 0, *b = 0;
        return;
    }
    const bool a_leads = absolute(*a) > absolute(*b);
    const int exponent = isfinite(*a) && isfinite(*b) ? REAL_FUNCTION(ilogb)(a_leads ? *a : *b) : 0;
    const real x = REAL_FUNCTION(scalbn)(*a, -exponent), y = REAL_FUNCTION(scalbn)(*b, -exponent);
    const real r = REAL_FUNCTION(copysign)(REAL_FUNCTION(hypot)(x, y), a_leads ? x : y);
    *c = x == 0 ? 0 : x / r, *s = y / r;
    *a = REAL_FUNCTION(scalbn)(r, exponent);
    *b = a_leads ? *s : *c != 0 ? 1 / *c : 1;
}

/* The flag in parameters[0] says which entries of H are stored, and what the others are. */
enum { IDENTITY = -2, FULL = -1, UNIT_DIAGONAL = 0, UNIT_OFF_DIAGONAL = 1 };

void rotm(TWO_VECTORS, const real parameters[5]) {
    const real flag = parameters[0], *h = parameters + 1;
    if (flag == IDENTITY) return;
    transform_plane(n, x, x_step, y, y_step, flag == 0 ? 1 : h[0], flag > 0 ? -1 : h[1], flag > 0 ? 1 : h[2],
                    flag == 0 ? 1 : h[3]);
}

/* Brings a weight within range by powers of two, and returns the factor for its row of H. */
static real rescale(real *weight) {
    const real gamma = 4096;
    real factor = 1;
    while (*weight != 0 && isfinite(*weight)) {
        const real size = absolute(*weight), change = size <= 1 / (gamma * gamma) ? 1 / gamma
                                                      : size >= gamma * gamma     ? gamma
                                                                                  : 1;
        if (change == 1) break;
        *weight /= change * change, factor *= change;
    }
    return factor;
}

void rotmg(real *d1, real *d2, real *x1, real y1, real parameters[5]) {
    const real p1 = *d1 * *x1, p2 = *d2 * y1, q1 = p1 * *x1, q2 = p2 * y1;
    if (*d1 >= 0 && p2 == 0) {
        parameters[0] = IDENTITY;
        return;
    }
    const bool keeps_order = absolute(q1) > absolute(q2);
    real h[4] = {1, -1, 1, 1}, u = 0; /* by columns */
    if (*d1 >= 0 && keeps_order) h[1] = -y1 / *x1, h[2] = p2 / p1, u = 1 - h[1] * h[2];
    else if (*d1 >= 0 && !(q2 < 0)) h[0] = p1 / p2, h[3] = *x1 / y1, u = 1 + h[0] * h[3];
    if (u <= 0) { /* no real rotation exists */
        parameters[0] = FULL;
        *d1 = *d2 = *x1 = parameters[1] = parameters[2] = parameters[3] = parameters[4] = 0;
        return;
    }
    const real first = (keeps_order ? *d1 : *d2) / u, second = (keeps_order ? *d2 : *d1) / u;
    *d1 = first, *d2 = second;
    const real rows[2] = {rescale(d1), rescale(d2)};
    *x1 = (keeps_order ? *x1 : y1) * u * rows[0];
    const int flag = rows[0] != 1 || rows[1] != 1 ? FULL : keeps_order ? UNIT_DIAGONAL : UNIT_OFF_DIAGONAL;
    parameters[0] = (real)flag;
    for (int i = 0; i < 4; i++)
        if (flag == FULL || (i == 1 || i == 2) == keeps_order) parameters[1 + i] = h[i] * rows[i % 2];
}
#else
/* Wider numbers, whose squares can neither overflow nor underflow. */
void rotg(scalar *a, scalar *b, real *c, scalar *s) {
    const long double ar = real_part(*a), ai = imaginary_part(*a), br = real_part(*b), bi = imaginary_part(*b);
    if (*b == 0) {
        *c = 1, *s = 0;
        return;
    }
    const long double size = hypotl(ar, ai), norm = hypotl(size, hypotl(br, bi));
    const long double phase_r = size == 0 ? 1 : ar / size, phase_i = size == 0 ? 0 : ai / size;
    *c = (real)(size / norm);
    *s = from_parts((real)((phase_r * br + phase_i * bi) / norm), (real)((phase_i * br - phase_r * bi) / norm));
    *a = from_parts((real)(phase_r * norm), (real)(phase_i * norm));
}
#endif
