/* The factorisations and inverses as the entry points call them. Those that can fail return LAPACK's info. */
#pragma once
#include "level3/level3.h"

/* An array of the caller's integers, of either width. */
typedef struct {
    void *at;
    bool wide;
} integers;

#define INTEGERS(array) ((integers){(void *)(array), sizeof *(array) == sizeof(int64_t)})

INLINE index_t get_integer(integers a, index_t i) { return a.wide ? ((int64_t *)a.at)[i] : ((int *)a.at)[i]; }

INLINE void put_integer(integers a, index_t i, index_t value) {
    if (a.wide) ((int64_t *)a.at)[i] = value;
    else ((int *)a.at)[i] = (int)value;
}

INLINE integers integers_from(integers a, index_t i) {
    return (integers){(char *)a.at + i * (a.wide ? sizeof(int64_t) : sizeof(int)), a.wide};
}

/* A triangle that is stored as upper is seen as the lower one of the transpose. That factors the conjugate of a
 * Hermitian matrix, whose L is the transpose of the U that is wanted. */
INLINE view as_lower(view a, part stored) { return stored == LOWER ? a : transposed(a); }

INTERNAL index_t cholesky(const view *lower) TYPED(cholesky);
INTERNAL index_t factor_lu(const view *a, integers pivots) TYPED(factor_lu);

/* For each of the rows, forwards or backwards as the increment is positive or negative, swaps it with the row that
 * its pivot names, counting from 1. Row i has pivot number rows.first + (i - rows.first) |increment|. */
INTERNAL void swap_rows(const view *a, integers pivots, span rows, index_t increment) TYPED(swap_rows);

INTERNAL void solve_left(triangle t, view b) TYPED(solve_left);
INTERNAL void solve_cholesky(view a, part stored, view b) TYPED(solve_cholesky);
INTERNAL void solve_lu(view operated, bool by_rows, integers pivots, view b) TYPED(solve_lu);

INTERNAL index_t invert_triangle(triangle t) TYPED(invert_triangle);
INTERNAL void gram_of_triangle(view lower) TYPED(gram_of_triangle); /* L^H L */
INTERNAL index_t invert_lu(view a, integers pivots, scalar *work, index_t work_count)
    TYPED(invert_lu); /* a count of -1 asks for one */

INLINE index_t potrf(part stored, view a) {
    const view lower = as_lower(a, stored);
    return cholesky(&lower);
}

INLINE index_t posv(part stored, view a, view b) {
    const index_t failed = potrf(stored, a);
    if (!failed) solve_cholesky(a, stored, b);
    return failed;
}

INLINE index_t gesv(view a, integers pivots, view b) {
    const index_t singular = factor_lu(&a, pivots);
    if (!singular) solve_lu(a, false, pivots, b);
    return singular;
}

INLINE index_t potri(part stored, view a) {
    const index_t singular = invert_triangle((triangle){a, stored, false});
    if (!singular) gram_of_triangle(as_lower(a, stored));
    return singular;
}
