#include "blocks.h"

#include "copy.h"
#include "runtime/scratch.h"
#include "sweep.h"

/* How one thread moves the data for its piece. None of it changes a bit of the result. */
typedef struct {
    tiling tiles;
    index_t depth, rows, columns;
    bool streams_a, streams_b;
} blocking;

static blocking dot_blocking(const product *p, index_t depth) {
    const tiling t = {
        TALLEST, dot_tiles.widest[TALLEST - 1], true, p->a.down == 1 && p->a.across != 1, p->b.down != 1, false, false,
        nullptr};
    /* The thinner operand stays in cache while the other passes once. */
    const index_t resident = max(1, tuned.block_rows * tuned.block_depth / depth), m = p->c.rows, n = p->c.columns;
    const index_t rows = m >= n && !t.a_packed && n > t.columns ? t.rows : even_piece(m, resident, t.rows);
    return (blocking){t, depth, rows, m < n && !t.b_packed ? n : even_piece(n, resident, t.columns), false, false};
}

static blocking outer_blocking(const product *p, plan how, index_t depth, int sharers) {
    const index_t m = p->c.rows, n = p->c.columns, resident = tuned.block_rows * tuned.block_depth;
    tiling t = tiling_for(m, how.height);
    t.a_packed = how.options & PACK_A || p->a.down != 1, t.b_packed = how.options & PACK_B;
    t.fetches_c = how.options & FETCH || (how.options & STREAM && is_distant(p->c)), t.across = how.options & ACROSS;
    if (t.a_packed && t.rows == how.height * WIDTH && has_best_tile(how, depth))
        t.columns = tuned.tile_columns, t.whole = tuned.packed_tile;
    const bool streams_a = how.options & STREAM && m >= n, streams_b = how.options & STREAM && m < n;
    const index_t columns =
        streams_b ? min(tuned.block_columns, resident / depth) : tuned.block_columns / (t.b_packed ? sharers : 1);
    return (blocking){t,
                      depth,
                      m * depth <= resident ? m : even_piece(m, resident / depth, t.rows),
                      even_piece(n, columns, t.columns),
                      streams_a,
                      streams_b};
}

/* In scalars. */
static index_t packed_size(const blocking *b, bool packed, index_t count, index_t tile) {
    return !packed ? 0 : b->tiles.dots ? count * padded(b->depth) : round_up(count, tile) * b->depth;
}

static index_t size_of_a(const blocking *b) { return packed_size(b, b->tiles.a_packed, b->rows, b->tiles.rows); }

static index_t scratch_wanted(const blocking *b) {
    return (index_t)sizeof(scalar) * (size_of_a(b) + packed_size(b, b->tiles.b_packed, b->columns, b->tiles.columns));
}

static void fit_to_scratch(blocking *b, index_t bytes) {
    for (tiling *t = &b->tiles; scratch_wanted(b) > bytes;) {
        if (t->b_packed && b->columns > t->columns) b->columns = round_up(b->columns / 2, t->columns);
        else if (t->a_packed && b->rows > t->rows) b->rows = round_up(b->rows / 2, t->rows);
        else { /* The limits on depth leave room for this on the stack. */ b->rows = t->rows = t->dots ? 1 : WIDTH;
            b->columns = t->columns = t->dots ? 1 : t->columns;
            t->b_packed &= t->dots, t->whole = nullptr;
        }
    }
}

static panels packed(view a, index_t height, bool dots, scalar *to) {
    if (dots) {
        const index_t leading = padded(a.columns);
        copy_in(transposed(a), to, leading);
        return (panels){to, leading, leading, 1};
    }
    pack_panels(&a, height, to);
    return (panels){to, a.columns, 1, height};
}

INLINE view part_of_a(const product *p, const blocking *how, index_t row, index_t end_row, index_t k) {
    return columns_from(rows_from(p->a, row, min(how->rows, end_row - row)), k, how->depth);
}

INLINE region next_of_a(const product *p, const blocking *how, span rows, index_t row, index_t k) {
    const bool wraps = row + how->rows >= rows.end;
    return region_of(part_of_a(p, how, wraps ? rows.first : row + how->rows, rows.end,
                               wraps ? min(p->a.columns, k + how->depth) : k));
}

static void run_blocks(const product *p, blocking how, const scalar *b_given) {
    SCRATCH(room, STACK_SCRATCH_BYTES, scratch_wanted(&how));
    fit_to_scratch(&how, room.bytes);
    scalar *a_copy = room.at, *b_copy = a_copy + size_of_a(&how);
    tiling t = how.tiles;
    t.b_packed |= b_given != nullptr;

    for (index_t j = 0; j < p->c.columns; j += how.columns) {
        const view c = columns_from(p->c, j, how.columns);
        const index_t top = p->diagonal_row + j;
        const index_t first = p->stored == LOWER ? max(0, top) : 0;
        const index_t end = p->stored == UPPER ? min(c.rows, top + c.columns) : c.rows;
        for (index_t k = 0; k < p->a.columns; k += how.depth) {
            const index_t depth = min(how.depth, p->a.columns - k);
            const view b_block = transposed(block(p->b, k, j, depth, c.columns));
            const panels b = b_given      ? (panels){b_given, depth, 1, t.columns}
                             : t.b_packed ? packed(b_block, t.columns, t.dots, b_copy)
                                          : in_place(b_block);
            for (index_t i = first; i < end; i += how.rows) {
                const view a_block = part_of_a(p, &how, i, end, k);
                if (!t.a_packed && !t.dots && !how.streams_a) fetch_if_much_used(a_block, c.columns);
                const panels a = t.a_packed ? packed(a_block, t.rows, t.dots, a_copy) : in_place(a_block);
                region next = {0};
                if (t.whole || how.streams_a) next = next_of_a(p, &how, (span){first, end}, i, k);
                else if (how.streams_b) next = region_of(rows_from(columns_from(p->b, j, c.columns), k + depth, depth));
                sweep(p, a, b, rows_from(c, i, a_block.rows), t, depth, k == 0 ? p->beta : 1, top - i, next);
            }
        }
    }
}

void multiply_blocks(const product *p, plan how, index_t depth, int sharers) {
    run_blocks(p, how.way == BLOCKED_DOTS ? dot_blocking(p, depth) : outer_blocking(p, how, depth, sharers), nullptr);
}

void multiply_by_packed(const product *p, plan how, index_t depth, const scalar *b) {
    blocking blocks = outer_blocking(p, how, depth, 1);
    blocks.tiles.b_packed = false, blocks.tiles.columns = packed_width(how, depth), blocks.columns = p->c.columns;
    run_blocks(p, blocks, b);
}
