/* The one loop nest of GEMM: cuts blocks for the caches, and packs those that need it. */
#include "plan.h"

#include "copy.h"
#include "runtime/scratch.h"
#include "sweep.h"
#include "totals.h"

static panels packed(view a, index_t height, bool dots, scalar *to) {
    if (dots) {
        const index_t leading = padded(a.columns);
        copy_in(transposed(a), to, leading);
        return (panels){to, leading, leading, 1};
    }
    pack_panels(&a, height, to);
    return (panels){to, a.columns, 1, height};
}

INLINE view part_of_a(const product *p, const plan *how, index_t row, index_t end_row, index_t k) {
    return columns_from(rows_from(p->a, row, min(how->block_rows, end_row - row)), k, how->depth);
}

INLINE region next_of_a(const product *p, const plan *how, span rows, index_t row, index_t k) {
    const bool wraps = row + how->block_rows >= rows.end;
    return region_of(part_of_a(p, how, wraps ? rows.first : row + how->block_rows, rows.end,
                               wraps ? min(p->a.columns, k + how->depth) : k));
}

/* Short tiles have no time to spare for fetching a C that is in the last cache. */
INLINE bool worth_fetching_c(const product *p, const plan *how) {
    if (how->dots || !is_distant(p->c)) return false;
    const index_t stored = p->c.rows * p->c.columns / (p->stored == WHOLE ? 1 : 2);
    return how->depth > tuned.stream_depth || how->streams_a || 3 * stored > 2 * tuned.stream_size;
}

static void multiply_in_split_tile(const product *p) {
    tile_job job = job_of(p->a, p->b, p->c, p->alpha, p->beta, p->stored);
    job.diagonal_row = p->diagonal_row;
    const index_t run = SINGLE ? 2 * LONGEST_CHAIN : p->a.columns; /* the tile has two chains or more */
    for (index_t k = 0; k < p->a.columns; k += run, job.beta = 1) {
        job.depth = min(run, p->a.columns - k);
        split_tiles.shapes[vectors_for(p->c.rows) - 1][p->c.columns - 1](&job, element(p->a, 0, k), element(p->b, k, 0),
                                                                         p->c.at, p->c.rows);
    }
}

void multiply_blocks(const product *p, const plan *planned) {
    if (planned->split) return multiply_in_split_tile(p);
    plan how = *planned;
    choose_blocks(&how, p);
    SCRATCH(room, STACK_SCRATCH_BYTES, scratch_wanted(&how));
    fit_to_scratch(&how, room.bytes);
    plan only_a = how;
    only_a.pack_b = false;
    scalar *a_copy = room.at, *b_copy = a_copy + scratch_wanted(&only_a) / sizeof(scalar);
    const bool winner = !how.dots && how.pack_a && how.depth >= 2 * WALK_RUN &&
                        how.tile_rows == tuned.tile_vectors * WIDTH && how.tile_columns == tuned.tile_columns;
    const tiling t = {how.tile_rows, how.tile_columns,          how.dots,
                      how.pack_b,    worth_fetching_c(p, &how), winner ? tuned.packed_tile : nullptr};

    for (index_t j = 0; j < p->c.columns; j += how.block_columns) {
        const view c = columns_from(p->c, j, how.block_columns);
        const index_t top = p->diagonal_row + j;
        const index_t first = p->stored == LOWER ? max(0, top) : 0;
        const index_t end = p->stored == UPPER ? min(c.rows, top + c.columns) : c.rows;
        for (index_t k = 0; k < p->a.columns; k += how.depth) {
            const index_t depth = min(how.depth, p->a.columns - k);
            const view b_block = transposed(block(p->b, k, j, depth, c.columns));
            const panels b = how.pack_b ? packed(b_block, t.columns, t.dots, b_copy) : in_place(b_block);
            for (index_t i = first; i < end; i += how.block_rows) {
                const view a_block = part_of_a(p, &how, i, end, k);
                if (!how.pack_a && !how.dots && !how.streams_a) fetch_if_much_used(a_block, c.columns);
                const panels a = how.pack_a ? packed(a_block, t.rows, t.dots, a_copy) : in_place(a_block);
                region next = {0};
                if (t.whole || how.streams_a) next = next_of_a(p, &how, (span){first, end}, i, k);
                else if (how.streams_b) next = region_of(rows_from(columns_from(p->b, j, c.columns), k + depth, depth));
                sweep(p, a, b, rows_from(c, i, a_block.rows), t, depth, k == 0 ? p->beta : 1, top - i, next);
            }
        }
    }
}
