/* Covers a block of C with register tiles, where nothing needs fetching. */
#pragma once
#include "product.h"

/* A, or the transpose of B, as the tiles read it. A tile that starts at row i finds its data at `at + i * start`. */
typedef struct {
    const scalar *at;
    index_t start, down, across;
} panels;

INLINE panels in_place(view a) { return (panels){a.at, a.down, a.down, a.across}; }

typedef struct {
    index_t rows, columns;
    bool dots, a_packed, b_packed, fetches_c, across;
    tile *whole; /* a faster tile for exactly this size, if there is one */
} tiling;

INLINE tiling tiling_for(index_t rows, index_t height) {
    height = min(height, vectors_for(rows));
    return (tiling){.rows = height * WIDTH, .columns = product_tiles.widest[height - 1]};
}

/* A very narrow tile loads more than it computes, so it shares with the one before it. */
INLINE index_t next_width(index_t left, tiling t) {
    if (left <= t.columns) return left;
    return !t.b_packed && !t.whole && 2 * left < 3 * t.columns ? left / 2 : t.columns;
}

INLINE tile *product_tile(index_t rows, index_t columns) {
    return product_tiles.shapes[vectors_for(rows) - 1][columns - 1];
}

INLINE index_t times_in(index_t whole, index_t piece) {
    return whole < 2 * piece ? whole >= piece : (index_t)((uint64_t)whole / piece);
}

/* One row of tiles, with B in place. */
INLINE void sweep_across(tile_job *job, const scalar *a, const scalar *b, view c) {
    const index_t widest = product_tiles.widest[vectors_for(c.rows) - 1];
    if (c.columns <= widest) return product_tile(c.rows, c.columns)(job, a, b, c.at, c.rows);
    const index_t count = times_in(c.columns, widest), j = count * widest;
    job->more = count - 1, job->a_move = 0, job->b_move = widest * job->b_next, job->c_move = widest * c.across;
    product_tile(c.rows, widest)(job, a, b, c.at, c.rows);
    job->more = 0;
    if (j < c.columns) product_tile(c.rows, c.columns - j)(job, a, b + j * job->b_next, element(c, 0, j), c.rows);
}

/* How a column of tiles covers its rows: so many whole tiles, then up to two lower ones. */
typedef struct {
    index_t whole, lower, lowest;
} row_cuts;

/* A last tile of one vector has too few sums, so it takes a vector from the one before it. */
INLINE row_cuts cut_rows(index_t rows, tiling t) {
    const index_t whole = times_in(rows, t.rows), left = rows - whole * t.rows;
    if (whole && left && left <= WIDTH && t.rows > 2 * WIDTH && !t.a_packed)
        return (row_cuts){whole - 1, t.rows - WIDTH, left + WIDTH};
    return (row_cuts){whole, 0, left};
}

/* One column of tiles. */
INLINE void sweep_column(tile_job *job, const scalar *a, index_t a_start, const scalar *b, scalar *c, index_t columns,
                         tiling t, row_cuts cuts) {
    if (cuts.whole) {
        job->more = cuts.whole - 1, job->a_move = t.rows * a_start, job->b_move = 0, job->c_move = t.rows;
        product_tile(t.rows, columns)(job, a, b, c, t.rows);
    }
    job->more = 0;
    const index_t i = cuts.whole * t.rows, last = i + cuts.lower;
    if (cuts.lower) product_tile(cuts.lower, columns)(job, a + i * a_start, b, c + i, cuts.lower);
    if (cuts.lowest) product_tile(cuts.lowest, columns)(job, a + last * a_start, b, c + last, cuts.lowest);
}

INLINE void sweep_down(tile_job *job, panels a, panels b, view c, tiling t) {
    if (c.rows <= t.rows && !t.b_packed) return sweep_across(job, a.at, b.at, c);
    const row_cuts cuts = cut_rows(c.rows, t);
    for (index_t j = 0, columns; j < c.columns; j += columns) {
        columns = next_width(c.columns - j, t);
        sweep_column(job, a.at, a.start, b.at + j * b.start, element(c, 0, j), columns, t, cuts);
    }
}

/* In each column of tiles, those that cross the diagonal start or end on it. None crosses the end of a packed panel. */
INLINE void sweep_triangle(tile_job *job, panels a, panels b, view c, tiling t, index_t diagonal_row) {
    const bool lower = job->stored == LOWER;
    for (index_t j = 0, columns; j < c.columns; j += columns) {
        columns = next_width(c.columns - j, t);
        const index_t top = diagonal_row + j, bottom = top + columns - 1;
        const scalar *sliver = b.at + j * b.start;
        span rest = {lower ? max(0, top) : 0, lower ? c.rows : min(c.rows, bottom + 1)};
        while (rest.first < rest.end) {
            const index_t edge = lower ? rest.first : rest.end - 1,
                          inside = t.a_packed ? edge - times_in(edge, t.rows) * t.rows : 0;
            if (lower ? edge >= bottom && !inside : edge <= top) break;
            const index_t rows = min(lower ? t.rows - inside : t.a_packed ? inside + 1 : t.rows, rest.end - rest.first);
            const index_t i = lower ? rest.first : rest.end - rows, offset = lower ? inside : 0;
            job->diagonal_row = top - i;
            (lower && edge >= bottom ? &product_tiles : &diagonal_tiles)
                ->shapes[vectors_for(rows) - 1][columns - 1](job, a.at + (i - offset) * a.start + offset, sliver,
                                                             element(c, i, j), rows);
            rest = lower ? (span){i + rows, rest.end} : (span){rest.first, i};
        }
        if (rest.first < rest.end)
            sweep_column(job, a.at + rest.first * a.start, a.start, sliver, element(c, rest.first, j), columns, t,
                         cut_rows(rest.end - rest.first, t));
    }
}

INLINE void sweep_in_place(tile_job *job, view a, view b, view c, index_t height, index_t diagonal_row) {
    const tiling t = tiling_for(c.rows, height);
    if (job->stored == WHOLE) sweep_down(job, in_place(a), in_place(transposed(b)), c, t);
    else sweep_triangle(job, in_place(a), in_place(transposed(b)), c, t, diagonal_row);
}

INLINE index_t solve_width(view x) { return solve_tiles.widest[vectors_for(x.rows) - 1]; }

/* X = X T^-1 in some columns of a strip one tile high, where T is upper triangular and the earlier columns are done. */
INLINE void solve_columns(tile_job *job, view x, view t, span columns, scalar *reciprocals) {
    for (index_t j = columns.first, width = solve_width(x); j < columns.end; j += width) {
        job->depth = j, job->diagonal = reciprocals + j;
        solve_tiles.shapes[vectors_for(x.rows) - 1][min(width, columns.end - j) - 1](job, x.at, element(t, 0, j),
                                                                                     element(x, 0, j), x.rows);
    }
}
