/* The level 1 routines as the entry points call them. Each does nothing, or gives 0, when the count is not positive. */
#pragma once
#include "strided.h"

/* Vectors come as their parts, which then travel in registers. */
#define ONE_VECTOR index_t n, scalar *x, index_t x_step
#define TWO_VECTORS ONE_VECTOR, scalar *y, index_t y_step
#define ONE(x) (x).count, (x).at, (x).step
#define TWO(x, y) ONE(x), (y).at, (y).step

INTERNAL void axpy(TWO_VECTORS, scalar alpha) TYPED(axpy);
INTERNAL void axpby(TWO_VECTORS, scalar alpha, scalar beta) TYPED(axpby);
INTERNAL void scal(ONE_VECTOR, scalar alpha) TYPED(scal);
INTERNAL void scal_by_real(ONE_VECTOR, real alpha) TYPED(scal_by_real);
INTERNAL void copy_vector(TWO_VECTORS) TYPED(copy_vector);
INTERNAL void swap_vectors(TWO_VECTORS) TYPED(swap_vectors);
/* (x, y) = (h11 x + h12 y, h21 x + h22 y) */
INTERNAL void transform_plane(TWO_VECTORS, real h11, real h21, real h12, real h22) TYPED(transform_plane);

INTERNAL scalar dot_product(TWO_VECTORS, bool conjugate_x) TYPED(dot_product);
INTERNAL double dot_in_double(TWO_VECTORS) TYPED(dot_in_double); /* single precision only */
INTERNAL real sum_of_sizes(ONE_VECTOR) TYPED(sum_of_sizes);
INTERNAL real euclidean_norm(ONE_VECTOR) TYPED(euclidean_norm);
INTERNAL index_t largest_entry(ONE_VECTOR) TYPED(largest_entry); /* counts from 1 */

INTERNAL void rotg(scalar *a, scalar *b, real *c, scalar *s) TYPED(rotg);
INTERNAL void rotmg(real *d1, real *d2, real *x1, real y1, real parameters[5]) TYPED(rotmg);
INTERNAL void rotm(TWO_VECTORS, const real parameters[5]) TYPED(rotm);
