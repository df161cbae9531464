/* Solves with the factors of an indefinite matrix, a column at a time, so they need no rearranging. */
#include "auxiliary/auxiliary.h"
#include "indefinite.h"
#include "level1/level1.h"

/* A block of D, and the rows in which its columns of the factor lie. */
typedef struct {
    span own, beyond;
    index_t swapped, partner;
} step;

/* The block that has row k at one end, and goes on from there in the given direction. */
INLINE step step_at(part stored, index_t n, integers pivots, index_t k, int direction) {
    const index_t pivot = get_integer(pivots, k), other = pivot < 0 ? k + direction : k;
    const span own = {min(k, other), max(k, other) + 1};
    if (stored == LOWER) return (step){own, {own.end, n}, own.end - 1, magnitude(pivot) - 1};
    return (step){own, {0, own.first}, own.first, magnitude(pivot) - 1};
}

static void divide_by_block(part stored, bool hermitian, view a, span own, scalar *x) {
    const index_t k = own.first;
    if (length_of(own) == 1)
        return (void)(x[k] = quotient(x[k], hermitian ? real_part(*element(a, k, k)) : *element(a, k, k)));
    const scalar below = stored == LOWER ? *element(a, k + 1, k) : conjugate_if(hermitian, *element(a, k, k + 1)),
                 above = conjugate_if(hermitian, below);
    const scalar first = quotient(*element(a, k, k), above), second = quotient(*element(a, k + 1, k + 1), below);
    const scalar p = quotient(x[k], above), q = quotient(x[k + 1], below),
                 determinant = scalar_product(first, second) - 1;
    x[k] = quotient(scalar_product(second, p) - q, determinant),
    x[k + 1] = quotient(scalar_product(first, q) - p, determinant);
}

void solve_indefinite(part stored, bool hermitian, view a, integers pivots, view b) {
    const index_t n = a.rows;
    const int forward = stored == LOWER ? 1 : -1;
    for (index_t c = 0; c < b.columns; c++) {
        scalar *x = element(b, 0, c);
        index_t k = stored == LOWER ? 0 : n - 1;
        for (step s; k >= 0 && k < n; k += forward * length_of(s.own)) {
            s = step_at(stored, n, pivots, k, forward);
            swap_scalars(x + s.swapped, x + s.partner);
            for (index_t j = s.own.first; j < s.own.end; j++)
                axpy(length_of(s.beyond), element(a, s.beyond.first, j), 1, x + s.beyond.first, 1, -x[j]);
            divide_by_block(stored, hermitian, a, s.own, x);
        }
        k -= forward;
        for (step s; k >= 0 && k < n; k -= forward * length_of(s.own)) {
            s = step_at(stored, n, pivots, k, -forward);
            for (index_t j = s.own.first; j < s.own.end; j++)
                x[j] -= dot_product(length_of(s.beyond), element(a, s.beyond.first, j), 1, x + s.beyond.first, 1,
                                    hermitian);
            swap_scalars(x + s.swapped, x + s.partner);
        }
    }
}
