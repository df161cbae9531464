/* The one loop of the matrix-vector products: down a few columns side by side, reading each element once. */
#pragma once
#include "columns.h"

enum { GROUP = REGISTERS / 4 / PARTS };
enum { ADDS = 1, DOTS = 2 }; /* a column is added to the sums, or dotted with x, or both */

typedef struct {
    scalar *sums;    /* for ADDS: a row each, in whole vectors */
    const scalar *x; /* for DOTS: a row each */
    bool conjugate_adds, conjugate_dots;
} sweep;

/* The group's terms are added together first, so that one group need not wait for the last. */
INLINE void sweep_vector(int mode, int count, const banded *a, sweep s, index_t i, index_t j, bool ragged,
                         const scalar *const *column, const factor *by, sum *dots) {
    sum added = NO_SUM;
    const vector x = !(mode & DOTS) ? splat(0)
                     : ragged       ? load_part(s.x + i, first_scalars(min(WIDTH, a->rows - i)))
                                    : load(s.x + i);
    UNROLLED for (int g = 0; g < count; g++) {
        const lane_mask keep = ragged ? rows_present(a, i, j + g) : ~(lane_mask)0;
        const vector entries = ragged ? load_part(column[g] + i, keep) : load(column[g] + i);
        /* A missing entry is not a 0: times an infinity, that would make a NaN. */
        if (mode & ADDS) added = add_product(added, entries, ragged ? masked(keep, by[g]) : by[g]);
        if (mode & DOTS) dots[g] = add_product(dots[g], entries, lanewise(ragged ? choose(keep, x, splat(0)) : x));
    }
    if (mode & ADDS) store(s.sums + i, load(s.sums + i) + total(added, signs_for(s.conjugate_adds, false)));
}

/* Columns j to j + count, where count is a constant. Adds column g times weights[g]; leaves its dot in results[g]. */
INLINE void sweep_group(int mode, int count, const banded *a, sweep s, index_t j, strided weights, scalar *results) {
    const scalar *column[GROUP];
    factor by[GROUP];
    sum dots[GROUP];
    UNROLLED for (int g = 0; g < count; g++) {
        column[g] = column_of(a, j + g), dots[g] = NO_SUM;
        by[g] = mode & ADDS ? spread(entry(weights, g)) : lanewise(splat(0));
    }
    const row_ranges rows = rows_of_group(a, j, count);
    index_t i = rows.first;
    for (; i < rows.whole; i += WIDTH) sweep_vector(mode, count, a, s, i, j, true, column, by, dots);
    for (; i < rows.whole_end; i += WIDTH) sweep_vector(mode, count, a, s, i, j, false, column, by, dots);
    for (; i < rows.end; i += WIDTH) sweep_vector(mode, count, a, s, i, j, true, column, by, dots);
    if (!(mode & DOTS)) return;
    vector totals[GROUP];
    UNROLLED for (int g = 0; g < count; g++) totals[g] = total(dots[g], signs_for(s.conjugate_dots, false));
    sum_each(totals, count, results);
}

/* Columns from `first` to `end`. The results have a place for each, and room for a vector more. */
INLINE void sweep_columns(int mode, const banded *matrix, sweep s, span columns, strided weights, scalar *results) {
    const banded a = *matrix;
    index_t j = columns.first;
#define GROUPS_OF(count)                                                                                               \
    for (; (count) > 0 && j + (count) <= columns.end; j += (count))                                                    \
    sweep_group(mode, count, &a, s, j, mode &ADDS ? stretch(weights, j, j + (count)) : weights,                        \
                mode &DOTS ? results + (j - columns.first) : NULL)
    GROUPS_OF(GROUP);
    GROUPS_OF(GROUP > 2 ? 2 : 0);
    GROUPS_OF(1);
#undef GROUPS_OF
}

INLINE void clear_sums(scalar *sums, index_t rows) {
    for (index_t i = 0; i < rows; i += WIDTH) {
        store(sums + i, splat(0));
        __asm__(""); /* runs are short: keep the compiler from calling memset */
    }
}
