/* Covers one block of C with register tiles, fetching ahead as the plan says. */
#pragma once
#include "ahead.h"
#include "tiling.h"

INLINE region sliver_of(panels b, index_t j, index_t columns, index_t depth) {
    return region_of((view){(scalar *)b.at + j * b.start, columns, depth, b.down, b.across, false});
}

/* Tiles that cross the diagonal lose the rows in which they store nothing. */
INLINE void sweep_part(tile_job *job, panels a, panels b, view c, tiling t, index_t diagonal_row, needs ahead) {
    const bool lower = job->stored == LOWER, upper = job->stored == UPPER, any_start = !t.a_packed;
    const index_t end_column = lower ? min(c.columns, c.rows - diagonal_row) : c.columns;
    if (t.whole)
        ahead.block_from_column = end_column - t.columns * slivers_to_fetch(&ahead.block, job->depth, c.rows / t.rows);
    /* The packed tile fetches as it goes. For any other, the sweep fetches a share of the next block before each. */
    const bool shares = !t.whole && ahead.block.runs > 0;
    const index_t share =
        shares ? ahead.block.runs * ahead.block.length / pieces(c.rows, t.rows) / pieces(c.columns, t.columns) + 1 : 0;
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
            if (whole) job->ahead = next_prefetch(&ahead, job, j);
            else if (t.whole) fetch_result(c.at + i + j * c.across, c.across, rows, columns);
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
    tile_job job;
    start_job(&job, left, right, c, p->alpha, beta, p->stored);
    const bool plain = !t.dots && !t.whole && !next_block.runs;
    /* The next column of tiles, or in a stream a few tiles down. */
    if (t.fetches_c)
        job.c_ahead = (index_t)sizeof(scalar) * (next_block.runs ? STREAM_LEAD * t.rows : t.columns * c.across);
    if (plain && p->stored == WHOLE && t.across)
        for (index_t i = 0; i < c.rows; i += t.rows)
            sweep_across(&job, a.at + i * a.start, b.at, rows_from(c, i, t.rows));
    else if (plain && p->stored == WHOLE) sweep_down(&job, a, b, c, t);
    else if (plain) sweep_triangle(&job, a, b, c, t, diagonal_row);
    else sweep_part(&job, a, b, c, t, diagonal_row, (needs){.block = next_block});
}
