/* The plans for levels 1 and 2, and what they do. */
#include "level2/level2.h"
#include "level3/product.h"
#include "model.h"
#include "totals.h"

static void offer_sweeps(plan_list *list, index_t elements, bool may_be_wide) {
    for (unsigned wide = 0; wide <= (may_be_wide ? WIDE : 0); wide += WIDE) {
        offer(list, SWEEP, 0, wide, 0);
        if (elements > second_cache_scalars() / 2) offer(list, SWEEP, 0, wide | FETCH, 0);
    }
}

static void count_sweep(counting c, double rows, double columns, int group) {
    const double vectors = rows * columns / WIDTH, far = beyond_second(rows * columns);
    pay(c, COST_SWEEP_VECTOR, vectors * PARTS), pay(c, COST_SWEEP_SUMS, vectors / group),
        pay(c, COST_SWEEP_GROUP, columns / group);
    pay(c, c.how.options & FETCH ? COST_FETCHED_STREAM : COST_FAR_STREAM, vectors * far);
    if (c.how.options & FETCH) pay(c, COST_WASTED_FETCH, vectors * (1 - far));
}

static void list_matrix_vector(problem p, plan_list *list) {
    const index_t rows = p.sizes[0], columns = p.sizes[1];
    const bool regular = !(p.layout & IS_IRREGULAR),
               may_be_wide = regular && GROUP < WIDE_GROUP && columns >= WIDE_GROUP;
    const bool small = regular && max(rows, columns) <= SMALL_GEMV && rows * columns <= SMALL_GEMV * 16 * WIDTH;
    if (small && rows <= TINY && columns <= LONGEST_SHORT_SUM) return offer(list, DIRECT, 0, 0, 0);
    for (unsigned wide = 0; small && wide <= (may_be_wide ? WIDE : 0); wide += WIDE) offer(list, DIRECT, 0, wide, 0);
    if (!small) offer_sweeps(list, rows * columns, may_be_wide);
    /* These use one thread. */
    const bool unshared = small || rows <= 2 * TALLEST * WIDTH;
    if (regular && unshared && !(p.layout & IS_A_BY_ROWS) && columns <= 64 * LONGEST_CHAIN) offer(list, SPLIT, 0, 0, 0);
}

static void count_matrix_vector(counting c) {
    const index_t rows = c.whole.sizes[0], columns = c.whole.sizes[1];
    const int group = c.how.options & WIDE ? WIDE_GROUP : GROUP;
    pay(c, c.how.way == SWEEP ? COST_BLOCKED_CALL : COST_DIRECT_CALL, 1);
    if (c.how.way == SPLIT) {
        const double tiles = (double)pieces(rows, max(1, split_height(1)) * WIDTH), vectors = vectors_in(rows, columns);
        pay(c, COST_TILE, 4 * tiles), pay(c, COST_SWEEP_VECTOR, vectors * PARTS),
            pay(c, COST_OPERAND_LOAD, tiles * (double)columns * PARTS);
        pay(c, COST_STRIDED_A, (tiles > 1) * vectors * beyond_first((double)(rows * columns)));
        return pay(c, COST_FAR_STREAM, vectors * beyond_second((double)(rows * columns)));
    }
    count_sweep(c, (double)round_up(rows, WIDTH), (double)columns, group);
    if (rows % WIDTH) pay(c, COST_MASKED_LOAD, (double)columns);
    if (c.whole.layout & IS_A_BY_ROWS) pay(c, COST_DOT_RESULT, (double)columns * PARTS);
    else pay(c, COST_RESULT, 2 * (double)vectors_for(rows));
}

static void list_symmetric_vector(problem p, plan_list *list) {
    const index_t order = p.sizes[0];
    if (!(p.layout & IS_IRREGULAR) && order <= SMALL_SYMMETRIC_VECTORS * WIDTH) offer(list, SQUARES, 0, 0, 0);
    offer_sweeps(list, order * order / 2, false);
}

static void count_triangle_of_vectors(counting c) {
    const double order = (double)c.whole.sizes[0];
    if (c.how.way == SQUARES)
        return pay(c, COST_DIRECT_CALL, 1), pay(c, COST_SQUARE, order * (order + 2 * WIDTH) / 2 / WIDTH * PARTS);
    pay(c, COST_BLOCKED_CALL, 1), pay(c, COST_DIAGONAL, 2 * order), count_sweep(c, order / 2 + WIDTH, order, GROUP);
}

static void list_triangular_vector(problem p, plan_list *list) {
    offer_sweeps(list, p.sizes[0] * p.sizes[0] / 2, false);
}

static void list_outer_product(problem p, plan_list *list) {
    const index_t rows = p.sizes[0], columns = p.sizes[1];
    const bool regular = !(p.layout & IS_IRREGULAR);
    if (regular && rows * columns <= 2048 * WIDTH && rows <= ROW_BLOCK) offer(list, DIRECT, 0, 0, 0);
    else offer_sweeps(list, rows * columns, false);
    if (regular && max(rows, columns) > TINY) offer(list, BLOCKED, 0, 0, 0);
}

static void count_outer_product(counting c) {
    const index_t rows = c.whole.sizes[0], columns = c.whole.sizes[1];
    if (c.how.way == BLOCKED)
        return pay(c, COST_DIRECT_CALL, 1), count_part(c, OP_PRODUCT, 0, (double)rows, (double)columns, 1);
    pay(c, c.how.way == SWEEP ? COST_BLOCKED_CALL : COST_DIRECT_CALL, 1);
    count_sweep(c, (double)round_up(rows, WIDTH), (double)columns, 4),
        pay(c, COST_RESULT, vectors_in(rows, columns) / 2);
    if (rows % WIDTH) pay(c, COST_PARTIAL_RESULT, (double)columns);
}

static void list_vector_pass(problem p, plan_list *list) { offer_sweeps(list, 4 * p.sizes[0], false); }

static void count_vector_pass(counting c) { count_sweep(c, (double)c.whole.sizes[0], 2, 2); }

const operation_model matrix_vector_model = {list_matrix_vector, count_matrix_vector},
                      symmetric_vector_model = {list_symmetric_vector, count_triangle_of_vectors},
                      triangular_vector_model = {list_triangular_vector, count_triangle_of_vectors},
                      outer_product_model = {list_outer_product, count_outer_product},
                      vector_pass_model = {list_vector_pass, count_vector_pass};
