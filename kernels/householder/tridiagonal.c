/* Q^H A Q = T. A step needs y = A x for its reflector x, and then subtracts v w^H + w v^H. That update waits for the
 * next step's product, so the two share one pass over the triangle. */
#include "reductions.h"
#include "working_copy.h"

constexpr int MOST_TOGETHER = REGISTERS / 8 / PARTS;
constexpr int TOGETHER = MOST_TOGETHER < WIDTH ? MOST_TOGETHER : WIDTH;

typedef struct {
    scalar *v, *w, *x, *y, *dots; /* y is what the columns give, and dots what their mirror images do */
} step_vectors;

INLINE vector updated(vector a, vector v, vector w, factor own_v, factor own_w) {
    return subtract_conjugate(subtract_conjugate(a, v, own_w), w, own_v);
}

INLINE void update_and_multiply(view a, index_t j, step_vectors s) {
    factor own_v[TOGETHER], own_w[TOGETHER], own_x[TOGETHER];
    sum dots[TOGETHER];
    UNROLLED for (int c = 0; c < TOGETHER; c++) own_v[c] = spread(s.v + j + c), own_w[c] = spread(s.w + j + c),
                                                own_x[c] = spread(s.x + j + c), dots[c] = NO_SUM;
    const index_t top = j & -WIDTH;
    vector x = splat(0); /* the square on the diagonal is whole, and has no mirror image */
    for (index_t i = top;; x = load_once(s.x + i)) {
        const vector v = load_once(s.v + i), w = load_once(s.w + i);
        vector y = load(s.y + i);
        UNROLLED for (int c = 0; c < TOGETHER; c++) {
            const vector column = updated(load(element(a, i, j + c)), v, w, own_v[c], own_w[c]);
            store(element(a, i, j + c), column);
            y = add_times_factor(y, column, own_x[c]), dots[c] = add_product(dots[c], column, lanewise(x));
        }
        store(s.y + i, y);
        if ((i += WIDTH) >= a.rows) break;
    }
    if (top + WIDTH >= a.rows) return;
    vector folded[TOGETHER];
    UNROLLED for (int c = 0; c < TOGETHER; c++) folded[c] = total(dots[c], signs_for(true, false));
    fold_each(folded, TOGETHER);
    memcpy(s.dots + j, folded, TOGETHER * sizeof(scalar));
}

/* y = tau A x - (|tau|^2 x^H A x / 2) x */
INLINE void finish_product(step_vectors s, span rows, scalar tau) {
    const index_t top = rows.first & -WIDTH;
    vector form = splat(0);
    for (index_t i = top; i < rows.end; i += WIDTH) {
        const vector y = load(s.y + i) + load(s.dots + i);
        store(s.y + i, y), form = fused(y, load(s.x + i), form);
    }
    const scalar parts = sum_of_lanes(form);
    const real along = (real_part(parts) + imaginary_part(parts)) * squared_modulus(tau) / 2;
    for (index_t i = top; i < rows.end; i += WIDTH) {
        const vector w = fused_negated(load(s.x + i), splat(along), times(load(s.y + i), tau));
        store(s.y + i, i == top ? choose(lanes_from(rows.first - top), w, splat(0)) : w);
    }
}

/* An upper triangle is reduced from its last column, so it is the lower one with rows and columns reversed. */
index_t tridiagonalize(part stored, view given, real *d, real *e, scalar *tau) {
    const index_t n = given.rows;
    if (n == 0 || !fits_working_copy(n, whole_vectors(n))) return DECLINED;
    const view lower = stored == LOWER ? given : rows_reversed(columns_reversed(given));
    SURE_SCRATCH(room, working_bytes(n, whole_vectors(n)));
    const view copy = working_triangle(&lower, room.at), a = column_major(copy.at, n, n, copy.across);
    step_vectors s = {spare_vector(copy, 0), spare_vector(copy, 1), spare_vector(copy, 2), spare_vector(copy, 3),
                      spare_vector(copy, 4)};
    clear_vectors(s.v, (span){0, 5 * whole_vectors(n)});
    for (index_t j = 0; j < n; j++) {
        scalar *column = element(a, 0, j);
        const factor own_v = spread(s.v + j), own_w = spread(s.w + j);
        for (index_t i = j & -WIDTH; i < n; i += WIDTH)
            store(column + i, updated(load(column + i), load(s.v + i), load(s.w + i), own_v, own_w));
        const index_t place = stored == LOWER ? j : n - 2 - j;
        *element(lower, j, j) = d[place + (stored == UPPER)] = real_part(column[j]);
        if (j + 1 == n) break;
        const span rows = {j + 1, n};
        tau[place] = take_reflector(column, rows, s.x), e[place] = real_part(column[j + 1]);
        copy_run(column + j + 1, 1, element(lower, j + 1, j), lower.down, n - j - 1, false);
        clear_vectors(s.y, rows);
        for (index_t c = rows.first & -TOGETHER; c < n; c += TOGETHER) update_and_multiply(a, c, s);
        finish_product(s, rows, tau[place]);
        s = (step_vectors){s.x, s.y, s.v, s.w, s.dots};
    }
    return 0;
}
