/* Arithmetic on vectors of scalars, with one interface for real and complex so that each kernel is written once. */
#pragma once
#include "vector.h"

/* The lanes of the first `count` scalars, for 0 < count <= 64 / PARTS. */
INLINE lane_mask first_scalars(index_t count) { return ~(lane_mask)0 >> (64 - PARTS * count); }

INLINE void store_first(scalar *to, lane_mask first, vector v) { store_few(to, first, v, WIDTH); }

INLINE lane_mask lanes_from(index_t first_scalar) { return ~(lane_mask)0 << PARTS * first_scalar; }

INLINE vector absolutes(vector v) { return (vector)((lane_numbers)v & ~(lane_numbers)splat(-0.0f)); }

INLINE lane_numbers all_numbered(lane_number n) { return (lane_numbers){0} + n; }

constexpr int IMAGINARY_LANES = PARTS == 2 ? 0xaaaa : 0;

/* Adds up each of `count` vectors, where count is a constant, into the scalars of the first few. */
INLINE void fold_each(vector *v, int count) {
    UNROLLED for (int round = 0; round < __builtin_ctz(WIDTH); round++) {
        const int left = (count + (1 << round) - 1) >> round;
        UNROLLED for (int i = 0; i < left; i += 2) v[i / 2] = add_neighbours(v[i], v[i + 1 < left ? i + 1 : i]);
    }
}

#if PARTS == 1
typedef vector sum, factor;
typedef bool signs;
#define NO_SUM splat(0)
#define SETTLE(s) SETTLE_VECTOR(s)

INLINE factor spread(const scalar *b) { return splat(*b); }
INLINE factor lanewise(vector b) { return b; }
INLINE sum add_product(sum s, vector a, factor b) { return fused(a, b, s); }
INLINE signs signs_for(bool conjugate_a, bool conjugate_b) { return (void)conjugate_a, (void)conjugate_b, false; }
INLINE vector total(sum s, signs conjugation) { return (void)conjugation, s; }
INLINE sum add_lanewise(sum s, vector a, vector b) { return fused(a, b, s); }
INLINE sum add_product_where(lane_mask keep, sum s, vector a, factor b) { return fused_where(keep, a, b, s); }

INLINE vector repeated(scalar x) { return splat(x); }
INLINE vector placed_first(scalar x) { return (vector){x}; }
INLINE scalar first_scalar(vector v) { return v[0]; }
INLINE vector sizes(vector v) { return absolutes(v); }
INLINE vector conjugating(bool wanted) { return (void)wanted, splat(1); }
INLINE vector mirrored(vector v, vector conjugation) { return (void)conjugation, v; }

INLINE vector times_factor(vector v, factor x) { return v * x; }
INLINE vector add_times_factor(vector to, vector v, factor x) { return fused(v, x, to); }
INLINE vector subtract_times_factor(vector from, vector v, factor x) { return fused_negated(v, x, from); }
INLINE vector subtract_conjugate(vector from, vector v, factor x) { return fused_negated(v, x, from); }
INLINE vector scaled(vector v, scalar x) { return v * splat(x); }
INLINE vector add_scaled(vector to, vector v, scalar x) { return fused(v, splat(x), to); }
#else
/* A sum keeps a * Re(b) and a * Im(b) apart. The product loop then needs no shuffle and knows no conjugation. */
typedef struct {
    vector re, im;
} sum, factor, signs;
#define NO_SUM ((sum){splat(0), splat(0)})
#define SETTLE(s)                                                                                                      \
    SETTLE_VECTOR((s).re);                                                                                             \
    SETTLE_VECTOR((s).im)

INLINE factor spread(const scalar *b) { return (factor){splat(((const real *)b)[0]), splat(((const real *)b)[1])}; }
INLINE factor lanewise(vector b) { return (factor){real_parts(b), imaginary_parts(b)}; }
INLINE sum add_product(sum s, vector a, factor b) { return (sum){fused(a, b.re, s.re), fused(a, b.im, s.im)}; }

INLINE signs signs_for(bool conjugate_a, bool conjugate_b) {
    const real a = conjugate_a ? -1 : 1, b = conjugate_b ? -1 : 1;
    return (signs){alternate(1, a), alternate(-a * b, b)};
}

INLINE vector total(sum s, signs conjugation) { return fused(swap_parts(s.im), conjugation.im, s.re * conjugation.re); }

INLINE sum add_lanewise(sum s, vector a, vector b) { return (sum){fused(a, b, s.re), s.im}; }
INLINE sum add_product_where(lane_mask keep, sum s, vector a, factor b) {
    return (sum){fused_where(keep, a, b.re, s.re), fused_where(keep, a, b.im, s.im)};
}

INLINE vector repeated(scalar x) { return alternate(real_part(x), imaginary_part(x)); }
INLINE vector placed_first(scalar x) { return (vector){real_part(x), imaginary_part(x)}; }
INLINE scalar first_scalar(vector v) { return from_parts(v[0], v[1]); }
INLINE vector sizes(vector v) { return absolutes(v) + swap_parts(absolutes(v)); }
INLINE vector conjugating(bool wanted) { return alternate(1, wanted ? -1 : 1); }
INLINE vector mirrored(vector v, vector conjugation) { return v * conjugation; }

INLINE vector times_i(vector v) { return swap_parts(v) * alternate(-1, 1); }

INLINE vector times_factor(vector v, factor x) { return fused(times_i(v), x.im, v * x.re); }
INLINE vector add_times_factor(vector to, vector v, factor x) { return fused(times_i(v), x.im, fused(v, x.re, to)); }
INLINE vector subtract_times_factor(vector from, vector v, factor x) {
    return fused_negated(times_i(v), x.im, fused_negated(v, x.re, from));
}

/* from - v conj(x) */
INLINE vector subtract_conjugate(vector from, vector v, factor x) {
    return fused(times_i(v), x.im, fused_negated(v, x.re, from));
}

/* A real factor scales each part alone, so an infinity or NaN in one part does not spread to the other. */
INLINE vector scaled(vector v, scalar x) {
    return imaginary_part(x) == 0 ? v * splat(real_part(x)) : times_factor(v, spread(&x));
}

INLINE vector add_scaled(vector to, vector v, scalar x) {
    to = fused(v, splat(real_part(x)), to);
    return imaginary_part(x) == 0 ? to : fused(times_i(v), splat(imaginary_part(x)), to);
}
#endif

INLINE vector times(vector v, scalar x) { return times_factor(v, spread(&x)); }
INLINE vector add_times(vector to, vector v, scalar x) { return add_times_factor(to, v, spread(&x)); }
INLINE vector subtract_times(vector from, vector v, scalar x) { return subtract_times_factor(from, v, spread(&x)); }

INLINE scalar sum_of_lanes(vector v) { return first_scalar(added_across(v)); }
INLINE real largest_lane(vector v) { return larger_across(v)[0]; }
