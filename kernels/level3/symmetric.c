/* SYMM and HEMM. Blocks off the diagonal are used where they lie, once each way; those on it are filled out first. */
#include "symmetric.h"

#include "mirror.h"
#include "multiply.h"
#include "scale.h"
#include "triangular.h"

OUT_OF_LINE static void multiply_filled_out(const product *p, part stored, bool hermitian, index_t leading,
                                            index_t bytes) {
    SURE_SCRATCH(room, bytes);
    const index_t n = p->a.rows;
    const bool by_rows = p->a.down != 1, wanted_by_rows = p->c.down != 1;
    const view given = column_major(p->a.at, n, n, by_rows ? p->a.down : p->a.across);
    fill_out(&given, by_rows ? flipped(stored) : stored, hermitian, room.at, leading);
    /* A transpose equals the matrix or its conjugate, so the product can have whichever lies better. */
    const view full = {room.at,
                       n,
                       n,
                       wanted_by_rows ? leading : 1,
                       wanted_by_rows ? 1 : leading,
                       hermitian && by_rows != wanted_by_rows};
    multiply((product){full, p->b, p->c, p->alpha, p->beta, WHOLE, 0});
}

void multiply_symmetric(const product *p, part stored, bool hermitian) {
    const index_t order = p->a.rows;
    if (p->alpha == 0 || order == 0 || p->c.columns == 0) return scale_part(p->c, WHOLE, p->beta);
    if (plan_for(OP_SYMMETRIC, p->c.down != 1 ? IS_B_BY_ROWS : 0, order, p->c.columns, 1).way == FILLED)
        return multiply_filled_out(p, stored, hermitian, padded(order), square_bytes(order));

    const index_t split = halfway(order), rest = order - split;
    const view off = stored == LOWER ? block(p->a, split, 0, rest, split) : block(p->a, 0, split, split, rest);
    const view reflected = reflection_of(off, hermitian);
    const view b1 = rows_from(p->b, 0, split), b2 = rows_from(p->b, split, rest);
    const view c1 = rows_from(p->c, 0, split), c2 = rows_from(p->c, split, rest);
    /* C1 = alpha (A12 B2 + A11 B1) + beta C1, and likewise C2 */
    multiply((product){stored == LOWER ? reflected : off, b2, c1, p->alpha, p->beta, WHOLE, 0});
    multiply((product){stored == LOWER ? off : reflected, b1, c2, p->alpha, p->beta, WHOLE, 0});
    multiply_symmetric(&(product){block(p->a, split, split, rest, rest), b2, c2, p->alpha, 1, WHOLE, 0}, stored,
                       hermitian);
    multiply_symmetric(&(product){block(p->a, 0, 0, split, split), b1, c1, p->alpha, 1, WHOLE, 0}, stored, hermitian);
}
