/* Joins the decompositions of two halves of a tridiagonal or bidiagonal matrix, which a row z couples. */
#pragma once
#include "lapack/lapack.h"

/* Vectors of the two halves, side by side. The first half's are 0 below `top_rows`, and the second's above. */
typedef struct {
    view vectors; /* no rows, if they are not wanted */
    index_t top_rows;
} basis;

typedef struct {
    index_t order, first_half;
    real *values, *z; /* in the order of the vectors, which is any */
    int *rising;      /* each half's values, by their places in that half; afterwards, all */
    bool singular;    /* then the last value of the first half is 0, and is not listed in `rising` */
    bool wide;        /* and its right vector reaches into both halves */
    basis sides[2];   /* eigenvectors; or right and left singular vectors */
} halves;

typedef struct {
    void *small; /* merge_bytes long, and aligned */
    real *copy;  /* for both halves' vectors of one side */
} merge_room;

constexpr int ROOTS_AT_ONCE = 192;
INLINE index_t merge_bytes(index_t order) {
    return (vectors_for(order) + 3) * (index_t)sizeof(vector) * (10 + min(order, ROOTS_AT_ONCE));
}

/* The eigenproblem is diag(values) + z z^T, whose norm must be near 1 or less. */
INTERNAL void merge_halves(const halves *h, merge_room room) TYPED(merge_halves);
