#include "plan.h"

#include "ahead.h"
#include "copy.h"
#include "runtime/scratch.h"

static bool fits_split_tile(const product *p) {
    return p->a.down == 1 && p->c.rows <= TALLEST * WIDTH &&
           p->c.columns <= split_tiles.widest[vectors_for(p->c.rows) - 1];
}

route cheapest_route(const product *p) {
    const double m = (double)p->c.rows, n = (double)p->c.columns, k = (double)p->a.columns;
    const double transposing = (double)tuned.transpose_cost / WIDTH, step = 100 * PARTS;
    const double turn_a = transposing * m * k, turn_b = transposing * k * n, turn_c = transposing * m * n;
    const double down = step * (double)vectors_for(p->c.rows) * n * k + (p->a.down == 1 ? 0 : turn_a);
    const double across =
        step * (double)vectors_for(p->c.columns) * m * k + (p->b.across == 1 ? 0 : turn_b) + 3 * turn_c;
    const double along =
        m * n * (PARTS * (double)(tuned.dot_step_cost * vectors_for(p->a.columns)) + (double)tuned.dot_end_cost) +
        (p->a.across == 1 ? 0 : turn_a) + (p->b.down == 1 ? 0 : turn_b);
    /* Whatever their tuned cost says, dot tiles block only for a thin result, and cannot beat a split tile once both
     * operands have been turned. */
    const bool dots_suit = min(p->c.rows, p->c.columns) <= 8 * MOST_COLUMNS && (p->b.down == 1 || !fits_split_tile(p));
    if (dots_suit && along < down && along < across) return (route){ALONG_DEPTH, along};
    return across < down && p->stored == WHOLE ? (route){ACROSS_ROWS, across} : (route){DOWN_COLUMNS, down};
}

/* A few rows beyond the last whole vector cost as much as a vector of them, unless they go another way. */
index_t rows_to_leave_out(const product *p, route whole) {
    constexpr int CALL_COST = 100 * 500;
    const index_t odd = p->c.rows % WIDTH;
    const double in_a_vector = 100.0 * PARTS * (double)p->c.columns * (double)p->a.columns;
    if (p->stored != WHOLE || odd == 0 || 2 * odd > WIDTH || p->c.rows < 2 * WIDTH || in_a_vector < CALL_COST) return 0;
    const product most = block_of_product(*p, 0, 0, p->c.rows - odd, p->c.columns),
                  rest = block_of_product(*p, 0, 0, odd, p->c.columns);
    /* They read B once more, which only a good saving repays. */
    return cheapest_route(&most).cost + 1.25 * cheapest_route(&rest).cost + CALL_COST < 0.97 * whole.cost ? odd : 0;
}

/* Columns this far apart share a few sets of a cache, and evict each other. */
static bool collides(index_t stride) { return stride * (index_t)sizeof(scalar) % (8 * CACHE_LINE) == 0; }

static bool splits_vectors(view a) { return ((uintptr_t)a.at | a.across * sizeof(scalar)) % sizeof(vector) != 0; }

static bool worth_packing_a(view a, index_t uses) {
    return uses >= (collides(a.across) || is_distant(a) ? tuned.pack_colliding_a
                    : splits_vectors(a)                 ? tuned.pack_split_a
                                                        : tuned.pack_a);
}

static bool worth_packing_b(view b, index_t uses) {
    return uses >= (b.down == 1 ? tuned.pack_b : collides(b.down) ? tuned.pack_colliding_b : tuned.pack_strided_b);
}

plan make_plan(const product *p, bool dots) {
    const index_t k = p->a.columns, deepest_dots = STACK_SCRATCH_BYTES / 2 / sizeof(scalar) - WIDTH;
    if (dots) return (plan){.dots = true, .depth = even_piece(k, min(tuned.dot_depth, deepest_dots), WIDTH)};
    if (fits_split_tile(p)) return (plan){.split = true};
    const bool a = streams(p->a, p->c.columns), b = streams(transposed(p->b), p->c.rows);
    return (plan){
        .depth = even_piece(k, a || b ? tuned.stream_depth : tuned.block_depth, 1), .streams_a = a, .streams_b = b};
}

static void choose_dot_blocks(plan *how, const product *p) {
    how->tile_rows = TALLEST, how->tile_columns = dot_tiles.widest[TALLEST - 1];
    how->pack_a = p->a.across != 1;
    how->pack_b = p->b.down != 1;
    /* The thinner operand stays in cache while the other passes once. */
    const index_t resident = max(1, tuned.block_rows * tuned.block_depth / how->depth);
    const bool tall = p->c.rows >= p->c.columns;
    how->block_rows = tall && !how->pack_a && p->c.columns > how->tile_columns
                          ? how->tile_rows
                          : even_piece(p->c.rows, resident, how->tile_rows);
    how->block_columns = !tall && !how->pack_b ? p->c.columns : even_piece(p->c.columns, resident, how->tile_columns);
}

static void choose_outer_blocks(plan *how, const product *p) {
    const index_t m = p->c.rows, n = p->c.columns;
    how->pack_a = p->a.down != 1 || worth_packing_a(p->a, n);
    how->pack_b = worth_packing_b(p->b, m);
    const index_t height = how->pack_a ? tile_height(m, tuned.tile_vectors) : strided_height(m);
    how->tile_rows = height * WIDTH;
    how->tile_columns =
        how->pack_a && height == tuned.tile_vectors ? tuned.tile_columns : product_tiles.widest[height - 1];
    const index_t resident = tuned.block_rows * tuned.block_depth;
    how->block_rows = m * how->depth <= resident ? m : even_piece(m, resident / how->depth, how->tile_rows);
    how->block_columns = even_piece(
        n, how->streams_b ? min(tuned.block_columns, resident / how->depth) : tuned.block_columns, how->tile_columns);
}

void choose_blocks(plan *how, const product *piece) {
    (how->dots ? choose_dot_blocks : choose_outer_blocks)(how, piece);
}

static index_t packed_size(const plan *how, index_t count, index_t tile) {
    return how->dots ? count * padded(how->depth) : round_up(count, tile) * how->depth;
}

index_t scratch_wanted(const plan *how) {
    return (index_t)sizeof(scalar) * ((how->pack_a ? packed_size(how, how->block_rows, how->tile_rows) : 0) +
                                      (how->pack_b ? packed_size(how, how->block_columns, how->tile_columns) : 0));
}

void fit_to_scratch(plan *how, index_t bytes) {
    while (scratch_wanted(how) > bytes) {
        if (how->pack_b && how->block_columns > how->tile_columns)
            how->block_columns = round_up(how->block_columns / 2, how->tile_columns);
        else if (how->pack_a && how->block_rows > how->tile_rows)
            how->block_rows = round_up(how->block_rows / 2, how->tile_rows);
        else { /* The limits on depth leave room for this on the stack. */
            how->block_rows = how->tile_rows = how->dots ? 1 : WIDTH;
            how->block_columns = how->tile_columns = how->dots ? 1 : how->tile_columns;
            how->pack_b &= how->dots;
        }
    }
}
