/* Covers one block of C with register tiles. */
#pragma once
#include "ahead.h"
#include "multiply.h"

/* A, or the transpose of B, as the tiles read it. A tile that starts at row i finds its data at `at + i * start`. */
typedef struct {
    const scalar *at;
    index_t start, down, across;
} panels;

INLINE panels in_place(view a) { return (panels){a.at, a.down, a.down, a.across}; }

typedef struct {
    index_t rows, columns;
    bool dots, b_packed, fetches_c;
    tile *whole; /* a faster tile for exactly this size, if there is one */
} tiling;

INLINE region sliver_of(panels b, index_t j, index_t columns, index_t depth) {
    return region_of((view){(scalar *)b.at + j * b.start, columns, depth, b.down, b.across, false});
}

/* A very narrow tile loads more than it computes, so it shares with the one before it. */
INLINE index_t next_width(index_t left, tiling t) {
    if (left <= t.columns) return left;
    return !t.b_packed && !t.whole && 2 * left < 3 * t.columns ? left / 2 : t.columns;
}

/* For a whole C that needs no fetching. */
INLINE void sweep_plainly(const tile_job *job, panels a, panels b, view c, tiling t) {
    for (index_t j = 0, columns; j < c.columns; j += columns) {
        columns = next_width(c.columns - j, t);
        for (index_t i = 0; i < c.rows; i += t.rows) {
            const index_t rows = min(t.rows, c.rows - i);
            product_tiles.shapes[vectors_for(rows) - 1][columns - 1](job, a.at + i * a.start, b.at + j * b.start,
                                                                     c.at + i + j * c.across, rows);
        }
    }
}

/* Tiles that cross the diagonal lose the rows in which they store nothing. */
INLINE void sweep_part(tile_job *job, panels a, panels b, view c, tiling t, index_t diagonal_row, needs ahead) {
    const bool lower = job->stored == LOWER, upper = job->stored == UPPER, any_start = a.start == a.down;
    const index_t end_column = lower ? min(c.columns, c.rows - diagonal_row) : c.columns;
    if (t.whole)
        ahead.block_from_column = end_column - t.columns * slivers_to_fetch(&ahead.block, job->depth, c.rows / t.rows);
    /* The packed tile fetches as it goes. For any other, the sweep fetches a share of the next block before each. */
    const bool shares = !t.whole && ahead.block.runs > 0;
    const index_t share =
        shares ? ahead.block.runs * ahead.block.length / pieces(c.rows, t.rows) / pieces(c.columns, t.columns) + 1 : 0;
    const index_t lead = job->depth <= tuned.stream_depth ? STREAM_LEAD * t.rows : 0;
    for (index_t j = 0, columns; j < end_column; j += columns) {
        columns = next_width(c.columns - j, t);
        const index_t top = diagonal_row + j, bottom = top + columns - 1;
        const index_t first = lower ? max(0, top) : 0, end = upper ? min(c.rows, bottom + 1) : c.rows;
        if (t.whole) ahead.sliver = sliver_of(b, j + columns < end_column ? j + columns : 0, columns, job->depth);
        for (index_t panel = any_start || !first ? first : round_down(first, t.rows); panel < end; panel += t.rows) {
            const index_t i = max(panel, first), rows = min(panel + t.rows, end) - i;
            if (rows <= 0) break;
            const bool crosses = lower ? i < bottom : upper && i + rows - 1 > top;
            const bool whole = t.whole && !crosses && rows == t.rows && columns == t.columns;
            const tile_family *family = crosses ? &diagonal_tiles : &product_tiles;
            tile *run = whole    ? t.whole
                        : t.dots ? dot_tiles.shapes[rows - 1][columns - 1]
                                 : family->shapes[vectors_for(rows) - 1][columns - 1];
            if (whole) job->ahead = next_walk(&ahead, job, j);
            else if (t.fetches_c) fetch_result(c.at + i + j * c.across + lead, c.across, rows, columns);
            fetch_from(&ahead.block, share);
            job->diagonal_row = top - i;
            run(job, a.at + panel * a.start + (i - panel) * a.down, b.at + j * b.start, c.at + i + j * c.across, rows);
        }
    }
}

INLINE void sweep(const product *p, panels a, panels b, view c, tiling t, index_t depth, scalar beta,
                  index_t diagonal_row, region next_block) {
    const view left = {(scalar *)a.at, c.rows, depth, 1, t.dots ? a.down : a.across, p->a.conjugated};
    const view right = {(scalar *)b.at, depth, c.columns, b.across, b.down, p->b.conjugated};
    tile_job job = job_of(left, right, c, p->alpha, beta, p->stored);
    const bool plain = p->stored == WHOLE && !t.dots && !t.whole && !t.fetches_c && !next_block.runs;
    if (plain && c.rows <= t.rows && !t.b_packed) sweep_one_row(&job, a.at, right, c);
    else if (plain) sweep_plainly(&job, a, b, c, t);
    else sweep_part(&job, a, b, c, t, diagonal_row, (needs){.block = next_block});
}
