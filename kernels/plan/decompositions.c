/* The plans for reflectors, QR, band matrices and divide and conquer, and what they do. */
#include <math.h>

#include "band/band.h"
#include "householder/qr.h"
#include "householder/working_copy.h"
#include "model.h"

/* Reflectors of a mean length meet so many columns in a working copy. */
static void count_reflections(counting c, double reflectors, double rows, double columns, double scalars) {
    const double vectors = reflectors * columns * (rows / WIDTH + 0.5);
    pay(c, COST_SWEEP_GROUP, 3 * reflectors), pay(c, COST_DOT_RESULT, 2 * reflectors * columns);
    pay(c, COST_REFLECTED_VECTOR, vectors * PARTS), pay(c, COST_STRIDED_A, 4 * vectors * beyond_first(scalars));
}

static void list_reflection(problem p, plan_list *list) {
    const index_t rows = p.sizes[0], columns = p.sizes[1], count = p.sizes[2];
    const bool forms = p.layout & IS_WRITES;
    if (rows <= LONGEST_IN_A_COPY && (!forms || fits_working_copy(rows, columns))) offer(list, SWEEP, 0, 0, 0);
    if (list->count && max(rows, columns) <= TINY) return; /* see LONGEST_SHORT_SUM */
    if (!forms && !(p.layout & IS_IRREGULAR) && min(columns, count) <= 8) offer(list, BY_VECTOR, 0, 0, 0);
    for (index_t width = 8; width <= WIDEST_REFLECTION; width += width < 16 ? 8 : 16)
        if (width == 8 || width < 2 * count) offer(list, BLOCKED, 0, 0, width);
}

static void count_reflection(counting c) {
    const unsigned layout = c.whole.layout;
    const bool forms = layout & IS_WRITES, v_by_rows = layout & IS_A_BY_ROWS, c_by_rows = layout & IS_B_BY_ROWS;
    const double m = (double)c.whole.sizes[0], count = fmin(m, (double)c.whole.sizes[2]),
                 rows = m - count / (forms ? 3 : 2);
    const double n = (double)c.whole.sizes[1], columns = forms ? fmax(n / 2, n - count / 2) : n;
    if (c.how.way == SWEEP) {
        pay(c, COST_BLOCKED_CALL, 1), count_copy(repeated_count(c, 2), c.whole.sizes[0], c.whole.sizes[1], false);
        pay(c, COST_SWAP, count * (v_by_rows ? rows : WIDTH) / 2);
        return count_reflections(c, count, rows, columns, forms ? m * n : 0);
    }
    if (c.how.way == BY_VECTOR) {
        const double vectors = count * columns * rows / (v_by_rows || c_by_rows ? 1 : WIDTH);
        pay(c, COST_DIRECT_CALL, 2 * count * columns), pay(c, COST_PAIRED_VECTOR, vectors);
        pay(c, COST_STRIDED_A, 8 * vectors * beyond_first(2 * m));
        return pay(c, COST_FAR_STREAM, 2 * vectors * beyond_second(m * (columns + 1)));
    }
    const double blocks = ceil(count / (c.how.block * BLOCK_UNIT)), k = count / blocks;
    const counting each = repeated_count(c, blocks);
    const unsigned v = v_by_rows ? IS_A_BY_ROWS : 0, adjoint_v = v ^ IS_A_BY_ROWS;
    pay(each, COST_BLOCKED_CALL, 4), pay(each, COST_SCALAR_STEP, k),
        count_copy(repeated_count(each, 2), (index_t)k, (index_t)k, false);
    count_part(each, OP_PRODUCT, IS_TRIANGLE | adjoint_v | (v_by_rows ? IS_B_BY_ROWS : 0), 1, k, rows + k);
    count_part(each, OP_TRIANGULAR, c_by_rows ? 0 : IS_B_BY_ROWS, columns, k, 1);
    if (!c_by_rows)
        count_part(each, OP_PRODUCT, adjoint_v, k, columns, rows + k / 2),
            count_part(each, OP_PRODUCT, v, rows + k / 2, columns, k);
    else count_part(repeated_count(each, 2), OP_PRODUCT, v_by_rows ? IS_B_BY_ROWS : 0, columns, k, rows + k / 2);
}

static void list_qr(problem p, plan_list *list) {
    const index_t steps = min(p.sizes[0], p.sizes[1]);
    if (fits_working_copy(p.sizes[0], p.sizes[1])) offer(list, SWEEP, 0, 0, 0);
    if (max(p.sizes[0], p.sizes[1]) <= TINY) return;
    for (index_t width = 8; width <= WIDEST_REFLECTION; width += width < 16 ? 8 : 16)
        if (width == 8 || width < steps) offer(list, HALVES, 0, 0, width);
}

static void count_qr(counting c) {
    const bool by_rows = c.whole.layout & IS_A_BY_ROWS;
    const index_t steps = min(c.whole.sizes[0], c.whole.sizes[1]);
    const double m = (double)c.whole.sizes[0], n = (double)c.whole.sizes[1], s = (double)steps;
    if (c.how.way == SWEEP) {
        pay(c, COST_BLOCKED_CALL, 1), count_copy(repeated_count(c, 2), c.whole.sizes[0], c.whole.sizes[1], by_rows);
        pay(c, COST_PIVOT, s), pay(c, COST_REFLECTED_VECTOR, 2 * s * m / WIDTH);
        return count_reflections(c, s, m - s / 3, n - (s + 1) / 2, m * n);
    }
    const double width = (double)qr_panel_width(steps, c.how), panels = s / width, rows = m - (s - width) / 2;
    const counting each = repeated_count(c, panels);
    if (width > 1) count_part(each, OP_QR, c.whole.layout, rows, width, 1);
    else
        pay(each, COST_PIVOT, 1), pay(each, COST_DIRECT_CALL, 2),
            pay(each, COST_PAIRED_VECTOR, rows / (by_rows ? 1 : WIDTH));
    /* The updates, as so many of the first one. */
    const double first = m * (n - width),
                 all = panels * ((m - s / 2) * (n - (s + width) / 2) + (s * s - width * width) / 12);
    if (first > 0)
        count_part(repeated_count(c, fmax(1, all / first)), OP_REFLECTION, by_rows ? IS_A_BY_ROWS | IS_B_BY_ROWS : 0, m,
                   n - width, width);
}

static void list_band(problem p, plan_list *list) {
    const index_t rows = p.sizes[0];
    if (rows <= 16) offer(list, SCALAR_CODE, 0, 0, 0);
    if (rows > 1 && max(rows, p.sizes[1]) <= 16 * WIDTH) offer(list, SWEEP, 0, 0, 0);
    for (index_t width = 8; width <= WIDEST_BAND_PANEL && rows > 8; width += width < 32 ? 8 : 16)
        offer(list, BLOCKED, 0, 0, width);
}

/* For the order that the tuner times. */
static void count_band(counting whole) {
    const bool symmetric = whole.whole.layout & IS_TRIANGLE, by_rows = whole.whole.layout & IS_A_BY_ROWS;
    const double below = (double)whole.whole.sizes[0],
                 reach = symmetric ? below / 2 : (double)whole.whole.sizes[1] + below / 2;
    const double width = fmax(1, whole.how.block * BLOCK_UNIT);
    const counting c = repeated_count(whole, (200 + 1.4 * below) / width);
    if (whole.how.way == SCALAR_CODE)
        return pay(c, COST_SCALAR_STEP, 2), pay(c, COST_SWAP, 2 * below + reach),
               pay(c, COST_SCALAR_UPDATE, 1.5 * below * reach * PARTS * PARTS);
    if (whole.how.way == SWEEP) {
        const double updated = symmetric ? below : reach, vectors = (symmetric ? reach : below) / WIDTH + 1;
        pay(c, COST_FACTOR_STEP, symmetric ? 1.5 : 2.5),
            pay(c, COST_COPY, by_rows ? below : (below + reach) / WIDTH + 4);
        return pay(c, COST_RING_COLUMN, updated), pay(c, COST_ELIMINATION, updated * vectors * PARTS);
    }
    count_copy(repeated_count(c, symmetric ? 3 : 6), (index_t)(width + below), (index_t)width, false);
    if (symmetric) {
        const double met = fmin(width, below);
        count_part(c, OP_CHOLESKY, by_rows ? IS_A_BY_ROWS : 0, width, 1, 1);
        count_part(c, OP_TRIANGULAR, by_rows ? IS_B_BY_ROWS : IS_A_BY_ROWS, below, met, 1);
        return count_part(c, OP_PRODUCT, IS_TRIANGLE | (by_rows ? IS_A_BY_ROWS : IS_B_BY_ROWS), 1, below, met);
    }
    count_part(c, OP_LU, 0, width + below, width, 1),
        count_part(c, OP_TRIANGULAR, IS_A_BY_ROWS | IS_B_BY_ROWS, reach, width, 1);
    count_part(c, OP_PRODUCT, 0, below, reach, width), pay(c, COST_SWAP, width * (reach + width / 2) / 2);
}

/* The block is the largest part that is not divided further. */
static void list_spectrum(problem, plan_list *list) {
    for (index_t leaf = 8; leaf <= 24; leaf += 4) offer(list, HALVES, 0, 0, leaf);
}

/* An iteration makes about n^2 rotations, each of which waits for a square root and a division. */
static void count_spectrum(counting c) {
    const double sides = c.whole.layout & IS_SQUARE ? 1 : 2;
    double order = (double)c.whole.sizes[0];
    while (order > c.how.block * BLOCK_UNIT) {
        const double vectors = ceil(order / WIDTH);
        pay(c, COST_BLOCKED_CALL, 8 + 4 * sides), pay(c, COST_FACTOR_STEP, order + 20 * vectors),
            pay(c, COST_SOLVE_STEP, 8 * vectors * order);
        if (c.whole.layout & IS_WRITES) pay(c, COST_MULTIPLY_ADD, sides * vectors * order * order / 2);
        order /= 2, c.times *= 2;
    }
    pay(c, COST_FACTOR_STEP, 2 * sides * order * order);
}

const operation_model reflection_model = {list_reflection, count_reflection}, qr_model = {list_qr, count_qr},
                      band_model = {list_band, count_band}, spectrum_model = {list_spectrum, count_spectrum};
