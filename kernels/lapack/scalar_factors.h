/* Factorisations of matrices too small for vectors to pay. Each is one loop nest, unrolled fully for every order. */
#pragma once
#include "lapack.h"

constexpr int LARGEST_SCALAR_CHOLESKY = 12;
constexpr int LARGEST_SCALAR_LU = 8;

/* For square matrices from order 1 to the limit of their setting. They return LAPACK's info. */
INTERNAL index_t cholesky_unrolled(const view *lower) TYPED(cholesky_unrolled);
INTERNAL index_t lu_unrolled(const view *a, integers pivots) TYPED(lu_unrolled);
