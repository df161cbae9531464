/* Arithmetic on vectors of scalars, with one interface for real and complex so that each kernel is written once. */
#pragma once
#include "vector.h"

/* The lanes of the first `count` scalars, for 0 < count <= 64 / PARTS. */
INLINE lane_mask first_scalars(index_t count) { return ~(lane_mask)0 >> (64 - PARTS * count); }

/* The address may lie outside the array, so it is never formed as a pointer into it. */
INLINE void fetch(const void *base, index_t bytes) {
    __builtin_prefetch((const void *)((uintptr_t)base + bytes)); // NOLINT(performance-no-int-to-ptr)
}

#if PARTS == 1
typedef vector sum, factor;
typedef bool signs;
#define NO_SUM splat(0)

INLINE factor spread(const scalar *b) { return splat(*b); }
INLINE factor lanewise(vector b) { return b; }
INLINE sum add_product(sum s, vector a, factor b) { return fused(a, b, s); }
INLINE signs signs_for(bool conjugate_a, bool conjugate_b) { return (void)conjugate_a, (void)conjugate_b, false; }
INLINE vector total(sum s, signs conjugation) { return (void)conjugation, s; }

INLINE vector times(vector v, scalar x) { return v * splat(x); }
INLINE vector subtract_times(vector from, vector v, scalar x) { return fused(-v, splat(x), from); }
INLINE vector scaled(vector v, scalar x) { return times(v, x); }
INLINE vector add_scaled(vector to, vector v, scalar x) { return fused(v, splat(x), to); }
#else
/* A sum keeps a * Re(b) and a * Im(b) apart. The product loop then needs no shuffle and knows no conjugation. */
typedef struct {
    vector re, im;
} sum, factor, signs;
#define NO_SUM ((sum){splat(0), splat(0)})

INLINE factor spread(const scalar *b) { return (factor){splat(((const real *)b)[0]), splat(((const real *)b)[1])}; }
INLINE factor lanewise(vector b) { return (factor){real_parts(b), imaginary_parts(b)}; }
INLINE sum add_product(sum s, vector a, factor b) { return (sum){fused(a, b.re, s.re), fused(a, b.im, s.im)}; }

INLINE signs signs_for(bool conjugate_a, bool conjugate_b) {
    const real a = conjugate_a ? -1 : 1, b = conjugate_b ? -1 : 1;
    return (signs){alternate(1, a), alternate(-a * b, b)};
}

INLINE vector total(sum s, signs conjugation) { return fused(swap_parts(s.im), conjugation.im, s.re * conjugation.re); }

INLINE vector times_i(vector v) { return swap_parts(v) * alternate(-1, 1); }

INLINE vector times(vector v, scalar x) { return fused(times_i(v), splat(imaginary_part(x)), v * splat(real_part(x))); }

INLINE vector subtract_times(vector from, vector v, scalar x) {
    return fused(-times_i(v), splat(imaginary_part(x)), fused(-v, splat(real_part(x)), from));
}

/* A real factor scales each part alone, so an infinity or NaN in one part does not spread to the other. */
INLINE vector scaled(vector v, scalar x) { return imaginary_part(x) == 0 ? v * splat(real_part(x)) : times(v, x); }

INLINE vector add_scaled(vector to, vector v, scalar x) {
    to = fused(v, splat(real_part(x)), to);
    return imaginary_part(x) == 0 ? to : fused(times_i(v), splat(imaginary_part(x)), to);
}
#endif
