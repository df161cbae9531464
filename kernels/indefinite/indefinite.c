/* Whole vectors are updated, so what lies above the diagonal in the working copy is meaningless. */
#include "indefinite.h"

#include <math.h>

#include "auxiliary/auxiliary.h"
#include "householder/working_copy.h"
#include "level1/level1.h"

typedef struct {
    index_t size, row; /* the last row of the block of D changes places with this one */
    bool singular;
} pivot;

static pivot choose_pivot(view a, index_t k) {
    const real balance = (1 + square_root(17)) / 8, own = size_of(*element(a, k, k));
    const index_t top = (k + 1) & -WIDTH;
    vector most = splat(0);
    for (index_t i = top; i < a.rows; i += WIDTH)
        most = larger(most, choose(lanes_from(i == top ? k + 1 - top : 0), sizes(load(element(a, i, k))), splat(0)));
    const real in_column = largest_lane(most);
    if (isnan(own) || (own == 0 && in_column == 0)) return (pivot){1, k, true};
    if (!isless(own, balance * in_column)) return (pivot){1, k, false};
    const index_t row = k + largest_entry(a.rows - k - 1, element(a, k + 1, k), 1);
    real in_row = 0;
    for (index_t j = k; j < a.rows; j++)
        if (j != row) in_row = larger_real(in_row, size_of(*element(a, max(row, j), min(row, j))));
    if (own >= balance * in_column * (in_column / in_row)) return (pivot){1, k, false};
    return (pivot){size_of(*element(a, row, row)) >= balance * in_row ? 1 : 2, row, false};
}

/* Rows and columns p < q of what is left from column `first` on. */
static void exchange(view a, bool hermitian, index_t first, index_t p, index_t q) {
    swap_vectors(a.rows - q - 1, element(a, q + 1, p), 1, element(a, q + 1, q), 1);
    for (index_t j = p + 1; j < q; j++) {
        const scalar held = *element(a, j, p);
        *element(a, j, p) = conjugate_if(hermitian, *element(a, q, j)),
                       *element(a, q, j) = conjugate_if(hermitian, held);
    }
    *element(a, q, p) = conjugate_if(hermitian, *element(a, q, p));
    swap_scalars(element(a, p, p), element(a, q, q));
    if (first < p) swap_scalars(element(a, p, first), element(a, q, first));
}

/* A22 -= X L^T, where X is the `size` columns from k as they are, and L is X D^-1. */
INLINE void subtract_columns(int size, view a, bool hermitian, index_t k, scalar *const l[2]) {
    constexpr int TOGETHER = WIDTH < REGISTERS / 4 / PARTS / PARTS ? WIDTH : REGISTERS / 4 / PARTS / PARTS;
    for (index_t j = k + size, count; j < a.rows; j += count) {
        count = j % TOGETHER ? 1 : TOGETHER;
        factor weights[2][TOGETHER];
        UNROLLED for (int c = 0; c < TOGETHER; c++) UNROLLED for (int p = 0; p < size; p++) weights[p][c] =
            spread(&(scalar){conjugate_if(hermitian, l[p][j + c])});
        for (index_t i = j & -WIDTH; i < a.rows; i += WIDTH) {
            const vector x[2] = {load_once(element(a, i, k)), load(element(a, i, k + size - 1))};
            UNROLLED for (int c = 0; c < TOGETHER; c++) {
                if (c >= count) break;
                vector column = load(element(a, i, j + c));
                UNROLLED for (int p = 0; p < size; p++) column = subtract_times_factor(column, x[p], weights[p][c]);
                store(element(a, i, j + c), column);
            }
        }
    }
    for (index_t j = k + size; hermitian && j < a.rows; j++) *element(a, j, j) = real_part(*element(a, j, j));
}

static void eliminate_one(view a, bool hermitian, index_t k, scalar *const l[2]) {
    const scalar d = *element(a, k, k);
    if (has_safe_reciprocal(d))
        for (index_t i = k & -WIDTH; i < a.rows; i += WIDTH)
            store(l[0] + i, scaled(load(element(a, i, k)), reciprocal(d)));
    else
        for (index_t i = k + 1; i < a.rows; i++) l[0][i] = quotient(*element(a, i, k), d);
    subtract_columns(1, a, hermitian, k, l);
}

/* Everything is first divided by the block's off-diagonal element, which is the large one. */
static void eliminate_two(view a, bool hermitian, index_t k, scalar *const l[2]) {
    const scalar off = *element(a, k + 1, k), mirror = conjugate_if(hermitian, off);
    const scalar first = quotient(*element(a, k, k), mirror), second = quotient(*element(a, k + 1, k + 1), off);
    const scalar determinant = scalar_product(first, second) - 1;
    const scalar for_x = scalar_product(determinant, mirror), for_y = scalar_product(determinant, off);
    const bool usual = has_safe_reciprocal(off);
    for (index_t i = k & -WIDTH; usual && i < a.rows; i += WIDTH) {
        const vector x = load(element(a, i, k)), y = load(element(a, i, k + 1));
        store(l[0] + i, times(times(x, second) - y, reciprocal(for_x)));
        store(l[1] + i, times(times(y, first) - x, reciprocal(for_y)));
    }
    for (index_t i = k + 2; !usual && i < a.rows; i++) {
        const scalar x = *element(a, i, k), y = *element(a, i, k + 1);
        l[0][i] = quotient(scalar_product(x, second) - y, for_x),
        l[1][i] = quotient(scalar_product(y, first) - x, for_y);
    }
    subtract_columns(2, a, hermitian, k, l);
}

/* An upper triangle is factored from its last column, so it is the lower one with rows and columns reversed. */
index_t factor_indefinite(part stored, bool hermitian, view given, integers pivots) {
    const index_t n = given.rows;
    if (n == 0 || !fits_working_copy(n, whole_vectors(n))) return DECLINED;
    hermitian &= PARTS == 2;
    const view lower = stored == LOWER ? given : rows_reversed(columns_reversed(given));
    SURE_SCRATCH(room, working_bytes(n, whole_vectors(n)));
    const view copy = working_triangle(&lower, hermitian, room.at), a = column_major(copy.at, n, n, copy.across);
    scalar *const l[] = {spare_vector(copy, 0), spare_vector(copy, 2)};
    clear_vectors(l[0], (span){0, 4 * whole_vectors(n)});
    index_t singular = 0;
    for (index_t k = 0, size; k < n; k += size) {
        const pivot p = choose_pivot(a, k);
        size = p.size;
        if (p.row != k + size - 1) exchange(a, hermitian, k, k + size - 1, p.row);
        if (p.singular) singular = singular ? singular : stored == LOWER ? k + 1 : n - k;
        else (size == 1 ? eliminate_one : eliminate_two)(a, hermitian, k, l);
        for (index_t j = k, row = stored == LOWER ? p.row + 1 : n - p.row; j < k + size; j++) {
            const index_t kept = p.singular ? n : k + size;
            put_integer(pivots, stored == LOWER ? j : n - 1 - j, size == 1 ? row : -row);
            copy_run(element(a, j, j), 1, element(lower, j, j), lower.down, kept - j, false);
            copy_run(l[j - k] + kept, 1, element(lower, kept, j), lower.down, n - kept, false);
        }
    }
    return singular;
}
