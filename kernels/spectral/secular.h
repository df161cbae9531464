/* The secular equation 1 + sum of z[j]^2 / (pole[j] - x) = 0, which has a root above each pole, and the vectors that go
 * with its roots. For singular values, the poles and the roots are squared. Real precisions only. */
#pragma once
#include "arithmetic.h"

/* Every array fills whole vectors, and has one more. */
typedef struct {
    index_t count;
    bool squared;
    real *poles; /* rising, and at most about 1; they and z are far enough apart and from 0 that nothing deflates */
    real *z;
    real *origins, *offsets; /* a root is its nearer pole plus an offset, so its distance from any pole is accurate */
    real *room;
} secular_equation;

INTERNAL void find_roots(const secular_equation *f) TYPED(find_roots);

INLINE real root_of(const secular_equation *f, index_t i) {
    const real origin = f->origins[i], offset = f->offsets[i];
    return f->squared ? origin + offset / (origin + square_root(origin * origin + offset)) : origin + offset;
}

/* Replaces z by that for which the roots are exact, which makes the vectors orthogonal (Gu and Eisenstat). */
INTERNAL void refit_to_roots(const secular_equation *f) TYPED(refit_to_roots);

/* The unit vector for a root. The poles and z may now be in any order. For a left singular vector, `zero_pole` is where
 * the pole at 0 has gone; otherwise it is -1. */
INTERNAL void vector_of_root(const secular_equation *f, index_t root, index_t zero_pole, real *to)
    TYPED(vector_of_root);
