/* LAPACK's routines for tridiagonal and bidiagonal matrices, as the entry points call them. Any may decline. */
#pragma once
#include "auxiliary/auxiliary.h"
#include "divide.h"
#include "lapack/lapack.h"

/* stedc and steqr. The vectors are real, whatever the precision that holds them. */
INTERNAL index_t tridiagonal_eigenvectors(real *d, real *e, view z) TYPED(tridiagonal_eigenvectors);

/* The values above `low` and up to `high`, or those numbered from `first` to `last`. */
typedef struct {
    char range;
    real low, high;
    index_t first, last;
} selection;

INTERNAL index_t stemr(selection wanted, real *d, real *e, integers found, real *values, view z, index_t room_for,
                       integers supports, int *relative) TYPED(stemr);
INTERNAL index_t bdsdc(part stored, char job, real *d, real *e, view u, view vt) TYPED(bdsdc);

/* Least squares with a bidiagonal matrix, if it turns out to have full rank. `work` has room for 6 reals a row. */
INTERNAL index_t lalsd(part stored, real *d, const real *e, view b, real rcond, integers rank, real *work) TYPED(lalsd);

/* The reference's iterations may never end on what is not finite, or may blame an argument. */
INLINE index_t refuse_unless_finite(index_t n, real *d, const real *e) {
    return spoil_unless_finite(n, d, e) ? 1 : DECLINED;
}
