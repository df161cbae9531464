/* Eigenvalues of a symmetric tridiagonal matrix, and singular values of a bidiagonal one, by divide and conquer. The
 * complex precisions use these too. Each returns LAPACK's info, or declines what the reference does better: a graded
 * matrix whose small values it would find to full relative accuracy. They also decline when memory has run out. */
#pragma once
#include "scalar.h"

#if defined PRECISION_s || defined PRECISION_c
#define OF_REALS(name) __asm__("attune_s_" #name)
#else
#define OF_REALS(name) __asm__("attune_d_" #name)
#endif

/* n by n and column-major. Null if they are not wanted. */
typedef struct {
    real *at;
    index_t leading;
} real_vectors;

/* The values rise. */
INTERNAL index_t tridiagonal_spectrum(index_t n, real *d, real *e, real_vectors z) OF_REALS(tridiagonal_spectrum);

/* B = U S V^T, where B is upper bidiagonal. The values fall. */
INTERNAL index_t bidiagonal_spectrum(index_t n, real *d, real *e, real_vectors u, real_vectors v)
    OF_REALS(bidiagonal_spectrum);

/* If an entry is not finite, this makes all of d NaN. */
INTERNAL bool spoil_unless_finite(index_t n, real *d, const real *e) OF_REALS(spoil_unless_finite);
