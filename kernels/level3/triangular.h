/* Solving with a triangle, and multiplying by one. */
#pragma once
#include "product.h"

constexpr int LARGEST_STRIP_ORDER = 512;
constexpr int STRIPS_IN_A_GROUP = 8; /* for a wide plan, which transposes them together */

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

/* Where to halve a matrix so that the first half is whole vectors. */
INLINE index_t halfway(index_t order) { return round_up(order / 2, order > 2 * WIDTH ? WIDTH : 1); }

typedef enum { SOLVE, MULTIPLY } action;

/* B = alpha B T^-1, or alpha B T. */
INTERNAL void apply_on_right(action what, const triangle *t, const view *b, scalar alpha) TYPED(apply_on_right);

/* B = B T^-1 with arithmetic that does not depend on how many rows B has, for an order up to LARGEST_STRIP_ORDER. */
INTERNAL void solve_rows(const triangle *t, const view *b) TYPED(solve_rows);

INLINE void apply_right(action what, view b, triangle t, scalar alpha) { apply_on_right(what, &t, &b, alpha); }

/* T X = B is X^T T^T = B^T. */
INLINE void apply_left(action what, triangle t, view b, scalar alpha) {
    apply_right(what, transposed(b), transposed_triangle(t), alpha);
}
