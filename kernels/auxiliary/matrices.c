/* One pass over a matrix, or a triangle of it. */
#include <math.h>

#include "auxiliary.h"
#include "level1/level1.h"

INLINE span rows_in_part(view a, part stored, index_t j) {
    return (span){stored == LOWER ? j : 0, stored == UPPER ? min(a.rows, j + 1) : a.rows};
}

/* Columns with no gaps between them are one long column. */
INLINE view joined(view a, part stored) {
    return stored == WHOLE && a.across == a.rows ? column_major(a.at, a.rows * a.columns, 1, 0) : a;
}

INLINE real largest_of(vector measure(vector), view a, part stored) {
    constexpr int CHAINS = 4;
    vector most[CHAINS] = {};
    lane_numbers unordered = {};
    a = joined(a, stored);
    for (index_t j = 0; j < a.columns; j++) {
        const span rows = rows_in_part(a, stored, j);
        const scalar *column = a.at + j * a.across;
        index_t i = rows.first;
        for (; i + CHAINS * WIDTH <= rows.end; i += CHAINS * WIDTH) {
            UNROLLED for (int v = 0; v < CHAINS; v++) {
                const vector x = measure(load(column + i + v * WIDTH));
                most[v] = larger(x, most[v]), unordered |= x != x;
            }
        }
        for (; i < rows.end; i += WIDTH) {
            const vector x = measure(load_part(column + i, first_scalars(min(WIDTH, rows.end - i))));
            most[0] = larger(x, most[0]), unordered |= x != x;
        }
    }
    const vector all = larger_across(larger(larger(most[0], most[1]), larger(most[2], most[3])));
    return all_lanes(equal_lanes((vector)unordered, splat(0))) ? larger_real(all[0], all[PARTS - 1]) : (real)NAN;
}

real largest_part(view a, part stored) { return largest_of(absolutes, a, stored); }

INLINE vector squared_moduli(vector v) { return sizes(v * v); }

real largest_modulus(view a, part stored, bool hermitian) {
    const real part = largest_part(a, stored);
    if (PARTS == 1) return part;
    for (index_t j = 0; hermitian && j < a.columns; j++)
        if (imaginary_part(*element(a, j, j)) != 0) return -1;
    return needs_no_scaling(part) ? square_root(largest_of(squared_moduli, a, stored)) : -1;
}

void fill(view a, part stored, scalar rest, scalar diagonal) {
    if (a.down != 1) a = transposed(a), stored = flipped(stored);
    for (index_t j = 0; j < a.columns; j++) {
        const span rows = rows_in_part(a, stored, j);
        index_t i = rows.first;
        for (; i + WIDTH <= rows.end; i += WIDTH) store(hidden(element(a, i, j)), repeated(rest));
        if (i < rows.end) store_first(element(a, i, j), first_scalars(rows.end - i), repeated(rest));
        if (j < a.rows) *element(a, j, j) = diagonal;
    }
}

void copy_part(view from, part stored, view to) {
    for (index_t j = 0; j < from.columns; j++) {
        const span rows = rows_in_part(from, stored, j);
        if (rows.first < rows.end)
            memmove(element(to, rows.first, j), element(from, rows.first, j), length_of(rows) * sizeof(scalar));
    }
}

index_t rescale(view a, real from, real to) {
    if (!has_safe_reciprocal(from) || !has_safe_reciprocal(to)) return DECLINED;
    a = joined(a, WHOLE);
    for (index_t j = 0; j < a.columns && from != to; j++) scal_by_real(a.rows, element(a, 0, j), 1, to / from);
    return 0;
}

index_t add_squares(index_t n, const scalar *x, index_t step, real *scale, real *squares) {
    const real added = real_part(dot_product(n, (scalar *)x, step, (scalar *)x, step, true));
    const bool empty = *scale == 0 || *squares == 0;
    if (!has_safe_reciprocal(added) || !(empty || (*scale == 1 && has_safe_reciprocal(*squares)))) return DECLINED;
    *squares = added + (empty ? 0 : *squares), *scale = 1;
    return 0;
}
