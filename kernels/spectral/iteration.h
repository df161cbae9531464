/* Implicitly shifted QR iterations, for small tridiagonal and bidiagonal matrices whose norm is near 1 or less. They
 * return false if they do not converge. Values come in any order, and vectors must start as the identity. */
#pragma once
#include "view.h"

constexpr int LARGEST_ITERATED = 25;

/* The vectors' columns are whole vectors, or they have no rows. */
INTERNAL bool iterate_tridiagonal(index_t n, real *d, real *e, view vectors) TYPED(iterate_tridiagonal);

/* Upper bidiagonal, with a column more than it has rows if `right` has. Small values get only absolute accuracy. */
INTERNAL bool iterate_bidiagonal(index_t n, real *d, real *e, view left, view right) TYPED(iterate_bidiagonal);
