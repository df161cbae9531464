/* Triangular solves with many right-hand sides. */
#pragma once
#include "multiply.h"

typedef struct {
    view elements;
    part stored;
    bool unit_diagonal;
} triangle;

INLINE triangle transposed_triangle(triangle t) {
    return (triangle){transposed(t.elements), flipped(t.stored), t.unit_diagonal};
}

INLINE triangle diagonal_block(triangle t, index_t first, index_t order) {
    return (triangle){block(t.elements, first, first, order, order), t.stored, t.unit_diagonal};
}

/* Overwrites B with the X for which X T = alpha B. */
#define solve_right TYPED(solve_right)
INTERNAL void solve_right(const triangle *t, const view *b, scalar alpha);
