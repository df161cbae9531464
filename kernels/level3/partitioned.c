#include "partitioned.h"

#include <math.h>
#include <string.h>

#include "blocks.h"
#include "copy.h"
#include "direct.h"
#include "runtime/scheduler.h"
#include "runtime/scratch.h"
#include "scale.h"
#include "shared_panels.h"
#include "strided.h"
#include "totals.h"

/* For a C whose rows are contiguous: work on column-major copies of its blocks. */
OUT_OF_LINE static void multiply_through_copy(const product *p, plan how, index_t depth) {
    const index_t tile_rows = how.height * WIDTH;
    const index_t columns = min(p->c.columns, SMALL_STACK_SCRATCH_BYTES / sizeof(vector));
    const index_t wanted = padded(even_piece(p->c.rows, tuned.block_rows * tuned.block_depth / 2 / columns, tile_rows));
    SCRATCH(room, SMALL_STACK_SCRATCH_BYTES, wanted * columns * (index_t)sizeof(scalar));
    const index_t leading = min(wanted, round_down(room.bytes / (index_t)sizeof(scalar) / columns, WIDTH));
    const index_t rows = even_piece(p->c.rows, leading, min(leading, tile_rows));
    for (index_t j = 0; j < p->c.columns; j += columns)
        for (index_t i = 0; i < p->c.rows; i += rows) {
            product piece = block_of_product(*p, i, j, rows, columns);
            const view c = piece.c;
            piece.c = column_major(room.at, c.rows, c.columns, leading);
            if (p->beta != 0) copy_to_padded(c, room.at, leading);
            multiply_blocks(&piece, how, depth, 1);
            copy_out(room.at, leading, c);
        }
}

typedef struct {
    product whole;
    plan how;
    index_t depth;
    int sharers; /* of a last cache */
    grid cuts;
} shared_product;

static void run_piece(const product *piece, plan how, index_t depth, int sharers) {
    if (how.way == SPLIT) return multiply_in_split_tiles(piece);
    if (how.way != BLOCKED_TRANSPOSED) return multiply_blocks(piece, how, depth, sharers);
    const product transpose = transposed_product(*piece);
    multiply_through_copy(&transpose, how, depth);
}

static void run_block(const void *context, index_t task, index_t tasks) {
    (void)tasks;
    const shared_product *s = context;
    const grid_block b = attune_grid_block(&s->cuts, task);
    if (b.rows.first == b.rows.end || b.columns.first == b.columns.end) return;
    const product piece = block_of_product(s->whole, b.rows.first, b.columns.first, b.rows.end - b.rows.first,
                                           b.columns.end - b.columns.first);
    run_piece(&piece, s->how, s->depth, s->sharers);
}

static void cut_result(shared_product *s, index_t tasks) {
    const product *p = &s->whole;
    const method way = s->how.way;
    /* Blocks that meet inside a column share cache lines of C, which matters only when k is short. */
    const index_t row_cost = s->how.options & PACK_A ? 24 : 8, column_cost = 8 + 64 * WIDTH / p->a.columns;
    const index_t height = max(1, s->how.height);
    grid cuts = {p->c.rows, p->c.columns, p->stored, WIDTH, product_tiles.widest[height - 1], 1, 1};
    if (p->c.rows > 8 * tasks * TALLEST * WIDTH) cuts.row_unit *= height;
    if (way != BLOCKED)
        cuts.row_unit = TALLEST, cuts.column_unit = way == BLOCKED_TRANSPOSED ? WIDTH : dot_tiles.widest[TALLEST - 1];
    /* A split tile's order of summation depends on its shape, so it stays whole. */
    attune_cut_grid(&cuts, way == SPLIT ? 1 : tasks, row_cost, column_cost);
    s->cuts = cuts;
}

static team team_for_product(const product *p) {
    return team_for(work_of(p->c.rows, p->c.columns, p->a.columns) / (p->stored == WHOLE ? 1 : 2), tuned.thread_work);
}

/* ---- A long k. Each chunk of it gives its own partial product, and those are added in order, in double precision.
 * That shares a small C among threads, and keeps single-precision chains short. */

constexpr int LARGEST_CHUNKED = 256;
constexpr int MOST_CHUNKS = 256;

/* From the shape alone. */
static index_t chunks_of_depth(const product *p, plan how) {
    const index_t size = max(p->c.rows, p->c.columns),
                  least = max(tuned.chunk_depth * (how.way == BLOCKED_DOTS ? 2 : 1), 8 * size);
    index_t chunks = 1;
    while (size <= LARGEST_CHUNKED && chunks < MOST_CHUNKS && 2 * chunks * least <= p->a.columns) chunks *= 2;
    constexpr index_t BLOCKS_IN_A_CHUNK = 64;
    if (!SINGLE || p->a.columns <= 8 * LONGEST_CHAIN) return chunks;
    const index_t longest =
        how.options & STREAM ? LONGEST_CHAIN / 2 * tuned.stream_depth : BLOCKS_IN_A_CHUNK * LONGEST_CHAIN;
    return p->a.columns <= longest ? chunks : round_up(pieces(p->a.columns, longest), chunks);
}

typedef struct {
    shared_product shared;
    index_t first_chunk, chunks;
    view partial; /* of the first chunk; the others follow it */
} chunked_product;

static view partial_result(const chunked_product *c, index_t number) {
    view partial = c->partial;
    partial.at += number * partial.across * partial.columns;
    return partial;
}

static void run_chunk(const void *context, index_t task, index_t tasks) {
    const chunked_product *c = context;
    const index_t blocks = c->shared.cuts.row_cuts * c->shared.cuts.column_cuts, number = task / blocks;
    shared_product s = c->shared;
    const span k = piece_of(s.whole.a.columns, WIDTH, c->first_chunk + number, c->chunks);
    s.whole.a = columns_from(s.whole.a, k.first, k.end - k.first),
    s.whole.b = rows_from(s.whole.b, k.first, k.end - k.first);
    s.whole.c = partial_result(c, number), s.whole.beta = 0;
    if (blocks == 1) run_piece(&s.whole, s.how, s.depth, s.sharers);
    else run_block(&s, task % blocks, tasks);
}

typedef struct {
    wide *totals;
    const scalar *first;
    index_t size, count;
} partials;

static void add_partials(const void *context, index_t task, index_t tasks) {
    const partials *p = context;
    const span own = piece_of(p->size, WIDTH, task, tasks);
    for (index_t i = 0; i < p->count; i++)
        add_to_totals(p->totals + own.first, p->first + i * p->size + own.first, length_of(own));
}

static void add_chunks(chunked_product *c, team workers, index_t at_once, wide *totals) {
    const product *p = &c->shared.whole;
    const index_t leading = c->partial.across, size = leading * p->c.columns;
    cut_result(&c->shared, at_once >= workers.threads ? 1 : tasks_for(workers) / at_once);
    memset(totals, 0, size * sizeof *totals);
    memset(c->partial.at, 0, at_once * size * sizeof(scalar)); /* what the tiles leave out is added too */
    for (c->first_chunk = 0; c->first_chunk < c->chunks; c->first_chunk += at_once) {
        const index_t count = min(at_once, c->chunks - c->first_chunk);
        attune_run_tasks(workers, count * c->shared.cuts.row_cuts * c->shared.cuts.column_cuts, run_chunk, c);
        const team adders = workers.threads == 1 ? ALONE : team_for_traffic((double)(count * size));
        attune_run_tasks(adders, adders.threads, add_partials, &(partials){totals, c->partial.at, size, count});
    }
    round_totals(totals, c->partial.at, size);
    scale_and_add(&p->c, p->stored, p->diagonal_row, p->beta, c->partial.at, leading);
}

OUT_OF_LINE static void multiply_in_chunks(const product *p, plan how, index_t chunks) {
    const team workers = team_for_product(p);
    const index_t m = round_up(p->c.rows, WIDTH), n = p->c.columns;
    const index_t wanted = workers.threads == 1 || min(m, n) > LARGEST_CHUNKED ? 1 : chunks;
    SCRATCH(room, SMALL_STACK_SCRATCH_BYTES, m * n * (index_t)(sizeof(wide) + wanted * sizeof(scalar)));
    const index_t fit = room.bytes / (index_t)(sizeof(wide) + sizeof(scalar));
    const index_t rows = even_piece(m, fit / min(n, (index_t)sqrt((double)fit)), WIDTH),
                  columns = even_piece(n, fit / rows, 1);
    const index_t at_once =
        min(wanted, (room.bytes / (rows * columns) - (index_t)sizeof(wide)) / (index_t)sizeof(scalar));

    index_t depth = depth_for(how, round_up(pieces(p->a.columns, chunks), WIDTH));
    if (SINGLE) depth = min(depth, LONGEST_CHAIN * (how.way == BLOCKED_DOTS ? WIDTH : 1));
    chunked_product c = {
        .shared = {.how = how, .depth = depth, .sharers = (int)min(workers.threads, cores_in_a_group())},
        .chunks = chunks};
    wide *totals = room.at;
    for (index_t j = 0; j < n; j += columns)
        for (index_t i = 0; i < p->c.rows; i += rows) {
            c.shared.whole = block_of_product(*p, i, j, rows, columns);
            c.partial = column_major(totals + rows * columns, c.shared.whole.c.rows, c.shared.whole.c.columns, rows);
            add_chunks(&c, workers, at_once, totals);
        }
}

void multiply_partitioned(const product *p, plan how) {
    const index_t chunks = p->a.columns < 2 * min(tuned.chunk_depth, 4 * LONGEST_CHAIN) ? 1 : chunks_of_depth(p, how);
    if (chunks > 1) return multiply_in_chunks(p, how, chunks);
    const index_t depth = depth_for(how, p->a.columns);
    const team workers = how.way == SPLIT ? ALONE : team_for_product(p);
    if (workers.threads == 1) return run_piece(p, how, depth, 1);
    if (how.options & PACK_B && multiply_with_shared_panels(p, how, depth, workers)) return;
    shared_product s = {
        .whole = *p, .how = how, .depth = depth, .sharers = (int)min(workers.threads, cores_in_a_group())};
    cut_result(&s, attune_fewest_tasks(workers));
    attune_run_equal_tasks(workers, s.cuts.row_cuts * s.cuts.column_cuts, run_block, &s);
}
