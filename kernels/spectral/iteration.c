#include "iteration.h"

#include "auxiliary/auxiliary.h"

constexpr int MOST_SWEEPS = 30; /* for a value */

INLINE void rotate(view a, index_t j, index_t other, rotation g) {
    real *x = a.at + j * a.across, *y = a.at + other * a.across;
    for (index_t i = 0; i < a.rows; i += WIDTH) {
        const vector p = load(x + i), q = load(y + i);
        store(x + i, fused(q, splat(g.s), p * g.c)), store(y + i, fused_negated(p, splat(g.s), q * g.c));
    }
}

/* How far the nearer eigenvalue of (a, b; b, other) lies from a. */
INLINE real wilkinson_step(real a, real b, real other) {
    const real half = (other - a) / 2;
    return -b * (b / (half + rotation_for(half, b).r));
}

/* Chases a bulge from `far` to `near`, where the value will settle. Entry i of e lies between i and i + step. */
static void sweep_tridiagonal(real *d, real *e, index_t far, index_t near, index_t step, view vectors) {
    real x = d[far] - d[near] - wilkinson_step(d[near], e[near - step], d[near - step]), bulge = e[far];
    real beside = e[far], taken = 0;
    for (index_t i = far; i != near; i += step) {
        const rotation g = rotation_for(x, bulge);
        if (i != far) e[i - step] = g.r;
        const real own = d[i] - taken, mixed = (d[i + step] - own) * g.s + 2 * g.c * beside;
        taken = g.s * mixed, d[i] = own + taken, x = g.c * mixed - beside;
        if (i + step != near) bulge = g.s * e[i + step], beside = g.c * e[i + step];
        rotate(vectors, i, i + step, g);
    }
    d[near] -= taken, e[near - step] = x;
}

INLINE bool is_negligible(real e, real d1, real d2) {
    return e * e <= REAL_EPSILON * REAL_EPSILON / 4 * absolute(d1) * absolute(d2) + REAL_MIN;
}

/* Values settle at the smaller end of each block, which keeps those of a graded matrix accurate. */
bool iterate_tridiagonal(index_t n, real *d, real *e, view vectors) {
    index_t sweeps = MOST_SWEEPS * n;
    for (index_t first = 0, last; first < n; first = last + 1) {
        for (last = first; last + 1 < n && !is_negligible(e[last], d[last], d[last + 1]);) last++;
        const index_t step = absolute(d[last]) < absolute(d[first]) ? 1 : -1, start = step > 0 ? first : last;
        real *between = step > 0 ? e : e - 1;
        for (index_t near = first + last - start; near != start;) {
            index_t far = near;
            while (far != start && !is_negligible(between[far - step], d[far], d[far - step])) far -= step;
            if (far != start) between[far - step] = 0;
            if (far == near) near -= step;
            else if (sweeps--) sweep_tridiagonal(d, between, far, near, step, vectors);
            else return false;
        }
    }
    return true;
}

/* Rotates away e[last], which stands in column last + 1 and has nothing below it. */
static void clear_column(real *d, real *e, index_t first, index_t last, view right) {
    real bulge = e[last];
    e[last] = 0;
    for (index_t i = last; i >= first; i--) {
        const rotation g = rotation_for(d[i], bulge);
        d[i] = g.r, rotate(right, i, last + 1, g);
        if (i > first) bulge = -g.s * e[i - 1], e[i - 1] *= g.c;
    }
}

/* Rotates away e[row], where d[row] is 0. */
static void clear_row(real *d, real *e, index_t row, index_t last, view left) {
    real bulge = e[row];
    e[row] = 0;
    for (index_t i = row + 1; i <= last; i++) {
        const rotation g = rotation_for(d[i], bulge);
        d[i] = g.r, rotate(left, i, row, g);
        if (i < last) bulge = -g.s * e[i], e[i] *= g.c;
    }
}

/* The shift is the smaller singular value of the last 2 by 2 block. */
static void sweep_bidiagonal(real *d, real *e, index_t first, index_t last, view left, view right) {
    const real a = absolute(d[last - 1]), b = absolute(d[last]), off = e[last - 1] * e[last - 1];
    const real shift = 2 * a * b / (square_root((a + b) * (a + b) + off) + square_root((a - b) * (a - b) + off));
    real f = (absolute(d[first]) - shift) * (REAL_FUNCTION(copysign)(1, d[first]) + shift / d[first]), bulge = e[first];
    real own = d[first], beside = e[first];
    for (index_t i = first; i < last; i++) {
        const rotation p = rotation_for(f, bulge);
        if (i > first) e[i - 1] = p.r;
        const rotation q = rotation_for(p.c * own + p.s * beside, p.s * d[i + 1]);
        const real upper = p.c * beside - p.s * own, lower = p.c * d[i + 1];
        d[i] = q.r, f = q.c * upper + q.s * lower, own = q.c * lower - q.s * upper;
        if (i + 1 < last) bulge = q.s * e[i + 1], beside = q.c * e[i + 1];
        rotate(right, i, i + 1, p), rotate(left, i, i + 1, q);
    }
    d[last] = own, e[last - 1] = f;
}

bool iterate_bidiagonal(index_t n, real *d, real *e, view left, view right) {
    if (right.columns > n) clear_column(d, e, 0, n - 1, right);
    real norm = 0;
    for (index_t i = 0; i < n; i++) norm = larger_real(norm, absolute(d[i]) + (i + 1 < n ? absolute(e[i]) : 0));
    for (index_t last = n - 1, sweeps = MOST_SWEEPS * n, stalled = 0; last > 0; sweeps--, stalled++) {
        /* Between values that agree to rounding, no shift can do better than a few roundings. */
        const real roundings = stalled < 4 ? (real)0.5 : (real)min(stalled - 2, 16);
        const real tolerance = larger_real(norm * REAL_EPSILON * roundings, SMALLEST_SAFE);
        index_t first = last;
        while (first > 0 && absolute(e[first - 1]) > tolerance && absolute(d[first]) > tolerance) first--;
        if (sweeps < 0) return false;
        const bool split = first == 0 || absolute(e[first - 1]) <= tolerance;
        if (split && first) e[first - 1] = 0;
        if (split && first == last) last--, stalled = -1;
        else if (absolute(d[first]) > tolerance) sweep_bidiagonal(d, e, first, last, left, right);
        else if (first < last) d[first] = 0, clear_row(d, e, first, last, left);
        else d[last] = 0, clear_column(d, e, 0, last - 1, right);
    }
    for (index_t j = 0; j < n; j++) {
        for (index_t i = 0; i < right.rows; i += WIDTH)
            store(element(right, i, j), load(element(right, i, j)) * REAL_FUNCTION(copysign)(1, d[j]));
        d[j] = absolute(d[j]);
    }
    return true;
}
