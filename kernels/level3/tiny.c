/* A product whose A needs no blocks. */
#include "copy.h"
#include "sweep.h"

/* Where both operands lie by rows, it may be cheaper to turn C than A. */
OUT_OF_LINE static void multiply_tiny_turned(const product *p) {
    alignas(vector) scalar copy[TALLEST * WIDTH * LARGEST_tiny_size];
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
    return vectors_for(n) * (m * k + turn * (p->beta == 0 ? 1 : 2)) <
           vectors_for(m) * n * k + (p->a.down == 1 ? 0 : turn * vectors_for(k));
}

void multiply_tiny(const product *p) {
    if (p->a.down != 1 && turning_c_pays(p)) return multiply_tiny_turned(p);
    const index_t m = p->c.rows, k = p->a.columns;
    alignas(vector) scalar copy[LARGEST_tiny_size * LARGEST_tiny_size];
    const index_t height = strided_height(m);
    panels a = {p->a.at, 1, 1, p->a.across};
    if (p->a.down != 1) {
        a = (panels){copy, 1, 1, vectors_for(m) * WIDTH};
        copy_transposing(p->a.at, p->a.down, copy, a.across, k, m);
    }
    const tiling t = {.rows = height * WIDTH, .columns = product_tiles.widest[height - 1]};
    sweep(p, a, in_place(transposed(p->b)), p->c, t, k, p->beta, p->diagonal_row, (region){0});
}

OUT_OF_LINE static void multiply_tiny_by_dots(const product *p) {
    alignas(vector) scalar copy[WIDTH * LARGEST_tiny_size];
    const index_t k = p->a.columns;
    panels a = in_place(p->a);
    if (p->a.across != 1) {
        a = (panels){copy, vectors_for(k) * WIDTH, vectors_for(k) * WIDTH, 1};
        copy_transposing(p->a.at, p->a.across, copy, a.down, p->c.rows, k);
    }
    const tiling t = {.rows = TALLEST, .columns = dot_tiles.widest[TALLEST - 1], .dots = true};
    sweep(p, a, in_place(transposed(p->b)), p->c, t, k, p->beta, p->diagonal_row, (region){0});
}

/* In hundredths of a multiply-add. A tile one vector high loads B for each, and waits unless it is wide. */
INLINE bool dots_pay(const product *p) {
    const index_t m = p->c.rows, n = p->c.columns, k = p->a.columns;
    const index_t turn = tuned.transpose_cost * WIDTH * vectors_for(k);
    const index_t along = m * n * (PARTS * tuned.dot_step_cost * vectors_for(k) + tuned.dot_end_cost),
                  down = 125 * max(PARTS * n, MOST_COLUMNS) * k;
    return p->b.down == 1 && (p->a.across == 1 ? along < down + turn : along + 2 * turn < down);
}

void multiply_few_rows(const product *p) {
    if (dots_pay(p)) multiply_tiny_by_dots(p);
    else if (turning_c_pays(p)) multiply_tiny_turned(p);
    else multiply_tiny(p);
}
