/* SYMM and HEMM. Blocks off the diagonal are used where they lie, once each way; those on it are filled out first. */
#include "symmetric.h"

#include "copy.h"
#include "runtime/scratch.h"
#include "triangular.h"

/* Writes both triangles of a column-major matrix, a square of vectors at a time. */
static void fill_out(view a, part stored, bool hermitian, view full) {
    const index_t n = a.rows;
    const vector mirror = conjugating(hermitian);
    for (index_t j = 0; j < n; j += WIDTH)
        for (index_t i = stored == LOWER ? j : 0; i < (stored == LOWER ? n : j + 1); i += WIDTH) {
            const tile_job bounds = {.stored = i == j ? stored : WHOLE};
            vector given[WIDTH], turned[WIDTH];
            UNROLLED for (int c = 0; c < WIDTH; c++) {
                given[c] =
                    j + c < n ? load_part(element(a, i, j + c), stored_rows(&bounds, min(WIDTH, n - i), c)) : splat(0);
                turned[c] = given[c];
            }
            transpose_square(turned);
            UNROLLED for (int c = 0; c < WIDTH; c++) {
                if (i != j) store(element(full, j, i + c), mirrored(turned[c], mirror));
                store(element(full, i, j + c),
                      choose(stored_rows(&bounds, WIDTH, c), given[c], mirrored(turned[c], mirror)));
            }
        }
    for (index_t j = 0; PARTS == 2 && hermitian && j < n; j++) *element(full, j, j) = real_part(*element(full, j, j));
}

static OUT_OF_LINE void multiply_filled_out(product p, part stored, bool hermitian) {
    _Alignas(vector) scalar copy[STACK_SCRATCH_BYTES / sizeof(scalar)];
    const bool turned = p.a.down != 1;
    view full = column_major(copy, p.a.rows, p.a.rows, vectors_for(p.a.rows) * WIDTH);
    fill_out(turned ? transposed(p.a) : p.a, turned ? flipped(stored) : stored, hermitian, full);
    /* A transpose equals the matrix or its conjugate, so the product can have whichever lies better. */
    const bool wanted_turned = p.c.down != 1;
    full.conjugated = hermitian && turned != wanted_turned;
    p.a = wanted_turned ? transposed(full) : full;
    multiply(p);
}

void multiply_symmetric(const product *p, part stored, bool hermitian) {
    const index_t order = p->a.rows, whole_vectors = vectors_for(order) * WIDTH;
    if (p->alpha == 0 || order == 0 || p->c.columns == 0) return scale_part(p->c, WHOLE, p->beta);
    if (whole_vectors * whole_vectors * sizeof(scalar) <= STACK_SCRATCH_BYTES)
        return multiply_filled_out(*p, stored, hermitian);

    const index_t split = halfway(order), rest = order - split;
    const view off = stored == LOWER ? block(p->a, split, 0, rest, split) : block(p->a, 0, split, split, rest);
    const view reflected = hermitian ? adjoint(off) : transposed(off);
    const view b1 = rows_from(p->b, 0, split), b2 = rows_from(p->b, split, rest);
    const view c1 = rows_from(p->c, 0, split), c2 = rows_from(p->c, split, rest);
    /* C1 = alpha (A12 B2 + A11 B1) + beta C1, and likewise C2 */
    multiply((product){stored == LOWER ? reflected : off, b2, c1, p->alpha, p->beta, WHOLE, 0});
    multiply((product){stored == LOWER ? off : reflected, b1, c2, p->alpha, p->beta, WHOLE, 0});
    multiply_symmetric(&(product){block(p->a, split, split, rest, rest), b2, c2, p->alpha, 1, WHOLE, 0}, stored,
                       hermitian);
    multiply_symmetric(&(product){block(p->a, 0, 0, split, split), b1, c1, p->alpha, 1, WHOLE, 0}, stored, hermitian);
}
