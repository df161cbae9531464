/* The one loop nest of GEMM: blocks for the caches, then register tiles. */
#include "plan.h"

#include "ahead.h"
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
    bool dots, b_packed, fetches_c;
    tile *whole; /* a faster tile for exactly this size, if there is one */
} tiling;

INLINE region sliver_of(panels b, index_t j, index_t columns, index_t depth) {
    return region_of((view){(scalar *)b.at + j * b.start, columns, depth, b.down, b.across, false});
}

/* For a whole C that needs no fetching. */
INLINE void sweep_plainly(const tile_job *job, panels a, panels b, view c, index_t tile_rows, index_t tile_columns) {
    for (index_t j = 0; j < c.columns; j += tile_columns) {
        const index_t columns = min(tile_columns, c.columns - j);
        for (index_t i = 0; i < c.rows; i += tile_rows) {
            const index_t rows = min(tile_rows, c.rows - i);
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
    const index_t share =
        t.whole || !ahead.block.runs
            ? 0
            : ahead.block.runs * ahead.block.length / (pieces(c.rows, t.rows) * pieces(c.columns, t.columns)) + 1;
    for (index_t j = 0; j < end_column; j += t.columns) {
        const index_t columns = min(t.columns, c.columns - j), top = diagonal_row + j, bottom = top + columns - 1;
        const index_t first = lower ? max(0, top) : 0, end = upper ? min(c.rows, bottom + 1) : c.rows;
        if (t.whole) ahead.sliver = sliver_of(b, j + columns < end_column ? j + columns : 0, columns, job->depth);
        for (index_t panel = any_start || !first ? first : round_down(first, t.rows); panel < end; panel += t.rows) {
            const index_t i = max(panel, first), rows = min(panel + t.rows, end) - i;
            if (rows <= 0) break;
            const bool crosses = lower ? i < bottom : upper && i + rows - 1 > top;
            const bool whole = t.whole && !crosses && rows == t.rows && columns == t.columns;
            tile *run = whole ? t.whole
                        : t.dots
                            ? dot_tiles.shapes[rows - 1][columns - 1]
                            : (crosses ? &diagonal_tiles : &product_tiles)->shapes[vectors_for(rows) - 1][columns - 1];
            if (whole) job->ahead = next_walk(&ahead, job, j);
            else if (t.fetches_c)
                fetch_result(c.at + i + j * c.across + (share ? STREAM_LEAD * t.rows : 0), c.across, rows, columns);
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
    else if (plain) sweep_plainly(&job, a, b, c, t.rows, t.columns);
    else sweep_part(&job, a, b, c, t, diagonal_row, (needs){.block = next_block});
}

INLINE view part_of_a(const product *p, const plan *how, index_t row, index_t end_row, index_t k) {
    return columns_from(rows_from(p->a, row, min(how->block_rows, end_row - row)), k, how->depth);
}

INLINE region next_of_a(const product *p, const plan *how, span rows, index_t row, index_t k) {
    const bool wraps = row + how->block_rows >= rows.end;
    return region_of(part_of_a(p, how, wraps ? rows.first : row + how->block_rows, rows.end,
                               wraps ? min(p->a.columns, k + how->depth) : k));
}

void multiply_blocks(const product *p, const plan *planned) {
    plan how = *planned;
    choose_blocks(&how, p);
    SCRATCH(room, STACK_SCRATCH_BYTES, scratch_wanted(&how));
    fit_to_scratch(&how, room.bytes);
    plan only_a = how;
    only_a.pack_b = false;
    scalar *a_copy = room.at, *b_copy = a_copy + scratch_wanted(&only_a) / sizeof(scalar);
    const bool winner = !how.dots && how.pack_a && how.depth >= 2 * WALK_RUN &&
                        how.tile_rows == tuned.tile_vectors * WIDTH && how.tile_columns == tuned.tile_columns;
    const tiling t = {how.tile_rows,
                      how.tile_columns,
                      how.dots,
                      how.pack_b,
                      !how.dots && (how.depth > tuned.stream_depth || how.streams_a) && is_distant(p->c),
                      winner ? tuned.packed_tile : NULL};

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
                const region next = t.whole || how.streams_a ? next_of_a(p, &how, (span){first, end}, i, k)
                                    : how.streams_b
                                        ? region_of(rows_from(columns_from(p->b, j, c.columns), k + depth, depth))
                                        : (region){0};
                sweep(p, a, b, rows_from(c, i, a_block.rows), t, depth, k == 0 ? p->beta : 1, top - i, next);
            }
        }
    }
}

/* Where both operands lie by rows, it may be cheaper to turn C than A. */
static OUT_OF_LINE void multiply_tiny_turned(const product *p) {
    _Alignas(vector) scalar copy[TALLEST * WIDTH * LARGEST_tiny_size];
    const view a = transposed(p->b), b = transposed(p->a), given = transposed(p->c);
    const view c = column_major(copy, given.rows, given.columns, vectors_for(given.rows) * WIDTH);
    tile_job job = job_of(a, b, c, p->alpha, p->beta, WHOLE);
    if (p->beta != 0) copy_in(given, copy, c.across);
    sweep_one_row(&job, a.at, b, c);
    copy_out(copy, c.across, given);
}

INLINE bool turning_c_pays(const product *p) {
    const index_t m = p->c.rows, n = p->c.columns, k = p->a.columns, turn = 5 * WIDTH * vectors_for(m);
    if (p->b.across != 1 || p->stored != WHOLE || n > TALLEST * WIDTH || m > LARGEST_tiny_size) return false;
    return vectors_for(n) * (m * k + turn * (p->beta == 0 ? 1 : 2)) < vectors_for(m) * n * k + turn * vectors_for(k);
}

void multiply_tiny(const product *p) {
    if (p->a.down != 1 && turning_c_pays(p)) return multiply_tiny_turned(p);
    const index_t m = p->c.rows, k = p->a.columns;
    _Alignas(vector) scalar copy[LARGEST_tiny_size * LARGEST_tiny_size];
    const index_t height = strided_height(m);
    panels a = {p->a.at, 1, 1, p->a.across};
    if (p->a.down != 1) {
        a = (panels){copy, 1, 1, vectors_for(m) * WIDTH};
        copy_transposing(p->a.at, p->a.down, copy, a.across, k, m);
    }
    const tiling t = {height * WIDTH, product_tiles.widest[height - 1], false, false, false, NULL};
    sweep(p, a, in_place(transposed(p->b)), p->c, t, k, p->beta, p->diagonal_row, (region){0});
}
