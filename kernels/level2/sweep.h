/* The one loop of the matrix-vector products: down a few columns side by side, reading each element once. */
#pragma once
#include "columns.h"
#include "level1/level1.h"

/* A column is added to the sums, or dotted with x, or both. This mode is always a constant. */
enum { ADDS = 1, DOTS = 2, SYMMETRIC = ADDS | DOTS, RECTANGLE = 4, WIDER = 8 };

typedef struct {
    scalar *sums;    /* for ADDS: a row each, in whole vectors */
    const scalar *x; /* for DOTS: a row each */
    bool conjugate_adds, conjugate_dots;
    index_t diagonal_row; /* for SYMMETRIC: where the diagonal, which is real and counts once, crosses column 0 */
    index_t fetch_stride; /* from fetch_stride_for */
} sweep;

typedef struct {
    scalar *column[WIDE_GROUP];
    factor weight[WIDE_GROUP];
    sum dot[WIDE_GROUP];
} group;

/* The group's terms are added together first, so that one group need not wait for the last. */
INLINE void sweep_vector(int mode, int count, const banded *a, sweep s, group *g, index_t i, index_t j, bool ragged) {
    const presence present = presence_of(a, mode & RECTANGLE, i, j);
    const vector x = !(mode & DOTS) ? splat(0) : ragged ? load_part(s.x + i, present.rows) : load(s.x + i);
    const banded diagonal = {.rows = a->rows, .below = s.diagonal_row, .above = -s.diagonal_row};
    const presence on_diagonal = presence_of(&diagonal, false, i, j);
    const bool gaps = ragged && !(mode & RECTANGLE); /* a gap is not a 0: times an infinity, that would make a NaN */
    constexpr int CHAINS = 2 / PARTS;
    sum added[2] = {NO_SUM, NO_SUM};
    UNROLLED for (int c = 0; c < count; c++) {
        const lane_mask keep = in_column(present, c), once = mode == SYMMETRIC ? in_column(on_diagonal, c) : 0;
        const vector entries = ragged ? load_part(g->column[c] + i, keep & ~(once & IMAGINARY_LANES))
                               : PARTS == 2 || mode == SYMMETRIC ? load_once(g->column[c] + i)
                                                                 : load(g->column[c] + i);
        if (mode & ADDS)
            added[c % CHAINS] = gaps ? add_product_where(keep, added[c % CHAINS], entries, g->weight[c])
                                     : add_product(added[c % CHAINS], entries, g->weight[c]);
        if (mode & DOTS)
            g->dot[c] = gaps ? add_product_where(keep & ~once, g->dot[c], entries, lanewise(x))
                             : add_product(g->dot[c], entries, lanewise(x));
    }
    if (!(mode & ADDS)) return;
    const signs conjugation = signs_for(s.conjugate_adds, false);
    const vector first = load(s.sums + i) + total(added[0], conjugation);
    store(s.sums + i, CHAINS > 1 && count > 1 ? first + total(added[1], conjugation) : first);
}

/* Columns j to j + count, where count is a constant. Adds column c times weights[c]; leaves its dot in results[c]. */
INLINE void sweep_group(int mode, int count, const banded *a, sweep s, index_t j, strided weights, scalar *results) {
    group g;
    find_columns(a, mode & RECTANGLE, j, count, g.column);
    UNROLLED for (int c = 0; c < count; c++) {
        if (mode & ADDS && c) weights.at = hidden(entry(weights, 1));
        g.weight[c] = mode & ADDS ? spread(weights.at) : lanewise(splat(0));
        g.dot[c] = NO_SUM;
    }
    const row_ranges rows = rows_of_group(a, mode & RECTANGLE, j, count);
    index_t i = rows.first;
    for (; i < rows.whole; i += WIDTH) sweep_vector(mode, count, a, s, &g, i, j, true);
    for (; count >= GROUP && s.fetch_stride && i < rows.whole_end; i += WIDTH)
        fetch_columns(g.column, count, i, rows, s.fetch_stride), sweep_vector(mode, count, a, s, &g, i, j, false);
    for (; i < rows.whole_end; i += WIDTH) sweep_vector(mode, count, a, s, &g, i, j, false);
    for (; i < rows.end; i += WIDTH) {
        sweep_vector(mode, count, a, s, &g, i, j, true);
        if (mode & RECTANGLE) break;
    }
    if (!(mode & DOTS)) return;
    vector totals[WIDE_GROUP];
    UNROLLED for (int c = 0; c < count; c++) totals[c] = total(g.dot[c], signs_for(s.conjugate_dots, false));
    fold_each(totals, count);
    UNROLLED for (int c = 0; c < count; c += WIDTH) store(results + c, totals[c / WIDTH]);
}

/* The results have a place for each of the columns, and room for a vector more. */
INLINE void sweep_columns(int mode, const banded *matrix, sweep s, span columns, strided weights, scalar *results) {
    const banded a = *matrix;
    index_t j = columns.first;
    const int widest = mode & WIDER ? WIDE_GROUP : GROUP;
    UNROLLED for (int halvings = 0; halvings <= __builtin_ctz(widest); halvings++) {
        const int count = widest >> halvings;
        while (j + count <= columns.end) {
            sweep_group(mode, count, &a, s, j, mode & ADDS ? stretch(weights, j, j + count) : weights,
                        mode & DOTS ? results + (j - columns.first) : nullptr);
            j += count;
            if (halvings) break;
        }
    }
}

INLINE void clear_sums(scalar *sums, index_t rows) {
    for (index_t i = 0; i < rows; i += WIDTH) {
        store(sums + i, splat(0));
        __asm__(""); /* runs are short: keep the compiler from calling memset */
    }
}

/* y = alpha sums + beta y, where the sums fill whole vectors. */
INLINE void deliver(scalar alpha, scalar *sums, scalar beta, strided y) {
    if (y.step != 1) return axpby(TWO(contiguous(sums, y.count), y), alpha, beta);
    index_t i = 0;
    for (; i + WIDTH <= y.count; i += WIDTH)
        store(y.at + i, add_scaled(beta == 0 ? splat(0) : scaled(load(y.at + i), beta), load(sums + i), alpha));
    if (i == y.count) return;
    const lane_mask last = first_scalars(y.count - i);
    store_first(y.at + i, last,
                add_scaled(beta == 0 ? splat(0) : scaled(load_part(y.at + i, last), beta), load(sums + i), alpha));
}
