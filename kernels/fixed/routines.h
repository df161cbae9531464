/* The routines that a tune can specialise for one shape, on views whose sizes and flags the compiler knows. */
#pragma once
#include "entry_point.h"
#include "lapack/scalar_factors.h"
#include "reciprocal.h"

#define VECTOR_BYTES sizeof(vector)
#define SUMS (REGISTERS * 3 / 4)
#include "loops.h"

#define STRIDED(v) (v).at, (v).down, (v).across

/* The first test is settled when this is compiled, if the compiler is optimising. */
INLINE void fixed_gemm(part stored, real alpha, view a, view b, real beta, view c) {
    if (!(__builtin_constant_p(c.down) && c.down == 1) && (__builtin_constant_p(c.across) || c.down != 1)) {
        const view held = a;
        a = transposed(b), b = transposed(held), c = transposed(c), stored = flipped(stored);
    }
    fixed_product((int)c.rows, (int)c.columns, (int)a.columns, alpha, STRIDED(a), STRIDED(b), beta, c.at, c.across,
                  stored == LOWER ? 1 : -(stored == UPPER));
}

INLINE view view_of_operand(operand a) {
    const view stored = column_major(a.stored.at, a.stored.rows, a.stored.columns, a.stored.step);
    return a.by_rows ? transposed(stored) : stored;
}

INLINE view as_column(strided x) { return column_major(x.at, x.count, 1, x.count); }

INLINE void fixed_symm(bool left, part stored, real alpha, view a, view b, real beta, view c) {
    real filled[32 * 32];
    const view lower = as_lower(a, stored), whole = column_major(filled, a.rows, a.rows, a.rows);
    EACH(j, a.rows) EACH(i, a.rows) * element(whole, i, j) = *element(lower, max(i, j), min(i, j));
    fixed_gemm(WHOLE, alpha, left ? whole : b, left ? b : whole, beta, c);
}

INLINE void fixed_trsm(bool left, real alpha, triangle given, view given_b) {
    const triangle t = left ? given : transposed_triangle(given);
    const view l = t.stored == LOWER ? t.elements : rows_reversed(columns_reversed(t.elements));
    view b = left ? given_b : transposed(given_b);
    if (t.stored != LOWER) b = rows_reversed(b);
    real reciprocals[32];
    bool usual = true;
    EACH(i, l.rows) usual &= t.unit_diagonal || has_safe_reciprocal(*element(l, i, i));
    if (!usual) return apply_triangle(SOLVE, left, alpha, given, given_b);
    EACH(i, l.rows) reciprocals[i] = t.unit_diagonal ? 1 : 1 / *element(l, i, i);
    fixed_solve((int)l.rows, (int)b.columns, alpha, STRIDED(l), reciprocals, STRIDED(b));
}

INLINE index_t fixed_potrf(part stored, view a) {
    const view lower = as_lower(a, stored);
    return a.rows <= LARGEST_SCALAR_CHOLESKY ? cholesky_unrolled(&lower) : cholesky(&lower);
}

INLINE index_t fixed_potrs(part stored, view a, view b) {
    const view l = as_lower(a, stored);
    fixed_trsm(true, 1, (triangle){l, LOWER, false}, b),
        fixed_trsm(true, 1, (triangle){transposed(l), UPPER, false}, b);
    return 0;
}

INLINE index_t fixed_gesv(view a, integers pivots, view b) {
    const index_t singular = a.rows <= 4 ? lu_unrolled(&a, pivots) : factor_lu(&a, pivots);
    if (singular) return singular;
    for (index_t j = 0; j < b.columns; j++)
        EACH(i, a.rows) swap_scalars(element(b, i, j), element(b, get_integer(pivots, i) - 1, j));
    fixed_trsm(true, 1, (triangle){a, LOWER, true}, b), fixed_trsm(true, 1, (triangle){a, UPPER, false}, b);
    return 0;
}
