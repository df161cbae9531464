/* The level 1 routines as the fronts call them. Each does nothing, or gives 0, when the count is not positive. */
#pragma once
#include "strided.h"

#define axpy TYPED(axpy)
#define axpby TYPED(axpby)
#define scal TYPED(scal)
#define scal_by_real TYPED(scal_by_real)
#define copy_vector TYPED(copy_vector)
#define swap_vectors TYPED(swap_vectors)
#define transform_plane TYPED(transform_plane)
#define dot_product TYPED(dot_product)
#define dot_in_double TYPED(dot_in_double)
#define sum_of_sizes TYPED(sum_of_sizes)
#define euclidean_norm TYPED(euclidean_norm)
#define largest_entry TYPED(largest_entry)
#define rotg TYPED(rotg)
#define rotmg TYPED(rotmg)
#define rotm TYPED(rotm)

/* Vectors come as their parts, which then travel in registers. */
#define ONE_VECTOR index_t n, scalar *x, index_t x_step
#define TWO_VECTORS ONE_VECTOR, scalar *y, index_t y_step
#define ONE(x) (x).count, (x).at, (x).step
#define TWO(x, y) ONE(x), (y).at, (y).step

INTERNAL void axpy(TWO_VECTORS, scalar alpha);
INTERNAL void axpby(TWO_VECTORS, scalar alpha, scalar beta);
INTERNAL void scal(ONE_VECTOR, scalar alpha);
INTERNAL void scal_by_real(ONE_VECTOR, real alpha);
INTERNAL void copy_vector(TWO_VECTORS);
INTERNAL void swap_vectors(TWO_VECTORS);
/* (x, y) = (h11 x + h12 y, h21 x + h22 y) */
INTERNAL void transform_plane(TWO_VECTORS, real h11, real h21, real h12, real h22);

INTERNAL scalar dot_product(TWO_VECTORS, bool conjugate_x);
INTERNAL double dot_in_double(TWO_VECTORS); /* single precision only */
INTERNAL real sum_of_sizes(ONE_VECTOR);
INTERNAL real euclidean_norm(ONE_VECTOR);
INTERNAL index_t largest_entry(ONE_VECTOR); /* counts from 1 */

INTERNAL void rotg(scalar *a, scalar *b, real *c, scalar *s);
INTERNAL void rotmg(real *d1, real *d2, real *x1, real y1, real parameters[5]);
INTERNAL void rotm(TWO_VECTORS, const real parameters[5]);
