/* Factorisations of matrices too small for vectors to pay. Each is one loop nest, unrolled fully for every order. */
#pragma once
#include "lapack.h"

#define cholesky_unrolled TYPED(cholesky_unrolled)
#define lu_unrolled TYPED(lu_unrolled)

/* For square matrices from order 1 to the limit of their setting. They return LAPACK's info. */
INTERNAL index_t cholesky_unrolled(const view *lower);
INTERNAL index_t lu_unrolled(const view *a, integers pivots);
