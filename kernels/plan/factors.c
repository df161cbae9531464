/* The plans for Cholesky and LU, and what they do. */
#include <math.h>

#include "lapack/lu_panels.h"
#include "lapack/scalar_factors.h"
#include "lapack/strips.h"
#include "model.h"

/* A large matrix always has enough panels to keep the machine's cores busy. */
static void offer_panels(plan_list *list, method way, index_t order, unsigned options) {
    static const int widths[] = {8, 16, 24, 48, 72, 96, 144, 192, 288, 384};
    const index_t for_the_cores = min(order / 72, (index_t)(8 * sqrt(attune_machine.cores)));
    const index_t fewest = order > 1536 ? max(10, for_the_cores) : 3, most = max(2 * fewest, max(24, order / 192));
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++)
        if (widths[i] * fewest <= order && widths[i] * most >= order && (widths[i] >= 24 || order <= 96))
            offer(list, way, 0, options, widths[i]);
}

static void list_cholesky(problem p, plan_list *list) {
    const index_t n = p.sizes[0];
    if (n <= LARGEST_SCALAR_CHOLESKY) offer(list, SCALAR_CODE, 0, 0, 0);
    if (n <= LARGEST_BY_STRIPS) offer(list, STRIPS, 0, 0, 0);
    if (n <= LARGEST_BY_STRIPS && n > 64 && !(p.layout & IS_A_BY_ROWS)) offer(list, STRIPS, 0, PACK_A, 0);
    if (n > 96 && n <= 1536) offer(list, HALVES, 0, 0, 0);
    if (n > 192) offer_panels(list, TASK_GRAPH, n, 0);
}

static void count_strips(counting c, index_t n, unsigned layout, bool copied) {
    const double strips = (double)pieces(n, STRIP_ROWS), order = (double)n, by_rows = (bool)(layout & IS_A_BY_ROWS);
    const double steps = strips * order * order / 6 / (double)solve_tiles.widest[STRIP_VECTORS - 1];
    pay(c, COST_DIRECT_CALL, 1), pay(c, COST_FACTOR_STEP, order), pay(c, COST_PARTIAL_RESULT, order);
    count_tiles(repeated_count(c, 0.5 + 0.5 / strips), n, n, order / 3, STRIP_VECTORS, COST_MULTIPLY_ADD);
    pay(c, COST_SOLVE_STEP, (strips - 1) * order / 2);
    if (by_rows || copied) count_copy(repeated_count(c, 2 * strips), n / 2 + 1, min(n, STRIP_ROWS), by_rows);
    const bool awkward = layout & IS_A_AWKWARD;
    if (!by_rows && !copied)
        pay(c, awkward ? COST_AWKWARD_A : COST_STRIDED_A, steps * STRIP_VECTORS * beyond_first(order * STRIP_ROWS * 2));
    if (!by_rows) pay(c, awkward ? COST_AWKWARD_B : COST_STRIDED_B, steps * beyond_first(order * order / 2));
    pay(c, by_rows ? COST_FAR_STREAM : COST_FAR_CROSSING, steps * beyond_second(order * order / 2) / 4);
}

static void count_cholesky(counting c) {
    const index_t n = c.whole.sizes[0];
    const unsigned layout = c.whole.layout;
    const bool by_rows = layout & IS_A_BY_ROWS;
    const unsigned solve = by_rows ? IS_B_BY_ROWS : IS_A_BY_ROWS, update = by_rows ? IS_A_BY_ROWS : IS_B_BY_ROWS;
    const double order = (double)n;
    if (c.how.way == SCALAR_CODE)
        return pay(c, COST_SCALAR_STEP, order),
               pay(c, COST_SCALAR_UPDATE, order * order * (order + 3) / 6 * PARTS * PARTS);
    if (c.how.way == STRIPS) return count_strips(c, n, layout, c.how.options & PACK_A);
    if (c.how.way == HALVES) {
        count_part(repeated_count(c, 2), OP_CHOLESKY, layout, order / 2, 1, 1);
        count_part(c, OP_TRIANGULAR, solve, order / 2, order / 2, 1);
        return count_part(c, OP_PRODUCT, update | IS_TRIANGLE, 1, order / 2, order / 2);
    }
    const index_t width = c.how.block * BLOCK_UNIT;
    const double w = (double)width, panels = order / w;
    count_strips(repeated_count(c, panels), width, layout, false);
    count_part(repeated_count(c, panels - 1), OP_TRIANGULAR, solve, order / 2, w, 1);
    /* The updates of a triangle that does their mean work. Each is cut in two by the next panel. */
    const double side = order / 2, work = (order * order * order - 1.5 * order * order * w + 0.5 * order * w * w) / 3;
    count_part(repeated_count(c, work / (side * side * w)), OP_PRODUCT, update | IS_TRIANGLE, 1, side, w);
    count_copy(repeated_count(c, panels), n / 2, width, by_rows), pay(c, COST_BLOCKED_CALL, 4 * panels);
}

static void list_lu(problem p, plan_list *list) {
    const index_t n = p.sizes[1], m = p.layout & IS_SQUARE ? n : p.sizes[0], steps = min(m, n);
    if (p.layout & IS_SQUARE && n <= LARGEST_SCALAR_LU) offer(list, SCALAR_CODE, 0, 0, 0);
    if (m <= SHORT_ROWS) offer(list, IN_REGISTERS, 0, 0, 0);
    for (unsigned options = 0; options <= WIDE && steps <= 768; options += WIDE) offer(list, HALVES, 0, options, 0);
    if (m * steps <= 1536 * 1536) offer_panels(list, PIPELINE, steps, WIDE);
    if (steps > 128) offer_panels(list, TASK_GRAPH, steps, WIDE);
}

/* Bringing so many columns up to date with a panel. */
static void count_update(counting c, double rows, double columns, double width, unsigned layout) {
    pay(c, COST_SWAP, width * columns * (layout & IS_B_BY_ROWS ? 2.0 / WIDTH : 1));
    count_part(c, OP_TRIANGULAR, layout ? IS_A_BY_ROWS : IS_B_BY_ROWS | IS_A_BY_ROWS, columns, width, 1);
    if (layout) count_part(c, OP_PRODUCT, IS_B_BY_ROWS | IS_ONE_RUN, columns, rows - width, width);
    else count_part(c, OP_PRODUCT, IS_ONE_RUN, rows - width, columns, width);
}

static void count_panel(counting c, index_t rows, index_t columns, bool in_registers) {
    const double n = (double)columns, vectors = (double)vectors_for(rows), below = vectors - n / 2 / WIDTH;
    if (in_registers && rows <= SHORT_ROWS) {
        pay(c, COST_DIRECT_CALL, 1), pay(c, COST_REGISTER_PIVOT, n);
        return pay(c, COST_REGISTER_UPDATE, vectors * n * (n * PARTS / 2 + 4 + vectors));
    }
    if (is_lu_leaf(rows, columns, c.how.options & WIDE)) {
        pay(c, COST_PIVOT, n), pay(c, COST_PIVOT_SEARCH, n * below),
            pay(c, COST_ELIMINATION, n * n / 2 * below * PARTS);
        return pay(c, COST_SWAP, n * n), pay(c, COST_SCALAR_UPDATE, n * n * n / 6 * PARTS * PARTS);
    }
    const index_t half = lu_half(columns);
    count_panel(repeated_count(c, (double)columns / (double)half), rows - half / 2, half, true);
    count_update(c, (double)rows, (double)(columns - half), (double)half, 0);
    pay(c, COST_SWAP, (double)half * (double)(columns - half));
}

static void count_lu(counting c) {
    const index_t columns = c.whole.sizes[1], rows = c.whole.layout & IS_SQUARE ? columns : c.whole.sizes[0],
                  steps = min(rows, columns);
    const double m = (double)rows, n = (double)columns, s = (double)steps;
    if (c.how.way == SCALAR_CODE)
        return pay(c, COST_SCALAR_STEP, 1.5 * n), pay(c, COST_SWAP, n * n),
               pay(c, COST_SCALAR_UPDATE, n * n * (n * PARTS * PARTS / 3 + 3));
    if (!c.how.block) return count_panel(c, rows, steps, c.how.way == IN_REGISTERS), count_update(c, m, n - s, s, 0);
    const index_t width = min(steps, c.how.block * BLOCK_UNIT);
    const double w = (double)width, panels = s / w, pairs = panels * (n / w - (panels + 1) / 2);
    count_panel(repeated_count(c, panels), max(width, rows - (steps - width) / 2), width, true);
    pay(c, COST_SWAP, s * (s - w) / 2);
    pay(c, COST_BLOCKED_CALL, panels), pay(c, COST_BLOCK, pairs);
    const double mean_rows = m - (s - w) / 3;
    if (c.how.way == TASK_GRAPH) return count_update(repeated_count(c, pairs * w / (n / 2)), mean_rows, n / 2, w, 0);
    count_update(repeated_count(c, pairs), mean_rows, w, w, IS_B_BY_ROWS);
    count_copy(repeated_count(c, 2 * n / w), rows, width, true);
    pay(c, COST_FAR_CROSSING, pairs * mean_rows * w / WIDTH * beyond_second(m * s / 2));
}

const operation_model cholesky_model = {list_cholesky, count_cholesky}, lu_model = {list_lu, count_lu};
