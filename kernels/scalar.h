/* Names the scalar type. Files that include this are compiled four times, with -DPRECISION_s, _d, _c and _z. */
#pragma once
#include <float.h>

#include "base.h"

#if defined PRECISION_s
#define PRECISION_LETTER "s"
#elif defined PRECISION_d
#define PRECISION_LETTER "d"
#elif defined PRECISION_c
#define PRECISION_LETTER "c"
#elif defined PRECISION_z
#define PRECISION_LETTER "z"
#endif

/* Ends a declaration, and gives the symbol a name of its own in each precision. */
#define TYPED(name) __asm__("attune_" PRECISION_LETTER "_" #name)

#if defined PRECISION_s || defined PRECISION_c
typedef float real;
#define REAL_MIN FLT_MIN
#define REAL_EPSILON FLT_EPSILON
#define REAL_FUNCTION(name) __builtin_##name##f
#else
typedef double real;
#define REAL_MIN DBL_MIN
#define REAL_EPSILON DBL_EPSILON
#define REAL_FUNCTION(name) __builtin_##name
#endif

#if defined __FP_FAST_FMA || defined __FMA__ || defined __ARM_FEATURE_FMA
#define FAST_FMA
#endif

#if defined PRECISION_c || defined PRECISION_z
#define PARTS 2
#if defined PRECISION_c
typedef float _Complex scalar;
#else
typedef double _Complex scalar;
#endif

INLINE real real_part(scalar x) { return __real__ x; }
INLINE real imaginary_part(scalar x) { return __imag__ x; }

INLINE scalar from_parts(real re, real im) {
    scalar x = re;
    __imag__ x = im;
    return x;
}

/* C's own complex product calls a slow helper. */
INLINE scalar scalar_product(scalar x, scalar y) {
    const real a = real_part(x), b = imaginary_part(x), c = real_part(y), d = imaginary_part(y);
    return from_parts(a * c - b * d, a * d + b * c);
}

INLINE scalar conjugate_if(bool wanted, scalar x) { return wanted ? from_parts(real_part(x), -imaginary_part(x)) : x; }
#else
#define PARTS 1
typedef real scalar;

INLINE real real_part(scalar x) { return x; }
INLINE real imaginary_part(scalar x) { return (void)x, 0; }
INLINE scalar scalar_product(scalar x, scalar y) { return x * y; }
INLINE scalar conjugate_if(bool wanted, scalar x) { return (void)wanted, x; }
#endif

INLINE real absolute(real x) { return REAL_FUNCTION(fabs)(x); }
INLINE real larger_real(real x, real y) { return x > y ? x : y; } /* fmax is a call */
INLINE real square_root(real x) { return REAL_FUNCTION(sqrt)(x); }

/* BLAS measures a complex number as |re| + |im|. */
INLINE real size_of(scalar x) {
    return PARTS == 1 ? absolute(real_part(x)) : absolute(real_part(x)) + absolute(imaginary_part(x));
}

INLINE scalar subtract_product(scalar from, scalar x, scalar y) {
#if PARTS == 1 && defined FAST_FMA
    return REAL_FUNCTION(fma)(-x, y, from);
#else
    return from - scalar_product(x, y);
#endif
}

INLINE void swap_scalars(scalar *x, scalar *y) {
    const scalar held = *x;
    *x = *y, *y = held;
}
