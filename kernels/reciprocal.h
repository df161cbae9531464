/* Multiplying by a reciprocal is faster than dividing, but only safe away from the ends of the range. */
#pragma once
#include "arithmetic.h"

/* Between these, the square of a number and its reciprocal neither overflow nor lose bits. */
#define SMALLEST_SAFE (REAL_FUNCTION(sqrt)(REAL_MIN) * 4)
#define LARGEST_SAFE (1 / SMALLEST_SAFE)

INLINE bool has_safe_reciprocal(scalar x) {
    return __builtin_isgreater(size_of(x), SMALLEST_SAFE) && __builtin_isless(size_of(x), LARGEST_SAFE);
}

#if PARTS == 1
INLINE scalar reciprocal(scalar x) { return 1 / x; }
INLINE vector reciprocals_of(vector v) { return 1 / v; }
INLINE scalar quotient(scalar x, scalar y) { return x / y; }
#else
INLINE scalar reciprocal(scalar x) {
    const real re = real_part(x), im = imaginary_part(x), scale = 1 / (re * re + im * im);
    return from_parts(re * scale, -im * scale);
}

INLINE vector reciprocals_of(vector v) { return mirrored(v, conjugating(true)) / (v * v + swap_parts(v * v)); }

INLINE scalar quotient(scalar x, scalar y) { return imaginary_part(y) == 0 ? x / real_part(y) : x / y; }
#endif
