/* The one loop nest of GEMM: blocks for the caches, then register tiles. */
#include "plan.h"

#include "copy.h"
#include "runtime/scratch.h"

/* A, or the transpose of B, as the tiles read it. A tile that starts at row i finds its data at `at + i * start`. */
typedef struct {
    const scalar *at;
    index_t start, down, across;
} panels;

INLINE panels in_place(view a) { return (panels){a.at, a.down, a.down, a.across}; }

static panels packed(view a, index_t height, bool dots, scalar *to) {
    if (dots) {
        const index_t leading = padded(a.columns);
        copy_in(transposed(a), to, leading);
        return (panels){to, leading, leading, 1};
    }
    pack_panels(&a, height, to);
    return (panels){to, a.columns, 1, height};
}

typedef struct {
    index_t rows, columns;
    bool dots;
    tile *whole; /* a faster tile for exactly this size, if there is one */
} tiling;

/* The first tile to meet a sliver of B would wait for all of it. So the tiles that use one sliver fetch the next. */
INLINE walk share_of_next(const tile_job *job, const scalar *sliver, index_t start, index_t columns, index_t turn) {
    const index_t size = sizeof(scalar);
    const bool along = job->b_step == 1;
    const index_t steps_in_run = along ? CACHE_LINE / size : WALK_RUN, runs = turn * (job->depth / (2 * WALK_RUN));
    if (runs * steps_in_run > job->depth) return (walk){(uintptr_t)sliver, 0, 0, 0};
    const index_t step = (along ? job->b_next : job->b_step) * size, run = steps_in_run * job->b_step * size;
    return (walk){(uintptr_t)sliver + (columns * start + (along ? 0 : columns - 1)) * size + runs * run, step,
                  run - (WALK_RUN - 1) * step, 0};
}

INLINE void sweep_whole(tile_job *job, panels a, panels b, view c, tiling t) {
    for (index_t j = 0; j < c.columns; j += t.columns) {
        const index_t columns = min(t.columns, c.columns - j);
        for (index_t i = 0, turn = 0; i < c.rows; i += t.rows) {
            if (t.whole) job->ahead = share_of_next(job, b.at + j * b.start, b.start, t.columns, turn++);
            const index_t rows = min(t.rows, c.rows - i);
            tile *run = t.whole && rows == t.rows && columns == t.columns
                            ? t.whole
                            : product_tiles.shapes[vectors_for(rows) - 1][columns - 1];
            run(job, a.at + i * a.start, b.at + j * b.start, c.at + i + j * c.across, rows);
        }
    }
}

/* Tiles that cross the diagonal lose the rows in which they store nothing. */
INLINE void sweep_part(tile_job *job, panels a, panels b, view c, tiling t, index_t diagonal_row) {
    const bool lower = job->stored == LOWER, upper = job->stored == UPPER, any_start = a.start == a.down;
    for (index_t j = 0; j < c.columns; j += t.columns) {
        const index_t columns = min(t.columns, c.columns - j), top = diagonal_row + j, bottom = top + columns - 1;
        const index_t first = lower ? max(0, top) : 0, end = upper ? min(c.rows, bottom + 1) : c.rows;
        index_t turn = 0;
        for (index_t panel = any_start ? first : round_down(first, t.rows); panel < end; panel += t.rows) {
            const index_t i = max(panel, first), rows = min(panel + t.rows, end) - i;
            if (rows <= 0) break;
            const bool crosses = lower ? i < bottom : upper && i + rows - 1 > top;
            tile *run = t.dots    ? dot_tiles.shapes[rows - 1][columns - 1]
                        : crosses ? diagonal_tiles.shapes[vectors_for(rows) - 1][columns - 1]
                        : t.whole && rows == t.rows && columns == t.columns
                            ? t.whole
                            : product_tiles.shapes[vectors_for(rows) - 1][columns - 1];
            job->diagonal_row = top - i;
            if (t.whole && run == t.whole)
                job->ahead = share_of_next(job, b.at + j * b.start, b.start, t.columns, turn++);
            run(job, a.at + panel * a.start + (i - panel) * a.down, b.at + j * b.start, c.at + i + j * c.across, rows);
        }
    }
}

INLINE void sweep(const product *p, panels a, panels b, view c, tiling t, index_t depth, scalar beta,
                  index_t diagonal_row) {
    tile_job job;
    job.depth = depth, job.a_step = t.dots ? a.down : a.across;
    job.b_step = b.across, job.b_next = b.down, job.c_next = c.across;
    job.alpha = p->alpha, job.beta = beta;
    job.conjugate_a = p->a.conjugated, job.conjugate_b = p->b.conjugated, job.stored = p->stored;
    if (p->stored == WHOLE && !t.dots) sweep_whole(&job, a, b, c, t);
    else sweep_part(&job, a, b, c, t, diagonal_row);
}

void multiply_blocks(const product *p, const plan *planned) {
    plan how = *planned;
    choose_blocks(&how, p);
    SCRATCH(room, STACK_SCRATCH_BYTES, scratch_wanted(&how));
    fit_to_scratch(&how, room.bytes);
    plan only_a = how;
    only_a.pack_b = false;
    scalar *a_copy = room.at, *b_copy = a_copy + scratch_wanted(&only_a) / sizeof(scalar);
    const bool winner = !how.dots && how.pack_a && how.tile_rows == tuned.tile_vectors * WIDTH &&
                        how.tile_columns == tuned.tile_columns;
    const tiling t = {how.tile_rows, how.tile_columns, how.dots, winner ? tuned.packed_tile : NULL};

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
                const view a_block = block(p->a, i, k, min(how.block_rows, end - i), depth);
                const panels a = how.pack_a ? packed(a_block, t.rows, t.dots, a_copy) : in_place(a_block);
                sweep(p, a, b, rows_from(c, i, a_block.rows), t, depth, k == 0 ? p->beta : 1, top - i);
            }
        }
    }
}

void multiply_tiny(const product *p) {
    const index_t m = p->c.rows, k = p->a.columns;
    _Alignas(vector) scalar copy[LARGEST_tiny_size * LARGEST_tiny_size];
    const index_t height = strided_height(m);
    panels a = {p->a.at, 1, 1, p->a.across};
    if (p->a.down != 1) {
        a = (panels){copy, 1, 1, vectors_for(m) * WIDTH};
        copy_transposing(p->a.at, p->a.down, copy, a.across, k, m);
    }
    const tiling t = {height * WIDTH, product_tiles.widest[height - 1], false, NULL};
    sweep(p, a, in_place(transposed(p->b)), p->c, t, k, p->beta, p->diagonal_row);
}
