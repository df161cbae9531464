/* Level 2 is written once, over where column j starts and which rows it has. That covers full, banded and packed
 * storage, and their triangles. */
#pragma once
#include "strided.h"

/* Element (i, j) is at[i + j * step + curve * j (j + 1) / 2], and exists where -above <= i - j <= below. */
typedef struct {
    scalar *at;
    index_t rows, columns, step, curve, below, above;
} banded;

/* The matrix that a routine works with: the stored one, perhaps transposed, perhaps conjugated. */
typedef struct {
    banded stored;
    bool turned, conjugated;
} operand;

INLINE scalar *column_of(const banded *a, index_t j) { return a->at + j * a->step + a->curve * (j * (j + 1) >> 1); }
INLINE index_t first_row(const banded *a, index_t j) { return max(0, j - a->above); }
INLINE index_t end_row(const banded *a, index_t j) { return min(a->rows, j + a->below + 1); }

INLINE banded sub_matrix(banded a, span rows, span columns) {
    const index_t shift = rows.first - columns.first;
    return (banded){column_of(&a, columns.first) + rows.first,
                    rows.end - rows.first,
                    columns.end - columns.first,
                    a.step + a.curve * columns.first,
                    a.curve,
                    a.below - shift,
                    a.above + shift};
}

/* The columns that have an element in these rows, and the reverse. */
INLINE span columns_meeting(const banded *a, span rows) {
    const index_t first = min(a->columns, max(0, rows.first - a->below));
    return (span){first, max(first, min(a->columns, rows.end + a->above))};
}

INLINE span rows_meeting(const banded *a, span columns) {
    const index_t first = min(a->rows, first_row(a, columns.first));
    return (span){first, max(first, end_row(a, columns.end - 1))};
}

/* For a triangle. A diagonal matrix counts as upper. */
INLINE bool is_upper(const banded *a) { return a->below <= 0; }

INLINE banded without_diagonal(banded a) {
    if (is_upper(&a)) a.below = -1;
    else a.above = -1;
    return a;
}

INLINE double elements_in(const banded *a) {
    const double box = (double)a->rows * (double)a->columns;
    const double band = (double)min(a->rows, a->columns) * (double)(a->below + a->above + 1);
    return (band < box ? band : box) / (a->below <= 0 || a->above <= 0 ? 2 : 1);
}

/* Which of the rows from i, a vector's worth, column j has. */
INLINE lane_mask rows_present(const banded *a, index_t i, index_t j) {
    const index_t first = max(0, j - a->above - i), end = min(min(WIDTH, a->rows - i), j + a->below + 1 - i);
    return first < end ? (((lane_mask)1 << PARTS * end) - ((lane_mask)1 << PARTS * first)) : 0;
}

/* Vectors of rows that a group of columns touches. Those from `whole` to `whole_end` exist in every column. */
typedef struct {
    index_t first, whole, whole_end, end;
} row_ranges;

INLINE row_ranges rows_of_group(const banded *a, index_t j, index_t count) {
    const index_t first = first_row(a, j) & -WIDTH, end = end_row(a, j + count - 1);
    const index_t whole = min(end, (first_row(a, j + count - 1) + WIDTH - 1) & -WIDTH);
    return (row_ranges){first, whole, max(whole, end_row(a, j) & -WIDTH), end};
}

/* Vectors that must be contiguous are copied this many rows at a time. */
enum { ROW_BLOCK = (8 << 10) / sizeof(scalar) };

INLINE const scalar *made_contiguous(strided x, scalar *room) {
    if (x.step == 1) return x.at;
    for (index_t i = 0; i < x.count; i++) room[i] = *entry(x, i);
    return room;
}
