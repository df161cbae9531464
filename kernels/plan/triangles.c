/* The plans for the rest of level 3, and what they do. */
#include "level3/symmetric.h"
#include "level3/triangular.h"
#include "model.h"

static void list_triangular(problem p, plan_list *list) {
    const index_t rows = p.sizes[0], order = p.sizes[1];
    const bool by_rows = p.layout & IS_B_BY_ROWS;
    for (index_t height = least_height(rows); height <= most_height(rows) && order <= LARGEST_STRIP_ORDER; height++) {
        if (max(rows, order) <= TINY) {
            offer(list, DIRECT, height, 0, 0);
            continue;
        }
        offer(list, STRIPS, height, 0, 0);
        if (by_rows && order <= TINY) offer(list, STRIPS, height, WIDE, 0);
        if (!by_rows && order > 8 && rows > WIDTH) offer(list, STRIPS, height, PACK_B, 0);
        if (!by_rows && outgrows_cache(rows * order)) offer(list, STRIPS, height, FETCH, 0);
    }
    if (order > 2 * TINY) offer(list, HALVES, 0, 0, 0);
}

static void count_triangular(counting c) {
    const index_t rows = c.whole.sizes[0], order = c.whole.sizes[1];
    const unsigned layout = c.whole.layout, options = c.how.options;
    const bool by_rows = layout & IS_B_BY_ROWS, t_by_rows = layout & IS_A_BY_ROWS;
    if (c.how.way == HALVES) {
        const double half = (double)order / 2;
        count_part(repeated_count(c, 2), OP_TRIANGULAR, layout, (double)rows, half, 1);
        if (by_rows) return count_part(c, OP_PRODUCT, t_by_rows ? 0 : IS_A_BY_ROWS, half, (double)rows, half);
        return count_part(c, OP_PRODUCT, t_by_rows ? IS_B_BY_ROWS : 0, (double)rows, half, half);
    }
    const index_t height = min(c.how.height, vectors_for(rows)), strip = min(rows, height * WIDTH);
    const double strips = (double)pieces(rows, strip),
                 steps = strips * (double)order * (double)pieces(order, solve_tiles.widest[height - 1]) / 2;
    pay(c, c.how.way == DIRECT ? COST_DIRECT_CALL : COST_BLOCKED_CALL, 1), pay(c, COST_DIAGONAL, (double)order);
    count_tiles(c, rows, order, (double)order / 2, height, COST_MULTIPLY_ADD);
    pay(c, COST_SOLVE_STEP, strips * (double)order * (layout & IS_MULTIPLIES ? 0.25 : 1));
    const bool copied = by_rows || options & PACK_B;
    if (copied) {
        const index_t group = options & WIDE ? min(rows, STRIPS_IN_A_GROUP * strip) : strip;
        const counting groups = repeated_count(c, (double)pieces(rows, group));
        count_copy(groups, group, order, by_rows),
            count_copy(groups, by_rows ? order : group, by_rows ? group : order, by_rows);
    }
    const bool awkward = !copied && layout & IS_B_AWKWARD;
    pay(c, awkward ? COST_AWKWARD_A : COST_STRIDED_A,
        steps * (double)height * (awkward ? 1 : beyond_first((double)((copied ? 1 : 2) * strip * order))));
    const double triangle = (double)order * (double)order / 2;
    if (t_by_rows) pay(c, layout & IS_A_AWKWARD ? COST_AWKWARD_B : COST_STRIDED_B, steps * beyond_first(triangle));
    pay(c, COST_FAR_STREAM, strips * triangle / WIDTH * beyond_second(2 * triangle));
    const double far = vectors_in(rows, order) * beyond_second((double)rows * (double)order);
    pay(c, options & FETCH ? COST_FETCHED_STREAM : by_rows || order <= 16 ? COST_FAR_STREAM : COST_FAR_CROSSING, far);
    if (options & FETCH) pay(c, COST_WASTED_FETCH, vectors_in(rows, order));
}

static void list_symmetric(problem p, plan_list *list) {
    if (square_bytes(p.sizes[0]) <= RESERVE_BYTES) offer(list, FILLED, 0, 0, 0);
    if (p.sizes[0] > TINY) offer(list, HALVES, 0, 0, 0);
}

static void count_symmetric(counting c) {
    const index_t order = c.whole.sizes[0];
    const double n = (double)c.whole.sizes[1], part = (double)order / (c.how.way == FILLED ? 1 : 2);
    const bool by_rows = c.whole.layout & IS_B_BY_ROWS;
    const counting products = repeated_count(c, c.how.way == FILLED ? 1 : 2);
    count_part(products, OP_PRODUCT, 0, by_rows ? n : part, by_rows ? part : n, part);
    if (c.how.way == FILLED) return pay(c, COST_DIRECT_CALL, 1), count_copy(c, order, order, true);
    if (!by_rows) pay(c, COST_TRANSPOSE, part * part / WIDTH);
    count_part(products, OP_SYMMETRIC, c.whole.layout, part, n, 1);
}

static void list_rank_two(problem p, plan_list *list) {
    const index_t n = p.sizes[0], k = p.sizes[1];
    if (square_bytes(n) <= RESERVE_BYTES) offer(list, THROUGH_SQUARE, 0, 0, 0);
    if (side_by_side_bytes(n, k) <= RESERVE_BYTES && !(p.layout & IS_IRREGULAR)) offer(list, SIDE_BY_SIDE, 0, 0, 0);
    offer(list, TWICE, 0, 0, 0);
}

static void count_rank_two(counting c) {
    const index_t n = c.whole.sizes[0], k = c.whole.sizes[1];
    const bool by_rows = c.whole.layout & IS_A_BY_ROWS;
    const unsigned layout = by_rows ? IS_A_BY_ROWS : IS_B_BY_ROWS;
    if (c.how.way == TWICE)
        return count_part(repeated_count(c, 2), OP_PRODUCT, layout | IS_TRIANGLE, 1, (double)n, (double)k);
    pay(c, COST_DIRECT_CALL, 1);
    if (c.how.way == THROUGH_SQUARE) {
        count_copy(c, n, n, true), pay(c, COST_PARTIAL_RESULT, (double)n);
        return count_part(c, OP_PRODUCT, layout, (double)n, (double)n, (double)k);
    }
    count_copy(repeated_count(c, 2), by_rows ? k : n, by_rows ? n : k, by_rows), count_copy(c, n, k, false);
    count_part(c, OP_PRODUCT, IS_B_BY_ROWS | IS_TRIANGLE, 1, (double)n, 2 * (double)k);
}

const operation_model triangular_model = {list_triangular, count_triangular},
                      symmetric_model = {list_symmetric, count_symmetric},
                      rank_two_model = {list_rank_two, count_rank_two};
