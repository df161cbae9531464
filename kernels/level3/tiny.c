/* A product whose A needs no blocks. */
#include "copy.h"
#include "sweep.h"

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
    const tiling t = {.rows = height * WIDTH, .columns = product_tiles.widest[height - 1]};
    sweep(p, a, in_place(transposed(p->b)), p->c, t, k, p->beta, p->diagonal_row, (region){0});
}
