/* Level 2 is written once, over where column j starts and which rows it has. That covers full, banded and packed
 * storage, and their triangles. */
#pragma once
#include "cache.h"
#include "plan/planner.h"
#include "strided.h"

/* Columns that a sweep takes side by side. */
constexpr int GROUP = REGISTERS / 4 / PARTS;
constexpr int WIDEST_GROUP = 8;
constexpr int WIDE_GROUP = 2 * GROUP < WIDEST_GROUP ? 2 * GROUP : WIDEST_GROUP;

/* Element (i, j) is at[i + j * step + curve * j (j + 1) / 2], and exists where -above <= i - j <= below. */
typedef struct {
    scalar *at;
    index_t rows, columns, step, curve, below, above;
} banded;

/* The matrix that a routine works with: the stored one, perhaps transposed, perhaps conjugated. */
typedef struct {
    banded stored;
    bool by_rows, conjugated;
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

INLINE bool is_rectangle(const banded *a) { return a->below >= a->rows - 1 && a->above >= a->columns - 1 && !a->curve; }

/* In the rest, `rectangle` is a constant that spares the work of finding edges. */
INLINE void find_columns(const banded *a, bool rectangle, index_t j, int count, scalar **columns) {
    columns[0] = hidden(rectangle ? a->at + j * a->step : column_of(a, j));
    UNROLLED for (int c = 1; c < count; c++) columns[c] =
        hidden(columns[c - 1] + a->step + (rectangle ? 0 : a->curve * (j + c)));
}

/* Which elements exist in a vector of rows. The band slides down a row with each column, so one wide mask serves a
 * whole group. */
typedef struct {
    lane_mask rows, band;
    bool rectangle;
} presence;

INLINE presence presence_of(const banded *a, bool rectangle, index_t i, index_t j) {
    const index_t top = i - WIDEST_GROUP, height = WIDEST_GROUP + WIDTH;
    const index_t first = min(height, max(0, j - a->above - top)), end = min(height, max(0, j + a->below + 1 - top));
    const lane_mask band = ~(~(lane_mask)0 << PARTS * end) & ~(lane_mask)0 << PARTS * first;
    return (presence){first_scalars(min(WIDTH, a->rows - i)), band, rectangle};
}

INLINE lane_mask in_column(presence p, int c) {
    return p.rectangle ? p.rows : p.rows & p.band >> PARTS * (WIDEST_GROUP - c);
}

/* Vectors of rows that a group of columns touches. Those from `whole` to `whole_end` exist in every column, and
 * hold no part of a diagonal that bounds the band. */
typedef struct {
    index_t first, whole, whole_end, end;
} row_ranges;

INLINE row_ranges rows_of_group(const banded *a, bool rectangle, index_t j, index_t count) {
    if (rectangle) return (row_ranges){0, 0, a->rows & -WIDTH, a->rows};
    const index_t first = first_row(a, j) & -WIDTH, end = end_row(a, j + count - 1);
    const index_t whole = min(end, (max(0, j + count - a->above) + WIDTH - 1) & -WIDTH);
    return (row_ranges){first, whole, max(whole, min(a->rows, j + a->below) & -WIDTH), end};
}

/* The processor fetches ahead along a column, but is slow to start on the next. So the loops over a large matrix do it
 * themselves. This gives how far the next group of columns lies from the last, or 0 if the plan does not fetch. */
INLINE index_t fetch_stride_for(plan how, const banded *a, index_t columns) {
    return how.options & FETCH &&
                   (a->curve || a->below + a->above >= a->rows / 2 || outgrows_cache((index_t)elements_in(a)))
               ? columns * (a->step + a->curve * a->columns / 2)
               : 0;
}

INLINE void fetch_columns(scalar *const *columns, int count, index_t i, row_ranges rows, index_t fetch_stride) {
    constexpr int LINES_UNDER_WAY = 96;
    const index_t lead = LINES_UNDER_WAY / count * CACHE_LINE / sizeof(scalar);
    const index_t row = i + lead < rows.end ? i + lead : i + lead - rows.end + rows.first + fetch_stride;
    UNROLLED for (int c = 0; c < count; c++) fetch(columns[c], row * (index_t)sizeof(scalar));
}

/* Vectors that must be contiguous are copied this many rows at a time. */
constexpr int ROW_BLOCK = (16 << 10) / sizeof(scalar);

INLINE const scalar *made_contiguous(strided x, scalar *room) {
    if (x.step == 1) return x.at;
    for (index_t i = 0; i < x.count; i++) room[i] = *entry(x, i);
    return room;
}
